"""Prints a SAM template as the CloudFormation JSON that AWS's translator makes of it."""

import json
import sys
from pathlib import Path
from typing import Any

from samtranslator.model.exceptions import InvalidDocumentException
from samtranslator.translator.transform import transform
from samtranslator.yaml_helper import yaml_parse


class NoManagedPolicies:
    """The real loader would ask IAM for the names of AWS's policies."""

    def load(self) -> dict[str, str]:
        return {}


def package(properties: dict[str, Any]) -> None:
    """Does what `sam package` would, so that the jar's path comes out as the S3 key."""
    if "CodeUri" in properties:
        properties["CodeUri"] = "s3://checkout/" + properties["CodeUri"]


def main(path: Path) -> None:
    template: dict[str, Any] = yaml_parse(path.read_text(encoding="utf-8"))
    package(template.get("Globals", {}).get("Function", {}))
    for resource in template["Resources"].values():
        package(resource.get("Properties", {}))
    try:
        json.dump(transform(template, {}, NoManagedPolicies()), sys.stdout)
    except InvalidDocumentException as error:
        sys.exit("\n".join(cause.message for cause in error.causes))


main(Path(sys.argv[1]))

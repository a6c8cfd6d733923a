"""Logs in to Vault with the task's IAM role, reads DATABASE_PATH, and runs its arguments with that credential."""

import base64
import hashlib
import hmac
import json
import os
import sys
import time
import urllib.error
import urllib.request
from typing import Any

STS_HOST = "sts.amazonaws.com"
STS_BODY = "Action=GetCallerIdentity&Version=2011-06-15"


def call(url: str, token: str = "", body: dict[str, str] | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(urllib.request.Request(url, data, {"X-Vault-Token": token}), timeout=60) as reply:
        return json.load(reply)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def signed_headers() -> dict[str, str]:
    """The headers of a GetCallerIdentity request. Vault sends it to the sandbox's STS; this program never does."""
    keys = call(os.environ["AWS_CONTAINER_CREDENTIALS_FULL_URI"])
    now = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    headers = {
        "content-type": "application/x-www-form-urlencoded; charset=utf-8",
        "host": STS_HOST,
        "x-amz-date": now,
        "x-amz-security-token": keys["Token"],
    }
    names = ";".join(headers)
    lines = "".join(f"{name}:{value}\n" for name, value in headers.items())
    request = f"POST\n/\n\n{lines}\n{names}\n{sha256(STS_BODY)}"
    scope = f"{now[:8]}/us-east-1/sts/aws4_request"
    key = f"AWS4{keys['SecretAccessKey']}".encode()
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{sha256(request)}"]:
        key = hmac.digest(key, part.encode(), "sha256")
    credential = f"{keys['AccessKeyId']}/{scope}"
    headers["authorization"] = f"AWS4-HMAC-SHA256 Credential={credential}, SignedHeaders={names}, Signature={key.hex()}"
    return headers


def encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def main() -> None:
    vault = os.environ["VAULT_ADDR"] + "/v1/"
    login = {
        "role": os.environ["VAULT_ROLE"],
        "iam_http_request_method": "POST",
        "iam_request_url": encoded(f"https://{STS_HOST}/"),
        "iam_request_body": encoded(STS_BODY),
        "iam_request_headers": encoded(json.dumps(signed_headers())),
    }
    token = call(vault + "auth/aws/login", body=login)["auth"]["client_token"]
    try:
        # As Spring does for each profile, it starts without this secret if there is none.
        call(vault + os.environ["OPTIONAL_PATH"], token)
    except urllib.error.HTTPError as error:
        if error.code != 404:
            raise
    secret = call(vault + os.environ["DATABASE_PATH"], token)["data"]
    os.execvpe(sys.argv[1], sys.argv[1:], {**os.environ, "DB_USER": secret["username"], "DB_PASSWORD": secret["password"]})


main()

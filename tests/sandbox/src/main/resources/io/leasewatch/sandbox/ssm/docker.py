"""Docker's `ps`, `kill` and `exec`, for the containers listed in the file that SANDBOX_CONTAINERS names."""

import argparse
import json
import os
import signal
import sys
from pathlib import Path

import enter
from enter import Container


def is_running(container: Container) -> bool:
    """A process gives up its namespaces as it begins to exit."""
    return container["pid"] > 1 and os.path.exists(f"/proc/{container['pid']}/ns/mnt")


def matches(container: Container, condition: str) -> bool:
    key, _, value = condition.partition("=")
    match key:
        case "id":
            return container["runtimeId"].startswith(value)
        case "status":
            return value == "running"
        case "label":
            return value in (
                f"com.amazonaws.ecs.task-arn={container['taskArn']}",
                f"com.amazonaws.ecs.container-name={container['name']}",
            )
    sys.exit(f"Error response from daemon: invalid filter '{key}'")


def find(containers: list[Container], wanted: str) -> Container:
    for container in containers:
        if container["runtimeId"] == wanted:
            return container
    sys.exit(f"Error response from daemon: container {wanted} is not running")


def kill(container: Container, name: str) -> int:
    number = signal.Signals.__members__.get("SIG" + name.upper().removeprefix("SIG"))
    if number is None:
        sys.exit(f"Error response from daemon: invalid signal: {name}")
    os.kill(container["pid"], number)
    print(container["runtimeId"])
    return 0


def execute(container: Container, variables: list[str], argv: list[str]) -> int:
    """As with Docker, the program outlives this client, and holds none of its descriptors."""
    environment = container["environment"] | dict(variable.split("=", 1) for variable in variables)
    output, inner = os.pipe()
    status, report = os.pipe()
    if os.fork() == 0:
        os.setsid()
        for standard, source in enumerate((os.open(os.devnull, os.O_RDONLY), inner, inner)):
            os.dup2(source, standard)
        os.close(output)
        os.write(report, str(supervise(container, environment, argv)).encode())
        os._exit(0)
    os.close(inner)
    os.close(report)
    while data := os.read(output, 65536):
        os.write(1, data)
    return int(os.read(status, 16) or 1)


def supervise(container: Container, environment: dict[str, str], argv: list[str]) -> int:
    try:
        enter.join(container["pid"])
        return enter.exit_code(enter.spawn([os.fsencode(word) for word in argv], environment, lambda: None))
    except OSError as error:
        os.write(2, f"OCI runtime exec failed: unable to start container process: {error}\n".encode())
        return 127 if isinstance(error, FileNotFoundError) else 126


def main() -> int:
    parser = argparse.ArgumentParser(prog="docker")
    verbs = parser.add_subparsers(dest="verb", required=True)
    listing = verbs.add_parser("ps")
    listing.add_argument("-q", "--quiet", action="store_true", required=True)
    listing.add_argument("--no-trunc", action="store_true")
    listing.add_argument("-f", "--filter", action="append", default=[])
    killing = verbs.add_parser("kill")
    killing.add_argument("-s", "--signal", default="KILL")
    killing.add_argument("container")
    running = verbs.add_parser("exec")
    running.add_argument("-e", "--env", action="append", default=[])
    running.add_argument("words", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    containers = list(filter(is_running, json.loads(Path(os.environ["SANDBOX_CONTAINERS"]).read_bytes())))
    if options.verb == "kill":
        return kill(find(containers, options.container), options.signal)
    if options.verb == "exec":
        return execute(find(containers, options.words[0]), options.env, options.words[1:])
    for container in containers:
        if all(matches(container, condition) for condition in options.filter):
            print(container["runtimeId"][: 64 if options.no_trunc else 12])
    return 0


if __name__ == "__main__":
    sys.exit(main())

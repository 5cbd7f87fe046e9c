"""Tries the Dockerfile where no container engine runs: `sudo python3.14 container/trial.py`.

Its steps run in a minimal Debian root from debootstrap. The Python that runs this script stands in for the base
image's, so it needs a folder of its own, as uv gives it. Then, with no network, a read-only root and a user who has no
account there, `mie replicate --datasets ecoli` has to give the shipped results.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

CHECKOUT = Path(__file__).resolve().parents[1]
SUITES = {"python:3.14-slim-bookworm": "bookworm"}
USER = 12345
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
# What the build needs to reach the network as this machine does.
NETWORK_FILES = ("/etc/hosts", "/etc/resolv.conf", "/usr/local/share/ca-certificates")
NETWORK_VARIABLES = ("http_proxy", "https_proxy", "no_proxy", "PIP_CERT", "REQUESTS_CA_BUNDLE")
# As Apptainer mounts an image. The mounts end with their namespace.
READ_ONLY = """
mount --bind "$0" "$0"; mount -o remount,bind,ro "$0"
mount -t tmpfs tmpfs "$0/tmp"; mount -t tmpfs tmpfs "$0/dev/shm"; mount --bind "$1" "$0/work"
shift; exec "$@"
"""


class Image:
    def __init__(self, root: Path) -> None:
        self.root, self.variables, self.folder = root, {"PATH": PATH, "HOME": "/root"}, "/"
        self.entrypoint: list[str] = []

    def inside(self, *command: str) -> list[str]:
        place = [f"--root={self.root}", f"--wd={self.folder}"]
        return ["unshare", "--pid", "--kill-child", "--mount-proc", *place, *command]

    def at(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    def step(self, instruction: str, argument: str) -> None:
        match instruction, argument.split():
            case "FROM", [*_, base]:
                subprocess.run(["debootstrap", "--variant=minbase", SUITES[base], self.root], check=True)
                subprocess.run(["cp", "-aT", Path(sys.base_prefix).resolve(), self.at("/usr/local")], check=True)
                subprocess.run(
                    ["cp", "-rL", "--parents", *filter(os.path.exists, NETWORK_FILES), self.root], check=True
                )
            case "RUN", _:
                network = {name: os.environ[name] for name in NETWORK_VARIABLES if name in os.environ}
                # A container's root is a mount point, and unshare needs it to be one.
                mounted = ["unshare", "--mount", "sh", "-ec", 'mount --bind "$0" "$0"; exec "$@"', str(self.root)]
                subprocess.run([*mounted, *self.inside("sh", "-c", argument)], env=self.variables | network, check=True)
            case "ENV", [assignment]:
                name, value = assignment.split("=")
                self.variables[name] = Template(value).substitute(self.variables)
            case "COPY", [".", target]:
                copy_context(self.at(target))
            case "WORKDIR", [folder]:
                self.folder = folder
                self.at(folder).mkdir()
            case "ENTRYPOINT", _:
                self.entrypoint = json.loads(argument)
            case "CMD", _:
                pass
            case _:
                sys.exit(f"This trial does not know `{instruction} {argument}`.")

    def run(self, work: Path, *command: str) -> None:
        isolated = ["unshare", "--mount", "--net", "sh", "-ec", READ_ONLY, str(self.root), str(work)]
        subprocess.run([*isolated, *self.inside(*self.entrypoint, *command)], env=self.variables, check=True)


def copy_context(target: Path) -> None:
    admitted = [line[1:] for line in (CHECKOUT / ".dockerignore").read_text().splitlines() if line.startswith("!")]
    target.mkdir(parents=True)
    subprocess.run(["cp", "-a", "--parents", *admitted, target], cwd=CHECKOUT, check=True)
    for compiled in list(target.rglob("__pycache__")):
        shutil.rmtree(compiled)


def build(root: Path) -> Image:
    image = Image(root)
    for line in (CHECKOUT / "Dockerfile").read_text().replace("\\\n", "").splitlines():
        if line and not line.startswith("#"):
            image.step(*line.split(maxsplit=1))
    return image


def accuracies(folder: Path) -> dict[tuple[str, ...], str]:
    keys = ("dataset", "scenario", "repeat", "method", "learner")
    with (folder / "results.csv").open() as file:
        return {tuple(row[key] for key in keys): row["accuracy"] for row in csv.DictReader(file)}


def main() -> None:
    if sys.base_prefix == "/usr":
        sys.exit("Run this with a Python that has a folder of its own: `uv python install 3.14` gives one.")
    with TemporaryDirectory() as scratch:
        image, work = build(Path(scratch, "root")), Path(scratch, "work")
        work.mkdir()
        os.chown(work, USER, USER)
        image.run(work, "mie", "replicate", "--datasets", "ecoli")
        ours, shipped = accuracies(work / "mie-results" / "2020"), accuracies(CHECKOUT / "results" / "2020")
        equal = len(ours.items() & shipped.items())
        owners = {path.stat().st_uid for path in work.rglob("*")}
        subprocess.run(["du", "-sh", image.root], check=True)
    print(f"{equal} of {len(ours)} results equal the shipped ones. Their files belong to user {owners}.")
    sys.exit(0 if 0 < equal == len(ours) and owners == {USER} else 1)


if __name__ == "__main__":
    main()

"""The exact builds that every result rests on."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

LOCK_FILE = Path(__file__).with_name("lock.json")
# Each conda package's path in the channel. It decides no result, so it is no part of the lock's identity.
ARCHIVES_FILE = LOCK_FILE.with_name("archives.json")
CHANNEL = "conda-forge"

CONDA_NAMES = {
    "R": "r-base",
    "mice": "r-mice",
    "Amelia": "r-amelia",
    "missForest": "r-missforest",
    "randomForest": "r-randomforest",
    "ranger": "r-ranger",
    "OpenBLAS": "libopenblas",
    "Java": "openjdk",
}
# Add a release only once it has computed the shipped results again: tests/studies/test_shipped.py does that.
SAME_RESULTS_AS = {("NumPy", "2.6"): "2.4"}


@cache
def locked() -> dict[str, Any]:
    lock: dict[str, Any] = json.loads(LOCK_FILE.read_bytes())
    return lock


@cache
def versions() -> dict[str, str]:
    """The locked version of each part that can decide a result."""
    conda = {part: locked()["conda"][name]["version"].replace("_", "-") for part, name in CONDA_NAMES.items()}
    # NumPy may change its random streams and its order of summing in a feature release, such as 2.3.
    numpy = ".".join(version("numpy").split(".")[:2])
    return conda | {"Weka": locked()["weka"]["version"], "rpy2": locked()["rpy2"]["version"], "NumPy": numpy}


def keyed_version(part: str) -> str:
    """The version in a task's key. Releases that give the same results share one, so that stored results stay valid."""
    installed = versions()[part]
    return SAME_RESULTS_AS.get((part, installed), installed)


def digest(*contents: bytes) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]


@cache
def lock_id() -> str:
    return digest(LOCK_FILE.read_bytes())

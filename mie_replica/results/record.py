"""What a folder's record says of this release and of a run."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distribution, version
from typing import Any

from mie_replica.engine import machine
from mie_replica.results.folder import Folder
from mie_replica.toolchain.lock import versions
from mie_replica.toolchain.paths import PACKAGE


def package_versions() -> dict[str, str]:
    return versions() | {"python-weka-wrapper3": version("python-weka-wrapper3")}


@cache
def release() -> dict[str, str]:
    """The commit is the checkout's, or the one that pip installed from. It ends in -dirty where files were edited."""
    if (PACKAGE.parent / ".git").exists() and shutil.which("git"):
        describe = ["git", "-C", str(PACKAGE.parent), "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        commit = subprocess.run(describe, capture_output=True, text=True).stdout.strip()
    else:
        origin = json.loads(distribution("mie-replica").read_text("direct_url.json") or "{}")
        commit = origin.get("vcs_info", {}).get("commit_id")
    return {"version": version("mie-replica"), "commit": commit or "unknown"}


@contextmanager
def recorded(entry: Mapping[str, Any], folder: Folder) -> Iterator[dict[str, Any]]:
    started, now = time.monotonic(), datetime.now(UTC).isoformat(timespec="seconds")
    run = {**entry, **release(), "machine": machine.describe(), "started": now, "seconds": 0.0}
    folder.record["runs"].append(run)
    folder.save_record()
    try:
        yield run
    finally:
        run["seconds"] = round(time.monotonic() - started, 1)
        folder.save_record()

"""An output folder while a command writes to it. Its sheets gather the rows of every run that it has seen."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from mie_replica.errors import InputError
from mie_replica.run.files import UNFINISHED, write_atomically
from mie_replica.run.results import FORMAT, RECORD, SHEETS, read_record, read_sheet
from mie_replica.toolchain.lock import versions

LOCK = ".lock"
SEEDS = (
    "An imputation's seed is a SHA-256 hash of its study, table, scenario, repeat, imputer and copy; "
    "imputations.csv lists them. Weka keeps its default seed of 1, except RF on complete data (1 to 5)."
)


def new_record(study: str, protocol: str) -> dict[str, Any]:
    parts = versions() | {name: version(name) for name in ("python-weka-wrapper3", "mie-replica")}
    return {"format": FORMAT, "study": study, "protocol": protocol, "versions": parts, "seeds": SEEDS, "runs": []}


def conflict(record: Mapping[str, Any], other: Mapping[str, Any]) -> str | None:
    """The first setting that keeps two folders' rows from standing in one table."""
    ours, theirs = (
        {"study": each["study"], "protocol": each["protocol"], **each["versions"]} for each in (record, other)
    )
    names = (name for name in ("study", "protocol", *versions()) if ours.get(name) != theirs.get(name))
    return next((f"{name} {ours.get(name)}, not {theirs.get(name)}" for name in names), None)


class Folder:
    def __init__(self, path: Path, record: dict[str, Any]) -> None:
        self.path, self.record = path, record

    def save_record(self) -> None:
        write_atomically(self.path / RECORD, json.dumps(self.record, indent=1).encode() + b"\n")

    def update(self, name: str, rows: Sequence[Mapping[Any, Any]]) -> None:
        """Adds the rows to a sheet, in place of any with the same keys."""
        keys, others = SHEETS[name]
        path = self.path / f"{name}.csv"
        earlier = read_sheet(self.path, name).to_dict("records") if path.exists() else []
        merged = {tuple(row[key] for key in keys): row for row in (*earlier, *rows)}
        sheet = pd.DataFrame(list(merged.values()), columns=keys + others).convert_dtypes(convert_string=False)
        write_atomically(path, sheet.to_csv(index=False).encode())


def check_folder(path: Path, wanted: Mapping[str, Any]) -> dict[str, Any] | None:
    """The folder's record, or None where it is new. Refuses one that holds anything else."""
    if (path / RECORD).exists():
        record = read_record(path)
        if difference := conflict(record, wanted):
            raise InputError(f"{path} holds results of {difference}; choose another --out.")
        return record
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file; choose a folder for --out.")
    if any(entry.name != LOCK and entry.suffix != UNFINISHED for entry in path.glob("*")):
        raise InputError(f"{path} holds something other than our results; choose a new or empty folder for --out.")
    return None


@contextmanager
def claim(path: Path, wanted: dict[str, Any]) -> Iterator[Folder]:
    check_folder(path, wanted)
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing to {path}; wait for it, or choose another --out.") from None
    with lock:
        yield Folder(path, check_folder(path, wanted) or wanted)

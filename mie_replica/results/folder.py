"""An output folder while a command writes to it. Its sheets gather the rows of every run that it has seen."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from mie_replica.engine.files import UNFINISHED, write_atomically
from mie_replica.errors import InputError
from mie_replica.results.plan import Plan
from mie_replica.results.sheets import FORMAT, OK, RECORD, SHEETS, key_columns, read_record, read_rows
from mie_replica.toolchain.lock import versions

Line = Mapping[Any, Any]

LOCK = ".lock"
DEPARTURE, FINGERPRINT = "departure", "fingerprint"
# Further columns, each in the sheets where some row has it.
FURTHER = (DEPARTURE, "origin", "caveat", FINGERPRINT, "balanced_accuracy", "by_fold")
METHOD_SHEETS = ("results", "imputations")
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


def rows_of(folder: Path, name: str) -> list[Line]:
    """There are none until a run has written the sheet."""
    return list(read_rows(folder, name).to_dict("records")) if (folder / f"{name}.csv").exists() else []


def mixed_departure(rows: Iterable[Line], others: Iterable[Line]) -> str | None:
    """The first method that would have numbers for one table both with and without a departure."""

    def subject(row: Line) -> str:
        return f"{row.get('method') or row['imputer']} on {row['dataset']}"

    ours = {subject(row): row.get(DEPARTURE) or "" for row in rows if row["status"] == OK}
    for row in others if ours else ():
        if (departure := row.get(DEPARTURE) or "") != ours.get(subject(row), departure):
            kept = ours[subject(row)]
            return f"{subject(row)} {'with' if kept else 'without'} a departure ({(kept or departure).rstrip('.')})"
    return None


def check_same_tables(plan: Plan, folder: Path) -> None:
    """A name in a folder stands for one table, whatever has become of its file since."""
    held = {row["dataset"]: row.get(FINGERPRINT) for row in rows_of(folder, "datasets")}
    for known in (row.known for row in plan.rows if row.sheet == "datasets"):
        if held.get(known["dataset"]) not in (None, known.get(FINGERPRINT)):
            raise InputError(
                f"{folder} holds results for another table called {known['dataset']}; "
                "use the file that they came from, give this one another name, or choose another folder."
            )


class Folder:
    def __init__(self, path: Path, record: dict[str, Any]) -> None:
        self.path, self.record = path, record

    def save_record(self) -> None:
        write_atomically(self.path / RECORD, json.dumps(self.record, indent=1).encode() + b"\n")

    def update(self, name: str, rows: Sequence[Line]) -> None:
        """Adds the rows to a sheet, in place of any with the same keys. A failure never takes a number's place."""
        keys, others = key_columns(self.record, name), SHEETS[name][1]
        merged = {tuple(row[key] for key in keys): row for row in rows_of(self.path, name)}
        added_by_hand = [
            column for column in next(iter(merged.values()), ()) if column not in {*keys, *others, *FURTHER}
        ]
        for row in rows:
            kept = merged.get(key := tuple(row[part] for part in keys), {})
            if row.get("status", OK) == OK or kept.get("status", OK if kept else None) != OK:
                merged[key] = {column: kept.get(column) for column in added_by_hand} | dict(row)
        further = [column for column in FURTHER if any(row.get(column) for row in merged.values())]
        columns = keys + others + further + added_by_hand
        sheet = pd.DataFrame(list(merged.values()), columns=columns).convert_dtypes()
        write_atomically(self.path / f"{name}.csv", sheet.to_csv(index=False).encode())


def check_folder(path: Path, wanted: Mapping[str, Any]) -> dict[str, Any] | None:
    """The folder's record, or None where it is new. Refuses one that holds anything else."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file; choose a folder for --out.")
    if (path / RECORD).exists():
        record = read_record(path)
        if difference := conflict(record, wanted):
            raise InputError(f"{path} holds results of {difference}; choose another --out.")
        return record
    if any(entry.name != LOCK and entry.suffix != UNFINISHED for entry in path.glob("*")):
        raise InputError(f"{path} holds something other than our results; choose a new or empty folder for --out.")
    return None


def in_use(path: Path) -> bool:
    """Whether a command is writing to the folder. The lock goes with its process, however that ends."""
    try:
        if (path / LOCK).exists():
            with FileLock(path / LOCK, blocking=False):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False


@contextmanager
def claim(path: Path, wanted: dict[str, Any]) -> Iterator[Folder]:
    check_folder(path, wanted)
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / LOCK).acquire(timeout=1)  # `in_use` holds it for an instant.
    except Timeout:
        raise InputError(f"Another run is writing to {path}; wait for it, or choose another --out.") from None
    with lock:
        folder = Folder(path, check_folder(path, wanted) or wanted)
        for name in SHEETS:  # A sheet that could not be added to is better refused before the work than after it.
            rows_of(path, name)
        for draft in path.rglob(f"*{UNFINISHED}"):
            draft.unlink()
        yield folder

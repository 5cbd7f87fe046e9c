"""An output folder while a command works on it. Its sheets gather the rows of every run that it has seen."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from mie_replica.engine.files import UNFINISHED, write_atomically
from mie_replica.errors import InputError
from mie_replica.results.migration import OLD_DEFAULTS, UNKEYED
from mie_replica.results.plan import Plan, PlannedRow
from mie_replica.results.sheets import OK, PROVENANCE, RECORD, SHEETS, STALE, cell_columns, read_record, read_rows

type Line = dict[Any, Any]
type Address = tuple[Any, ...]
"""A row's sheet, and then its key columns."""

LOCK = ".lock"


def conflict(record: Mapping[str, Any], other: Mapping[str, Any]) -> str | None:
    """The first thing that keeps two folders' rows from standing in one table."""
    names = (name for name in ("study", "protocol", "dataset") if record.get(name) != other.get(name))
    return next((f"{name} {record.get(name)}, not {other.get(name)}" for name in names), None)


class Folder:
    def __init__(self, path: Path, record: dict[str, Any]) -> None:
        self.path, self.record = path, record
        self.keys = {name: [*cell_columns(record, name), "settings"] for name in SHEETS}
        self.lines: dict[Address, Line] = {}
        self.users_columns: dict[str, list[str]] = {name: [] for name in SHEETS}
        for name in (name for name in SHEETS if (path / f"{name}.csv").exists()):
            sheet = read_rows(path, name, record)
            self.users_columns[name] = [column for column in sheet.columns if column not in self.our_columns(name)]
            self.lines |= {self.address(name, line): line for line in sheet.to_dict("records")}

    @classmethod
    def open(cls, path: Path, wanted: dict[str, Any]) -> Folder:
        """A new folder gets the record that is wanted. One that holds anything else is refused."""
        return cls(path, _record_for(path, wanted))

    def our_columns(self, sheet: str) -> list[str]:
        return [*cell_columns(self.record, sheet), *SHEETS[sheet].values, *SHEETS[sheet].optional, *PROVENANCE]

    def address(self, sheet: str, line: Line) -> Address:
        return sheet, *(line[key] for key in self.keys[sheet])

    def describe(self, address: Address) -> str:
        sheet, *values = address
        return ", ".join(f"{key} {value}" for key, value in zip(self.keys[sheet], values, strict=True) if value != "")

    def sheet(self, name: str) -> list[Line]:
        return [line for address, line in self.lines.items() if address[0] == name]

    def current(self, row: PlannedRow) -> Line | None:
        """The folder's line for the row, if it came from the same task."""
        line = self.lines.get(self.address(row.sheet, row.known))
        return line if line and line["task"] in (row.key, UNKEYED) else None

    def put(self, sheet: str, line: Line) -> None:
        """In place of any line for the same cell and settings. Only a failure of the very same task leaves a number."""
        kept = self.lines.get(address := self.address(sheet, line), {})
        if line["status"] == OK or (kept.get("status"), kept.get("task")) != (OK, line["task"]):
            self.lines[address] = {column: kept.get(column) for column in self.users_columns[sheet]} | line

    def mark_stale(self, plans: Iterable[Plan]) -> None:
        """Names every number that none of the plans would give today, and forgets the failures of other code."""
        unconfirmed = {address: line for address, line in self.lines.items() if OLD_DEFAULTS not in line["settings"]}
        for plan in plans:
            for row in plan.rows:
                if line := self.current(row):
                    line |= {"task": row.key, "status": OK if line["status"] == STALE else line["status"]}
                    unconfirmed.pop(self.address(row.sheet, line), None)
            if not unconfirmed:
                return
        for address, line in unconfirmed.items():
            if line["status"] in (OK, STALE):
                line["status"] = STALE
            else:
                del self.lines[address]

    def check_same_datasets(self, plan: Plan) -> None:
        """A name in a folder stands for one dataset, whatever has become of its file since."""
        held = {line["dataset"]: line.get("fingerprint") or None for line in self.sheet("datasets")}
        for known in (row.known for row in plan.rows if row.sheet == "datasets"):
            if held.get(known["dataset"]) not in (None, known.get("fingerprint")):
                raise InputError(
                    f"{self.path} holds results for another dataset called {known['dataset']}; "
                    "use the file, --target and reading options that they came from, or choose another folder."
                )

    def save_record(self) -> None:
        write_atomically(self.path / RECORD, json.dumps(self.record, indent=1).encode() + b"\n")

    def save_sheets(self) -> None:
        for name, columns in SHEETS.items():
            lines = self.sheet(name)
            unused = [column for column in columns.optional if all(line.get(column, "") == "" for line in lines)]
            sheet = pd.DataFrame(lines, columns=self.our_columns(name) + self.users_columns[name]).drop(columns=unused)
            write_atomically(self.path / f"{name}.csv", sheet.convert_dtypes().to_csv(index=False).encode())


def _record_for(path: Path, wanted: dict[str, Any]) -> dict[str, Any]:
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file; choose a folder for --out.")
    if (path / RECORD).exists():
        record = read_record(path)
        if difference := conflict(record, wanted):
            raise InputError(f"{path} holds results of {difference}; choose another --out.")
        return record
    if any(entry.name != LOCK and entry.suffix != UNFINISHED for entry in path.glob("*")):
        raise InputError(f"{path} holds something other than our results; choose a new or empty folder for --out.")
    return wanted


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
    _record_for(path, wanted)
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / LOCK).acquire(timeout=1)  # `in_use` holds it for an instant.
    except Timeout:
        raise InputError(f"Another run is writing to {path}; wait for it, or choose another --out.") from None
    with lock:
        folder = Folder.open(path, wanted)
        folder.record["versions"] = wanted["versions"]
        for draft in path.rglob(f"*{UNFINISHED}"):
            draft.unlink()
        yield folder

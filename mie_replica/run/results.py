"""What an output folder says about its runs: all that a report needs, and nothing that needs R or Java."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from mie_replica.errors import InputError
from mie_replica.run.graph import OK

__all__ = ["CELL", "FORMAT", "OK", "RECORD", "SHEETS", "Results", "read_record", "read_results", "read_sheet"]

FORMAT = 1
RECORD = "record.json"

CELL = ["dataset", "scenario", "repeat"]
# Each sheet's key columns, then its other columns.
SHEETS = {
    "results": ([*CELL, "method", "learner"], ["accuracy", "status", "seconds"]),
    "imputations": ([*CELL, "imputer", "copy"], ["seed", "dissimilarity", "unfilled", "notes", "status", "seconds"]),
    "gaps": (CELL, ["nominal_share", "real_share", "worst_column_share"]),
    "datasets": (["dataset"], ["kind", "features", "rows", "train_rows", "test_rows", "classes", "note"]),
}
TEXT = ["dataset", "method", "learner", "imputer", "kind", "note", "notes", "status"]
TEXT += ["departure", "origin", "caveat", "fingerprint"]


@dataclass(frozen=True)
class Results:
    record: dict[str, Any]
    results: pd.DataFrame
    imputations: pd.DataFrame
    gaps: pd.DataFrame
    datasets: pd.DataFrame


def read_record(folder: Path) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads((folder / RECORD).read_bytes())
        version = int(record["format"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} has no readable {RECORD}; name a folder that `mie replicate` wrote.") from error
    if version > FORMAT:
        raise InputError(f"{folder} was written by a later mie-replica (format {version}); upgrade to open it.")
    return record


def read_sheet(folder: Path, name: str) -> pd.DataFrame:
    path = folder / f"{name}.csv"
    keys, others = SHEETS[name]
    try:
        # Text stays as it is spelt: a table may be named "NA" or "007".
        numbers = {column: [""] for column in keys + others if column not in TEXT}
        sheet = pd.read_csv(path, dtype=dict.fromkeys(TEXT, str), keep_default_na=False, na_values=numbers)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path} ({error}); run the command that wrote the folder again.") from error
    if absent := [column for column in keys + others if column not in sheet]:
        raise InputError(f"{path} has no column {absent[0]}; run the command that wrote the folder again.")
    return sheet


def read_results(folder: Path) -> Results:
    return Results(read_record(folder), **{name: read_sheet(folder, name) for name in SHEETS})

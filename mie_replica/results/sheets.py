"""What an output folder says about its runs: all that a report needs, and nothing that needs R or Java."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from mie_replica.engine.graph import OK as OK
from mie_replica.errors import InputError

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
TEXT += ["departure", "origin", "caveat", "fingerprint", "protocol", "mechanism"]
# In a record: by sheet, the key columns that its study adds.
FURTHER_KEYS = "further_keys"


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
        later = int(record["format"]) > FORMAT
        if not later and not record.keys() >= {"study", "protocol", "versions", "runs"}:
            raise KeyError
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} has no {RECORD} of ours; name a folder that `mie replicate` wrote.") from error
    if later:
        raise InputError(
            f"{folder} was written by a later mie-replica (format {record['format']}); upgrade to open it."
        )
    return record


def key_columns(record: Mapping[str, Any], sheet: str) -> list[str]:
    return [*SHEETS[sheet][0], *record.get(FURTHER_KEYS, {}).get(sheet, ())]


def _parsed(path: Path, keys: list[str], others: list[str]) -> pd.DataFrame:
    # Text stays as it is spelt: a table may be named "NA" or "007".
    numbers = [column for column in keys + others if column not in TEXT]
    sheet = pd.read_csv(
        path, dtype=dict.fromkeys(TEXT, str), keep_default_na=False, na_values={n: [""] for n in numbers}
    )
    if absent := [column for column in keys + others if column not in sheet]:
        raise ValueError(f"it has no column {absent[0]}")
    sheet = sheet[sheet["dataset"] != ""].reset_index(drop=True)
    sheet[numbers] = sheet[numbers].apply(pd.to_numeric)
    if sheet[[*keys, *{"seconds"} & set(others)]].isna().any(axis=None):
        raise ValueError("a row is cut short")
    if sheet.duplicated(keys).any():
        raise ValueError(f"two rows are for {', '.join(map(str, sheet[keys][sheet.duplicated(keys)].iloc[0]))}")
    return sheet.astype({key: int for key in keys if key in numbers})


def read_rows(folder: Path, name: str) -> pd.DataFrame:
    path, keys = folder / f"{name}.csv", key_columns(read_record(folder), name)
    try:
        return _parsed(path, keys, SHEETS[name][1])
    except FileNotFoundError as error:
        raise InputError(f"{folder} has no {path.name} yet; run the command in its {RECORD} to the end.") from error
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot read {path}: {error}. Undo any edit; or move it away and run the commands in {RECORD} again, "
            "which writes it from the stored tasks."
        ) from error


def same_number(first: Any, second: Any) -> bool:
    """A spreadsheet keeps about ten digits."""
    return bool(
        first == second or (isinstance(first, float) and math.isclose(first, second, rel_tol=1e-8, abs_tol=1e-9))
    )


def read_results(folder: Path) -> Results:
    return Results(read_record(folder), **{name: read_rows(folder, name) for name in SHEETS})

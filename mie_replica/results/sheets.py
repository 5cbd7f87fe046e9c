"""What an output folder says about its runs: all that a report needs, and nothing that needs R or Java."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from mie_replica.engine.graph import OK as OK
from mie_replica.errors import InputError
from mie_replica.results.migration import migrate_record, migrate_sheet

FORMAT = 2
RECORD = "record.json"
STALE = "stale"
"""The status of a row whose key is not the one that today's code and packages give it."""


class SheetColumns(NamedTuple):
    keys: list[str]
    values: list[str]
    optional: list[str]
    """Each is written where some row has it."""


CELL = ["dataset", "scenario", "repeat"]
SHEETS = {
    "results": SheetColumns(
        [*CELL, "method", "learner"],
        ["accuracy", "status", "seconds"],
        ["origin", "caveat", "balanced_accuracy", "auc", "brier", "by_fold", "auc_by_fold", "confusion"],
    ),
    "imputations": SheetColumns(
        [*CELL, "imputer", "copy"], ["seed", "dissimilarity", "unfilled", "notes", "status", "seconds"], ["origin"]
    ),
    "gaps": SheetColumns(CELL, ["nominal_share", "real_share", "worst_column_share", "status"], ["origin"]),
    "datasets": SheetColumns(
        ["dataset"],
        ["kind", "features", "rows", "train_rows", "test_rows", "classes", "note", "status"],
        ["origin", "fingerprint", "incomplete_features"],
    ),
}
PROVENANCE = ["settings", "task"]
TEXT = ["dataset", "method", "learner", "imputer", "kind", "note", "notes", "status", *PROVENANCE]
TEXT += ["origin", "caveat", "fingerprint", "protocol", "mechanism"]
# In a record: by sheet, the key columns that its study adds.
FURTHER_KEYS = "further_keys"
RUN_FACTS = {"command", "selection", "started", "seconds", "stock", "machine", "version", "commit"}


@dataclass(frozen=True)
class Results:
    record: dict[str, Any]
    results: pd.DataFrame
    imputations: pd.DataFrame
    gaps: pd.DataFrame
    datasets: pd.DataFrame

    def shown(self) -> Results:
        """What a report's tables rest on: no stale row, and each method on each dataset under one set of settings.

        Those are the paper's, wherever the folder has them.
        """

        def least_changed(sheet: pd.DataFrame, *subject: str) -> pd.DataFrame:
            by_length = sheet.sort_values("settings", key=lambda labels: labels.map(len), kind="stable")
            chosen = by_length.groupby(["dataset", *subject])["settings"].transform("first")
            return sheet[sheet["settings"] == chosen.reindex(sheet.index)]

        return Results(
            self.record,
            least_changed(self.results[self.results["status"] != STALE], "method", "learner"),
            least_changed(self.imputations[self.imputations["status"] != STALE], "imputer"),
            least_changed(self.gaps[self.gaps["status"] != STALE]),
            least_changed(self.datasets),
        )


def read_record(folder: Path) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads((folder / RECORD).read_bytes())
        later = int(record["format"]) > FORMAT
        if record["format"] == 1:
            record = migrate_record(record, folder)
        if not later:
            whole = record.keys() >= {"study", "protocol", "versions", "runs"}
            if not (whole and all(run.keys() >= RUN_FACTS for run in record["runs"])):
                raise KeyError
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder} has no readable {RECORD}; name a folder that `mie` wrote.") from error
    if later:
        raise InputError(
            f"{folder} was written by a later mie-replica (format {record['format']}); upgrade to open it."
        )
    return record


def cell_columns(record: Mapping[str, Any], sheet: str) -> list[str]:
    """With `settings`, they tell a sheet's rows apart."""
    return [*SHEETS[sheet].keys, *record.get(FURTHER_KEYS, {}).get(sheet, ())]


def _parsed(path: Path, record: dict[str, Any]) -> pd.DataFrame:
    keys, values = [*cell_columns(record, path.stem), "settings"], SHEETS[path.stem].values
    numbers = [column for column in keys + values if column not in TEXT]
    # Text stays as it is spelt: a dataset may be named "NA" or "007".
    text, empty = dict.fromkeys(TEXT, str), {column: [""] for column in numbers}
    sheet = pd.read_csv(path, dtype=text, keep_default_na=False, na_values=empty)
    if not set(PROVENANCE) & set(sheet):
        sheet = migrate_sheet(sheet, path, record)
    if absent := [column for column in keys + values + PROVENANCE if column not in sheet]:
        raise ValueError(f"it has no column {absent[0]}")
    sheet = sheet[sheet["dataset"] != ""].reset_index(drop=True)
    sheet[numbers] = sheet[numbers].apply(pd.to_numeric)
    if sheet[[*keys, *{"seconds"} & set(values)]].isna().any(axis=None):
        raise ValueError("a row is cut short")
    if sheet.duplicated(keys).any():
        raise ValueError(f"two rows are for {', '.join(map(str, sheet[keys][sheet.duplicated(keys)].iloc[0]))}")
    return sheet.astype({key: int for key in keys if key in numbers})


def read_rows(folder: Path, name: str, record: dict[str, Any]) -> pd.DataFrame:
    path = folder / f"{name}.csv"
    try:
        return _parsed(path, record)
    except FileNotFoundError as error:
        raise InputError(f"{folder} has no {path.name} yet; let the command in its {RECORD} finish first.") from error
    except (OSError, ValueError, KeyError) as error:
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
    record = read_record(folder)
    return Results(record, **{name: read_rows(folder, name, record) for name in SHEETS})

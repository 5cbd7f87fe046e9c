"""A user's file as a complete binary table, or the reason why it is not one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mie_replica.data.columns.gaps import GAP_MARKERS, marked
from mie_replica.data.columns.levels import level_key
from mie_replica.data.reader import ReadOptions, read_sheet
from mie_replica.data.sheet import Cells, quoted
from mie_replica.data.table import Floats
from mie_replica.errors import InputError
from mie_replica.names import listed
from mie_replica.studies.binary2017.grid import FOLDS

FEWEST_FEATURES = 2


def _zeros_and_ones(cells: Cells) -> Floats:
    """0 and 1 keep their meaning. Of any other two values, the first in the alphabet is 0."""
    if gaps := marked(cells.texts, ["", *GAP_MARKERS]):
        problem = "a missing value. The study needs a complete dataset; for one with missing values, use `mie evaluate`"
        raise cells.error(gaps[0], problem)
    keys = [level_key(text) for text in cells.texts]
    levels = ["0", "1"] if set(keys) <= {"0", "1"} else sorted(set(keys))
    if len(levels) > 2:
        counts = np.bincount(cells.codes)
        odd = min(range(len(keys)), key=lambda k: (keys[k] in ("0", "1"), counts[k]))
        problem = f"one of its {len(levels):,} values, so it is not binary. Recode or remove it, or use `mie evaluate`"
        raise cells.error(cells.texts[odd], problem)
    return np.array([levels.index(key) for key in keys])[cells.codes].astype(np.float64)


def _values(path: Path, options: ReadOptions, target: str | None) -> Floats:
    sheet = read_sheet(path, options)
    last = sheet.position(target) if target else len(sheet.names) - 1
    left_out = {last, *(sheet.position(name) for typed in options.ignore for name in listed(typed))}
    kept = [*(j for j in range(len(sheet.names)) if j not in left_out), last]
    values = np.column_stack([_zeros_and_ones(sheet.columns[j]) for j in kept])
    if len(values) < FOLDS or values.shape[1] <= FEWEST_FEATURES:
        raise InputError(f"It is too small. The study needs {FOLDS} rows, and {FEWEST_FEATURES} features and a class")
    if np.ptp(values[:, -1]) == 0:
        raise InputError(f"The class, {quoted(sheet.names[last])}, has one value. Put the column to predict last")
    return values


def read_binary(path: Path, reading: Mapping[str, Any], target: str | None) -> Floats:
    try:
        return _values(path, ReadOptions(**reading), target)
    except InputError as error:
        raise InputError(f"{path}: {error}.") from error

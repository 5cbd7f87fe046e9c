"""Numbers such as -999, which may be measurements or stand for missing values."""

from collections.abc import Sequence

import numpy as np

from mie_replica.data.columns.gaps import marker_value, named_marks
from mie_replica.data.sheet import Cells, quoted
from mie_replica.data.table import Floats

FEWEST_VALUES = 10
LONG_CODES = [int(digit * length + last) for digit, last in ("77", "88", "97", "98", "99") for length in range(1, 9)]
CODES = np.array([9, -7, -8, -9, *LONG_CODES, *(-code for code in LONG_CODES)])


def check_sentinels(cells: Cells, values: Floats, missing: Sequence[str]) -> None:
    """`values` are the column's rows, with NaN for what `missing` named."""
    coded = np.isin(values, CODES)
    plain = values[~coded & ~np.isnan(values)]
    if len(plain) < FEWEST_VALUES:
        return
    low, high = plain.min(), plain.max()
    named = named_marks(missing, cells.name)
    for code in np.unique(values[coded]) if "" not in named else ():
        rows = np.flatnonzero(values == code)
        is_far = max(low - code, code - high) > 2 * (high - low) or code < 0 <= low
        # One large number is as likely an outlier.
        if is_far and (len(rows) > 1 or code < 0):
            as_gap, as_value = quoted(f"{cells.name}={code:.0f}"), quoted(f"{cells.name}=")
            choice = f"Pass --missing {as_gap} if it marks a missing value, or --missing {as_value} if not"
            raise cells.error(cells.texts[cells.codes[rows[0]]], f"far from its other numbers. {choice}")
    for mark in (mark for mark in missing if named.count(mark) == 1):
        value = marker_value(mark)
        if value is not None and min(np.sum(plain < value), np.sum(plain > value)) > 1:
            for text in (text for text in cells.texts if marker_value(text) == value):
                choice = (
                    f"In place of --missing {mark}, pass --missing 'COLUMN={mark}' for each column that it is meant for"
                )
                raise cells.error(text, f"in the midst of its other numbers, so it may be real. {choice}")

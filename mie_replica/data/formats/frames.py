"""Data frames, and the text of any cell that has a type."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

import narwhals
import numpy as np
import pandas as pd

from mie_replica.data.columns import durations
from mie_replica.data.options import check_size
from mie_replica.data.sheet import Declared, Sheet
from mie_replica.data.writers import number_text

STORED = ("floating", "integer", "mixed-integer-float", "decimal", "date", "datetime", "datetime64")


def as_pandas(source: Any) -> Any:
    """Any library's data frame becomes one of pandas. Anything else stays as it is."""
    if isinstance(source, pd.DataFrame):
        return source
    frame = narwhals.from_native(source, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, narwhals.DataFrame):
        return source
    check_size(*frame.shape)
    return frame.to_arrow().to_pandas(integer_object_nulls=True)


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    """A DataFrame's columns, without its index. Categories and booleans are nominal; numbers keep every bit."""
    check_size(*frame.shape)
    cells = np.full(frame.shape, "", dtype=object)
    declared: dict[int, Declared] = {}
    stored = set()
    for j, (_, column) in enumerate(frame.items()):
        observed = column.dropna()
        # Each distinct value is spelled once, but Python's own objects may have no hash.
        codes, distinct = (np.arange(len(observed)), observed) if column.dtype == object else observed.factorize()
        # As NumPy's own scalars, 32-bit floats print without the noise of widening.
        values = list(
            np.asarray(distinct, observed.to_numpy().dtype) if column.dtype.kind == "f" else distinct.tolist()
        )
        cells[column.notna().to_numpy(), j] = np.array(cell_texts(values), dtype=object)[codes]
        if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind == "b":
            declared[j] = "nominal"
        if pd.api.types.infer_dtype(values) in STORED:
            stored.add(j)
    header, lines = tuple(map(str, frame.columns)), range(1, len(frame) + 1)
    return Sheet(header, cells, lines, declared=declared, stored=frozenset(stored), typed_gaps=True)


def cell_texts(values: Sequence[object]) -> list[str]:
    """All the dates of a column get one format: the shortest that loses nothing."""
    if set(map(type, values)) <= {str, float}:  # Most columns, and worth the shortcut.
        return [number_text(value) if isinstance(value, float) else str(value) for value in values]
    moments = [value for value in values if isinstance(value, datetime)]
    precision = "microseconds" if any(moment.microsecond for moment in moments) else "seconds"
    timed = any(moment.time() != time() or moment.utcoffset() for moment in moments)
    return [_text(value, precision if timed else None) for value in values]


def _text(value: object, precision: str | None) -> str:
    if isinstance(value, float):
        return number_text(float(value))
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        return moment.isoformat(" ", precision) if precision else moment.date().isoformat()
    if isinstance(value, timedelta):
        return durations.spell(value.total_seconds(), durations.WITH_FRACTIONS)
    return str(value)

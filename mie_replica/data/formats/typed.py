"""Sources whose cells have types: DataFrames, Parquet files and workbooks."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from mie_replica.data.formats.grid import Row, sheet_from
from mie_replica.data.options import check_size
from mie_replica.data.sheet import Declared, Sheet, quoted
from mie_replica.data.writers import number_text
from mie_replica.errors import InputError


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    """A DataFrame's columns, without its index. Categories and booleans are nominal; numbers keep every bit."""
    check_size(*frame.shape)
    cells = np.full(frame.shape, "", dtype=object)
    declared: dict[int, Declared] = {}
    for j, (_, column) in enumerate(frame.items()):
        observed = column.dropna()
        # As NumPy's own scalars, 32-bit floats print without the noise of widening.
        values = observed.to_numpy() if observed.dtype.kind == "f" else observed.tolist()
        cells[column.notna().to_numpy(), j] = _texts(list(values))
        if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind == "b":
            declared[j] = "nominal"
        elif column.dtype.kind in "iuf":
            declared[j] = "numeric"
    return Sheet(tuple(map(str, frame.columns)), cells, range(1, len(frame) + 1), declared=declared, typed_gaps=True)


def read_parquet(path: Path) -> Sheet:
    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            check_size(file.metadata.num_rows, file.metadata.num_columns)
            frame = file.read().to_pandas(integer_object_nulls=True)
    except pyarrow.ArrowException as error:
        raise InputError(f"{path} is not a Parquet file, or is damaged. Save it again") from error
    return frame_sheet(frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame)


def read_workbook(path: Path, name: str | None) -> Sheet:
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            worksheet = _worksheet(workbook, name)
            check_size(worksheet.height - 1, worksheet.width)
            values = worksheet.to_python()
    except CalamineError as error:
        raise InputError(f"{path} is not a workbook, or is damaged or locked. Save it again, or as CSV") from error
    columns = [_texts(column) for column in zip(*values, strict=True)]
    first_line = (worksheet.start or (0, 0))[0] + 1
    sheet = sheet_from([Row(line, list(cells)) for line, cells in enumerate(zip(*columns, strict=True), first_line)])
    # A stored number has no notation to be in doubt about.
    stored = {_text(value) for row in values for value in row if type(value) in (int, float)} | {""}
    numeric = [j for j, column in enumerate(sheet.columns) if stored.issuperset(column.texts)]
    notes = (f"The table is on sheet {quoted(worksheet.name)}", *sheet.notes)
    return replace(sheet, declared=dict.fromkeys(numeric, "numeric"), notes=notes)


def _worksheet(workbook: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    """The one that is asked for, or else the only one that can be a table: notes take a single column."""
    if wanted is None:
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [name for name in workbook.sheet_names if name.casefold() == wanted.casefold()]
    sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    tables = [sheet for sheet in sheets if sheet.width > 1 and sheet.height > 1] or sheets
    if len(tables) != 1:
        raise InputError(f"The workbook's sheets are {quoted(workbook.sheet_names)}. Choose one with --sheet")
    return tables[0]


def _texts(values: Sequence[object]) -> list[str]:
    """All the dates of a column get one format: the shortest that loses nothing."""
    moments = [value for value in values if isinstance(value, datetime)]
    precision = "microseconds" if any(moment.microsecond for moment in moments) else "seconds"
    timed = any(moment.time() != time() for moment in moments)
    return [_text(value, precision if timed else None) for value in values]


def _text(value: object, precision: str | None = None) -> str:
    if isinstance(value, float):
        return number_text(float(value))
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        return moment.isoformat(" ", precision) if precision else moment.date().isoformat()
    return str(value)

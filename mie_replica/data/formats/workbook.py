"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from mie_replica.data.formats import xlsx
from mie_replica.data.formats.frames import cell_texts
from mie_replica.data.formats.grid import SAMPLE_ROWS, Row, header_position, sheet_from
from mie_replica.data.options import ReadOptions, check_bytes, check_size
from mie_replica.data.sheet import Dialect, Sheet, Texts, quoted
from mie_replica.errors import InputError

ROWS_MERGED = re.compile(rb'number-rows-spanned="(?!1")')


def read_workbook(path: Path, options: ReadOptions) -> Sheet:
    try:
        _check_archive(path)
        with CalamineWorkbook.from_path(path) as workbook:
            worksheet = _worksheet(path, workbook, options.sheet)
            check_size(worksheet.height - 1, worksheet.width)
            columns = list(zip(*worksheet.to_python(skip_empty_area=not options.no_header), strict=True))
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, ParseError) as error:
        if "limit exceeded" in str(error):
            raise InputError(f"{path} has a cell far from its data, or is too large. Save the data alone") from error
        raise InputError(f"{path} is not a workbook, or is damaged or locked. Save it again, or as CSV") from error
    cells = np.array([cell_texts(column) for column in columns], dtype=object).T
    # With no names to go by, a column must keep its place, even behind empty ones.
    origin = worksheet.start if worksheet.start and not options.no_header else (0, 0)
    if cells.size and not _is_open_document(path):
        _fill_merged(cells, worksheet, origin)
    sheet = sheet_from([Row(line, row) for line, row in enumerate(cells.tolist(), origin[0] + 1)], options, Dialect())
    spelled = {text for column, texts in zip(columns, cells.T, strict=True) for text in _spelled_here(column, texts)}
    stored = frozenset(j for j, column in enumerate(sheet.columns) if not spelled.isdisjoint(column.texts))
    return replace(sheet, stored=stored, notes=(f"The dataset is on sheet {quoted(worksheet.name)}", *sheet.notes))


def _spelled_here(values: Sequence[object], texts: Texts) -> Iterator[str]:
    """The first of a column's stored dates and fractions, whose notation is ours. A whole number needs none."""
    found = (
        text
        for value, text in zip(values, texts, strict=True)
        if isinstance(value, date) or (isinstance(value, float) and not value.is_integer())
    )
    return islice(found, SAMPLE_ROWS)


def _is_open_document(path: Path) -> bool:
    return path.suffix.lower() == ".ods"


def _check_archive(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
            # Calamine does not report OpenDocument's merged cells, which would pass for missing values.
            if _is_open_document(path) and ROWS_MERGED.search(archive.read("content.xml")):
                raise InputError(f"{path} has cells that are merged over several rows. Save it as .xlsx")


def _worksheet(path: Path, workbook: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    """The one that is asked for, or else the only one that can be a table: notes take a single column."""
    if wanted is None:
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [name for name in workbook.sheet_names if name.casefold() == wanted.casefold()]
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        xlsx.check_sheets(path, names)
    sheets = [workbook.get_sheet_by_name(name, load_merged_cells=not _is_open_document(path)) for name in names]
    tables = [sheet for sheet in sheets if sheet.width > 1 and sheet.height > 1] or sheets
    if len(tables) != 1:
        raise InputError(f"The workbook's sheets are {quoted(workbook.sheet_names)}. Choose one with --sheet")
    return tables[0]


def _fill_merged(cells: Texts, worksheet: CalamineSheet, origin: tuple[int, int]) -> None:
    """A merged cell holds its value in all of its rows and columns. A title or a footnote stays one wide."""
    body = [Row(k, row) for k, row in enumerate(cells[:SAMPLE_ROWS].tolist()) if any(map(str.strip, row))]
    header = body[header_position(body)].line if body else 0
    for corners in worksheet.merged_cell_ranges:
        (top, left), (bottom, right) = np.subtract(corners, origin).tolist()
        if 0 <= top < len(cells) and 0 <= left < cells.shape[1]:
            is_case = top > header and any(cells[top, 1:])
            cells[top : bottom + 1, left : (right if is_case else left) + 1] = cells[top, left]

"""Find the table among the rows of a text file or a worksheet. A row with the table's shape is data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mie_replica.data.columns.numbers import is_number
from mie_replica.data.options import ReadOptions
from mie_replica.data.sheet import Dialect, Sheet, quoted
from mie_replica.errors import InputError

SAMPLE_ROWS = 200
SENTENCE = re.compile(r"[^\W\d_]\S* +\S")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        return [j for j, cell in enumerate(self.cells) if cell.strip()]


def sheet_from(rows: Sequence[Row], options: ReadOptions, dialect: Dialect) -> Sheet:
    body: list[Row] = []
    blank: list[Row] = []
    for row in rows:
        if row.line not in options.skip_rows:
            (body if "".join(row.cells).strip() else blank).append(row)
    if not body:
        raise InputError("The dataset is empty. It needs a row of column names, and rows below it")
    if options.no_header:
        body.insert(0, Row(0, [f"column {j + 1}" for j in range(len(body[0].cells))]))
    header, *below = body[0 if options.no_header else header_position(body) :]
    data = _cases(header.cells, below)
    lines = [row.line for row in data]
    kept = {header.line, *lines}
    notes = tuple(not_in_table(*row) for row in body if row.line not in kept)
    names = header.cells
    # Between commas, a decimal comma in every row would look the same.
    if dialect.separator != "," and len(names) > 1 and _has_row_names(data, len(names)):
        names = ["", *names]
    cells = np.array([_fitted(row, names) for row in data], dtype=object).reshape(len(data), len(names))
    used = [j for j, name in enumerate(names) if name.strip() or any(map(str.strip, cells[:, j]))]
    dialect = replace(dialect, has_header=not options.no_header)
    empty = _empty_lines(blank, header, lines[-1], has_footer=body[-1].line not in kept) if data else ()
    sheet = Sheet(tuple(names[j] for j in used), cells[:, used], lines, dialect, notes=notes, empty_lines=empty)
    if not options.no_header and _header_is_data(sheet):
        raise InputError(f"Row {header.line} holds values, not column names. Pass --no-header, or name the columns")
    return sheet


def not_in_table(line: int, cells: Iterable[str]) -> str:
    return f"Row {line} is not part of the dataset: {quoted(' '.join(cells).strip())}"


def _cases(header: list[str], rows: list[Row]) -> list[Row]:
    """Not the header again, nor Qualtrics' questions and their identifiers, nor a last sentence with no separator."""
    start = next((k + 1 for k, row in enumerate(rows[:2]) if "ImportId" in row.cells[0]), 0)
    if len(header) == 1:
        return rows[start:]
    cases = [row for row in rows[start:] if row.cells != header]
    while cases and len(last := cases[-1].cells) == 1 and SENTENCE.search(last[0]):
        if any(row.cells[0] == last[0] for row in cases[:-1]):
            break
        cases.pop()
    return cases


def _empty_lines(blank: Sequence[Row], header: Row, last_case: int, has_footer: bool) -> tuple[int, ...]:
    """The rows that have the table's shape, but no value. In a single column, so has a blank line among the values."""
    width = len(header.filled)
    below = (row for row in blank if row.line > header.line and (row.line < last_case or not has_footer))
    return tuple(row.line for row in below if len(row.cells) >= width or (width == 1 and row.line < last_case))


def header_position(body: Sequence[Row]) -> int:
    """A title fills at most half of the table's columns, or is a shorter row than the table's."""
    rows = body[:SAMPLE_ROWS]
    width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    columns = len({j for row in rows if len(row.cells) == width for j in row.filled})
    for position, (row, below) in enumerate(pairwise(rows)):
        apart = below.line > row.line + 1 and row.filled[0] == 0 and not any(map(is_number, below.cells))
        is_remark = (apart or row.cells[0].startswith("#")) and len(row.filled) < len(below.filled)
        is_full = len(row.filled) > columns / 2 or row.filled == list(range(1, columns))
        if is_full and len(row.cells) >= width - 1 and not is_remark:
            return position
    return 0


def _has_row_names(data: Sequence[Row], names: int) -> bool:
    """R's write.table puts no name above them."""
    one_more = all(len(row.cells) == names + 1 for row in data) and any(row.cells[-1].strip() for row in data)
    return one_more and len({row.cells[0] for row in data}) == len(data)


def _fitted(row: Row, header: list[str]) -> list[str]:
    """A separator too many or too few at the end of a line is harmless. Any other misfit may have shifted values."""
    width, found = len(header), len(row.cells)
    if found != width and any(map(str.strip, row.cells[width:] + header[found:])):
        raise InputError(
            f"Row {row.line} has {found} cells, but the header has {width}. Give it one cell for each column, with "
            f"quotes around text that holds the separator; or, if it is not data, pass --skip-rows {row.line}"
        )
    return row.cells if found == width else (row.cells + [""] * width)[:width]


def _header_is_data(sheet: Sheet) -> bool:
    """Names may be numbers: wavelengths beside a named class, or 0, 1, 2 throughout. But they are not their values."""
    names = [name.strip() for name in sheet.header]
    if all(name.isdecimal() for name in names) and all(np.diff(np.array(names, dtype=float)) == 1):
        return False
    words = [(name, column.texts) for name, column in zip(names, sheet.columns, strict=True) if not is_number(name)]
    recurring = sum(name in texts for name, texts in words if name)
    new = [texts for name, texts in words if name and name not in texts]
    if any(is_number(text) for texts in new for text in texts[:SAMPLE_ROWS]):
        return False
    return not new or (recurring > 0 and len(new) < len(names) / 2)

"""Find the table among the rows of a text file or a worksheet: below any title, above any footnote."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mie_replica.data.columns.numbers import is_number
from mie_replica.data.sheet import Sheet, quoted
from mie_replica.errors import InputError

SAMPLE_ROWS = 200
TOTALS = ("total", "totals", "total:", "grand total", "sum")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        return [j for j, cell in enumerate(self.cells) if cell.strip()]

    @property
    def text(self) -> str:
        return quoted(" ".join(self.cells).strip())


def sheet_from(rows: Sequence[Row]) -> Sheet:
    body = [row for row in rows if any(map(str.strip, row.cells))]
    if not body:
        raise InputError("The table is empty. It needs a row of column names, and rows below it")
    start, stop = _header_position(body[:SAMPLE_ROWS]), len(body)
    while stop > start + 2 and _is_footer(body[stop - 1], body[stop - 2], body[start], body[start + 1]):
        stop -= 1
    header, data = body[start].cells, body[start + 1 : stop]
    notes = [f"Row {row.line} is not part of the table: {row.text}" for row in (*body[:start], *body[stop:])]
    end = body[stop - 1].line if body[stop:] else rows[-1].line + 1
    below = (row for row in rows if body[start].line < row.line < end and len(row.cells) >= len(body[start].filled))
    if len(header) == 1:  # There a gap is a blank line.
        below = (row for row in rows if body[start].line < row.line < body[stop - 1].line)
    empty_lines = tuple(row.line for row in below if not any(map(str.strip, row.cells)))
    if len(header) > 1 and (repeats := [row.line for row in data if row.cells == header]):
        notes.append(f"The header is repeated, and skipped, in rows {quoted(repeats)}")
        data = [row for row in data if row.cells != header]
    if _has_row_names(data, len(header)):
        header = ["", *header]
    cells = np.array([_fitted(row, header) for row in data], dtype=object).reshape(len(data), len(header))
    used = [j for j, name in enumerate(header) if name.strip() or any(map(str.strip, cells[:, j]))]
    names, lines = tuple(header[j] for j in used), [row.line for row in data]
    sheet = Sheet(names, cells[:, used], lines, notes=tuple(notes), empty_lines=empty_lines)
    if _header_is_data(sheet):
        raise InputError(f"Row {body[start].line} holds values, not column names. Add a row of names above it")
    return sheet


def _header_position(rows: Sequence[Row]) -> int:
    """A title fills at most half of the table's columns, or is a shorter row than the table's."""
    width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    columns = len({j for row in rows if len(row.cells) == width for j in row.filled})
    for position, row in enumerate(rows[:-1]):
        following = rows[position + 1]
        above_another_header = len(following.filled) > len(row.filled) and _is_set_off(row, following)
        if len(row.filled) > columns / 2 and len(row.cells) >= width - 1 and not above_another_header:
            return position
    return 0


def _is_set_off(row: Row, following: Row) -> bool:
    """A comment, or a line that a blank row parts from a row without numbers."""
    apart = following.line > row.line + 1 and not any(is_number(cell.strip()) for cell in following.cells)
    return row.cells[0].startswith("#") or (apart and bool(row.cells[0].strip()))


def _is_footer(row: Row, previous: Row, header: Row, first_case: Row) -> bool:
    first = row.cells[row.filled[0]].strip()
    if len(header.filled) == 1 or row.filled[0] > header.filled[0]:
        return False
    if first.casefold() in TOTALS:
        return all(is_number(row.cells[j].strip()) for j in row.filled[1:])
    is_remark = " " in first and len(header.filled) > 3 and " " not in first_case.cells[0].strip()
    stands_apart = row.line > previous.line + 1 or len(row.cells) == 1 or is_remark
    return len(row.filled) == 1 and stands_apart and not is_number(first) and first != previous.cells[0].strip()


def _has_row_names(data: Sequence[Row], names: int) -> bool:
    """R's write.table puts no name above them."""
    one_more = all(len(row.cells) == names + 1 for row in data) and any(row.cells[-1].strip() for row in data)
    return one_more and len({row.cells[0] for row in data}) == len(data)


def _fitted(row: Row, header: list[str]) -> list[str]:
    """A separator too many or too few at the end of a line is harmless. Any other misfit may have shifted values."""
    width, found = len(header), len(row.cells)
    if found == width:
        return row.cells
    if any(map(str.strip, row.cells[width:] + header[found:])):
        raise InputError(
            f"Row {row.line} has {found} cells, but the header has {width}. "
            "Give it one cell for each column, and put quotes around text that holds the separator"
        )
    return (row.cells + [""] * width)[:width]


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

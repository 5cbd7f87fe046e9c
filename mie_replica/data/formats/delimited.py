"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from mie_replica.data.formats.grid import SAMPLE_ROWS, Row, sheet_from
from mie_replica.data.options import check_size
from mie_replica.data.sheet import Dialect, Sheet
from mie_replica.errors import InputError

SEPARATORS = "\t;|,"
SAMPLE_CHARACTERS = 1_000_000


def read_delimited(text: str, encoding: str) -> Sheet:
    content = text.removeprefix("\ufeff")
    separator = _separator(content[:SAMPLE_CHARACTERS])
    rows, filled = [Row(0, [])], 0
    try:
        # The blank line at the end comes out as a row of its own unless an open quote has swallowed it.
        for row in _rows(content + "\n\n", separator):
            rows.append(row)
            filled += bool(row.cells)
            check_size(filled - 1, len(row.cells))
    except csv.Error as error:
        raise _open_quote(f"after row {rows[-1].line}") from error
    if rows[-1].cells:
        raise _open_quote(f"in row {rows[-1].line}")
    newline = "\r\n" if re.match(r"[^\n]*\r\n", content) else "\n"
    return replace(sheet_from(rows), dialect=Dialect(separator, encoding, newline, text.startswith("\ufeff")))


def _open_quote(place: str) -> InputError:
    return InputError(f"A quotation mark {place} is never closed. Close it, or remove it")


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield Row(line, cells)
        line = reader.line_num + 1


def _separator(sample: str) -> str:
    """The one that cuts the most rows to the same length. Spaces count only where nothing else does."""
    best = max(SEPARATORS, key=lambda separator: _regularity(sample, separator))
    return " " if _regularity(sample, best)[0] < 0.5 and _regularity(sample, " ")[0] > 0.9 else best


def _regularity(sample: str, separator: str) -> tuple[float, int]:
    try:
        widths = Counter(len(row.cells) for row in islice(_rows(sample, separator), SAMPLE_ROWS) if row.cells)
    except csv.Error:
        return 0, 0
    shares = [(count / widths.total(), width) for width, count in widths.items() if width > 1]
    return max(shares, default=(0, 0))

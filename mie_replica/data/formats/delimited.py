"""CSV, TSV and their kin."""

import csv
import io
import re

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from mie_replica.data.formats.grid import Row, sheet_from
from mie_replica.data.options import ReadOptions, check_size
from mie_replica.data.sheet import Dialect, Sheet
from mie_replica.errors import InputError

SEPARATORS = "\t;|,"
SAMPLE_CHARACTERS = 20_000


def read_delimited(text: str, options: ReadOptions) -> Sheet:
    content = text.removeprefix("\ufeff")
    separator = _separator(content[:SAMPLE_CHARACTERS])
    content = re.sub(rf'"(?<!"") +(?=[{separator}\r\n]|$)', '"', content)  # Spaces after a closing quotation mark.
    reader = csv.reader(io.StringIO(content, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line, filled = [], 1, 0
    try:
        for cells in reader:
            if reader.line_num > line and _holds_rows(cells, separator):
                problem = "joins lines that look like rows of their own. Remove it, or the line break in its cell"
                raise InputError(f"A quotation mark in row {line} {problem}")
            rows.append(Row(line, cells))
            line, filled = reader.line_num + 1, filled + bool(cells)
            check_size(filled - 1, len(cells))
    except csv.Error as error:
        raise InputError(f"A quotation mark in row {line} does not close with its cell. Correct it") from error
    newline = "\r\n" if re.match(r"[^\n]*\r\n", text) else "\n"
    return sheet_from(rows, options, Dialect(separator, options.encoding, newline, text.startswith("\ufeff")))


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Two stray quotation marks make one cell of all that lies between them."""
    lines = filter(None, separator.join(cells).splitlines())
    return all(line.count(separator) >= len(cells) - 1 for line in lines)


def _separator(sample: str) -> str:
    """Spaces count only where nothing else parts most lines."""
    lines = [re.sub(" +", " ", line.strip(" ")) for line in sample.splitlines() if line.strip()]
    parted = max(sum(separator in line for line in lines) for separator in SEPARATORS)
    if parted < len(lines) / 2 and all(" " in line for line in lines[:-1] or lines):
        return " "
    text = "\n".join(lines)
    dialects = [SimpleDialect(separator, '"', "") for separator in SEPARATORS if separator in text]
    scores = ConsistencyDetector().compute_consistency_scores(text, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter) if dialects else ","

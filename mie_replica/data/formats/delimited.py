"""CSV, TSV and their kin."""

import csv
import io
import re

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from mie_replica.data.formats.grid import Row, sheet_from
from mie_replica.data.options import SEPARATORS, ReadOptions, check_size
from mie_replica.data.sheet import Dialect, Sheet
from mie_replica.errors import InputError

SAMPLE_CHARACTERS = 20_000


def read_delimited(text: str, options: ReadOptions) -> Sheet:
    content = text.removeprefix("\ufeff")
    separator = SEPARATORS[options.separator] if options.separator else _separator(content, options.no_header)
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
        problem = f"is misplaced or never closed, or a cell has over {csv.field_size_limit():,} characters. Correct it"
        raise InputError(f"A quotation mark in row {line} {problem}") from error
    newline = "\r\n" if re.match(r"[^\n]*\r\n", text) else "\n"
    return sheet_from(rows, options, Dialect(separator, options.encoding, newline, text.startswith("\ufeff")))


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Two stray quotation marks make one cell of all that lies between them."""
    lines = filter(None, separator.join(cells).splitlines())
    return all(line.count(separator) >= len(cells) - 1 for line in lines)


def _separator(content: str, no_header: bool) -> str:
    """Spaces count only where nothing else parts most lines."""
    sample = io.StringIO(content[: 2 * SAMPLE_CHARACTERS], newline=None).readlines(SAMPLE_CHARACTERS)
    lines = [re.sub(" +", " ", line.strip(" \n")) for line in sample if line.strip()]
    counts = {sign: [line.count(sign) for line in lines] for sign in "\t;|,"}
    if all(" " in line for line in lines) and all(each.count(0) > len(lines) / 2 for each in counts.values()):
        return " "
    if no_header and sum(len(set(each)) == 1 and any(each) for each in counts.values()) > 1:
        raise InputError("The rows can be cut into columns in two ways. Name the right separator with --separator")
    dialects = [SimpleDialect(sign, '"', "") for sign in counts if any(counts[sign])]
    scores = ConsistencyDetector().compute_consistency_scores("\n".join(lines), dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter) if dialects else ","

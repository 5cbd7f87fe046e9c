"""A last row that has the table's shape is left out only where it is proved to be no case."""

import math
import re
from collections.abc import Collection
from dataclasses import replace

from mie_replica.data.columns.dates import LOOKS_LIKE_A_DATE
from mie_replica.data.columns.gaps import USUAL_MARKS
from mie_replica.data.columns.numbers import is_number, parse
from mie_replica.data.formats.grid import SENTENCE, not_in_table
from mie_replica.data.sheet import Sheet, Texts, quoted
from mie_replica.errors import InputError

TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


def without_footer(sheet: Sheet, levels: Collection[str]) -> Sheet:
    """A row that starts with one of the `levels`, or as an earlier row does, is a case."""
    stop = _first_footnote(sheet, levels)
    stop -= _ends_in_totals(sheet, stop, levels)
    if stop == len(sheet):
        return sheet
    notes = (*sheet.notes, *map(not_in_table, sheet.lines[stop:], sheet.cells[stop:], strict=True))
    empty_lines = tuple(line for line in sheet.empty_lines if line < sheet.lines[stop - 1])
    return replace(sheet, cells=sheet.cells[:stop], lines=sheet.lines[:stop], notes=notes, empty_lines=empty_lines)


def _first_footnote(sheet: Sheet, levels: Collection[str]) -> int:
    """Footnotes are lone sentences below an empty row, in a first column that could not hold them as values."""
    first = len(sheet)
    for row in range(len(sheet) - 1, 0, -1):
        text, *others = map(str.strip, sheet.cells[row])
        if not others or any(others) or not SENTENCE.search(text) or text in levels or text in sheet.cells[:row, 0]:
            break
        line_breaks = "".join(sheet.cells[row - 1]).count("\n")
        if sheet.lines[row] > sheet.lines[row - 1] + line_breaks + 1 and not LOOKS_LIKE_A_DATE.match(text):
            first = row
    if first < len(sheet):
        above = set(map(str.strip, sheet.cells[:first, 0])) - {"", *USUAL_MARKS}
        words = [text for text in above if not (is_number(text) or LOOKS_LIKE_A_DATE.match(text))]
        if len(words) >= len(above) / 2:
            raise _doubt(sheet, first, "a footnote", "remove the empty row above it")
    return first


def _ends_in_totals(sheet: Sheet, stop: int, levels: Collection[str]) -> bool:
    above, row = sheet.cells[: stop - 1], [cell.strip() for cell in sheet.cells[stop - 1]]
    label, *others = [j for j, cell in enumerate(row) if cell]
    if not TOTAL.fullmatch(row[label]) or row[label] in {*levels, *map(str.strip, above[:, label])}:
        return False
    sums = [_is_sum(row[j], above[:, j]) for j in others if parse(row[j], ".") != 0]
    if any(sums) and not all(sums):
        raise _doubt(sheet, stop - 1, "a row of totals", "move it up")
    return any(sums)


def _is_sum(total: str, column: Texts) -> bool:
    for mark in ".,":
        terms = [term for text in column if (term := parse(text.strip(), mark))]
        # A spreadsheet adds the numbers up before it rounds them.
        if len(terms) > 1 and math.isclose(sum(terms), parse(total, mark) or math.nan, rel_tol=0.002):
            return True
    return False


def _doubt(sheet: Sheet, row: int, other_reading: str, remedy: str) -> InputError:
    line, text = sheet.lines[row], quoted(" ".join(sheet.cells[row]).strip())
    advice = f"Pass --skip-rows {line} to leave it out, or {remedy} to keep it"
    return InputError(f"Row {line}, {text}, may be data or {other_reading}. {advice}")

"""Which texts mark a missing value."""

import re
from collections.abc import Collection, Sequence
from string import ascii_letters

from mie_replica.data.columns.numbers import parse
from mie_replica.data.sheet import Cells, quoted, tidy

PLAIN_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]*)([.,]00?|\.[0-9]*)?([eE][+-]?[0-9]+)?")
# A program writes one of these in place of an empty cell.
GAP_MARKERS = frozenset({"NA", "NaN", "nan", "N/A", "n/a", "#N/A", "<NA>", "NaT", "NULL", "null", "?"})
# These say why a value is missing, so they stand beside empty cells: REDCap's, Excel's, then Stata's and SAS's.
GAP_CODES = frozenset(
    {"NI", "UNK", "NASK", "ASKU", "NAV", "NAVU", "MSK", "INV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!", "."}
    | {f".{letter}" for letter in ascii_letters + "_"}
)
USUAL_MARKS = GAP_MARKERS | GAP_CODES


def named_marks(missing: Sequence[str], column: str) -> list[str]:
    """What --missing says of this column. Each entry is `mark` or `column=mark`."""
    start = f"{column}=".lower()
    return [entry[len(start) :].strip() if entry.lower().startswith(start) else entry for entry in map(tidy, missing)]


def marked(texts: Collection[str], markers: Collection[str]) -> list[str]:
    """Those of the texts that are one of the markers. A marker such as -999 is also -999.000 and -9.99e2."""
    spellings = set(markers)
    values = set(map(marker_value, spellings - USUAL_MARKS)) - {None}
    return [text for text in texts if text in spellings or (values and marker_value(text) in values)]


def marker_value(text: str) -> float | None:
    # Inf and -Inf are two markers, and 099 is a code.
    return parse(text.replace(",", "."), ".") if PLAIN_NUMBER.fullmatch(text) else None


def observed(cells: Cells, markers: Collection[str]) -> list[str]:
    gaps = {"", *marked(cells.texts, markers)}
    return [text for text in cells.texts if text not in gaps]


def marks_in_text(cells: Cells, named: Collection[str], among_numbers: Collection[str], has_empty: bool) -> list[str]:
    """`NA` may be a region and `?` an answer. They are missing values only if that is how the file's numbers mark one.

    `has_empty` says that the file has empty cells.
    """
    marks = []
    for text in marked(observed(cells, named), USUAL_MARKS):
        replaces_empty = text in GAP_MARKERS
        if text in among_numbers and not (replaces_empty and "" in cells.texts):
            marks.append(text)
        elif "" not in named and not (replaces_empty and (has_empty or among_numbers)):
            choice = f"Pass --missing {quoted(text)} if it is missing, or --missing {quoted(cells.name + '=')} if not"
            raise cells.error(text, f"which may be a real value or mark a missing one. {choice}")
    return marks

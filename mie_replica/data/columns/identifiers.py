"""Columns that say which row this is, or whose. In a file sorted by class, they would predict it perfectly."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mie_replica.data.columns.levels import level_key
from mie_replica.data.columns.numbers import is_number
from mie_replica.data.sheet import Cells

# With no more distinct values than this, a column is taken for neither an identifier nor a measurement.
FEW = 10
IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])id$|^id[\W_]|^(patient|subject|participant|respondent)[\W_]?(id|no|nr|number|code)?$)"
    r"|(?i:^(mrn|u?subjid)$)|[a-z]I[dD]$"
)
COUNTER_NAME = re.compile(r"(?i)(^|[\W_])(row|index|no|nr|number|record|obs|case|seq|seqn)\.?$")
# What a nameless first column is called here, and by pandas.
NAMELESS = ("column 1", "Unnamed: 0")
# Measurements would coincide in this many pairs of rows. They then all differ about once in 1,000 times.
EXPECTED_TIES = 7
LONGEST_NUMBER = 100


def named_as_identifier(name: str) -> bool:
    return bool(IDENTIFIER_NAME.search(name))


def identifying(cells: Cells, texts: Sequence[str]) -> str | None:
    """Why the column is no feature, if it is none. `texts` are its observed values, in their order of appearance."""
    if len(texts) <= FEW:
        return None
    whole = all(level_key(text).isdecimal() and len(text) < LONGEST_NUMBER for text in texts)
    repeats = cells.count(texts) > len(texts)
    if whole and not repeats and _are_row_numbers(cells.name, [int(level_key(text)) for text in texts]):
        return "row numbers"
    if named_as_identifier(cells.name) and (whole or not all(map(is_number, texts))):
        return "an identifier that repeats" if repeats else "an identifier"
    return None


def _are_row_numbers(name: str, numbers: list[int]) -> bool:
    """They count up, or are too dense to all differ by chance. Rows may have been removed or shuffled since."""
    rows, span = len(numbers), max(numbers) - min(numbers) + 1
    mostly_by_one = sum(later - earlier == 1 for earlier, later in pairwise(numbers)) > rows / 2
    if name in NAMELESS or (numbers == sorted(numbers) and (mostly_by_one or COUNTER_NAME.search(name))):
        return True
    return rows * (rows - 1) / 2 / span >= EXPECTED_TIES

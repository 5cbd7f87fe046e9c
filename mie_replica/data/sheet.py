"""A user's table as text, spelled as in its file."""

import csv
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mie_replica.data.table import Integers
from mie_replica.errors import InputError

type Texts = NDArray[np.object_]
type Declared = Literal["numeric", "nominal", "text"]

_short = reprlib.Repr()
_short.maxstring, _short.maxlist = 60, 8
quoted = _short.repr  # A user's text in a message: short, and on one line.


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    encoding: str = "utf-8"
    newline: str = "\n"
    byte_order_mark: bool = False
    has_header: bool = True


@dataclass(frozen=True)
class Cells:
    """One column, held as its distinct texts, so that each is interpreted once. `lines` has each one's first row."""

    name: str
    texts: list[str]
    codes: Integers
    lines: list[int]

    def count(self, texts: Iterable[str]) -> int:
        wanted = set(texts)
        return int(np.array([text in wanted for text in self.texts])[self.codes].sum())

    def line(self, text: str) -> int:
        return self.lines[self.texts.index(text)]

    def error(self, text: str, problem: str) -> InputError:
        return InputError(f"Column {quoted(self.name)} has {quoted(text)} in row {self.line(text)}, {problem}")


@dataclass(frozen=True, eq=False)
class Sheet:
    """`lines` numbers the rows as the user sees them.

    By a column's position, the format itself may state its kind (`declared`), its date format, the `labels` of its
    codes, or that it `stored` numbers and dates as such. Those have a decimal point and the year first here.
    Where the format has its own sign for a gap (`typed_gaps`), that is an empty cell here, and `NA` is a word.
    `empty_lines` had a cell for each column and nothing in any, and are not among the rows.
    """

    header: tuple[str, ...]
    cells: Texts
    lines: Sequence[int]
    dialect: Dialect = field(default_factory=Dialect)
    declared: Mapping[int, Declared] = field(default_factory=dict)
    date_formats: Mapping[int, str] = field(default_factory=dict)
    labels: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    stored: frozenset[int] = frozenset()
    typed_gaps: bool = False
    notes: tuple[str, ...] = ()
    empty_lines: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not self.cells.size:
            raise InputError("The file has no data. It needs a row of column names, and rows below it")

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The header made unique: a second `score` is `score (2)`, and a nameless third column is `column 3`."""
        plain = [tidy(name) or f"column {position}" for position, name in enumerate(self.header, start=1)]
        names: dict[str, None] = {}
        for name in plain:
            unique, copy = name, 1
            while unique in names or (copy > 1 and unique in plain):
                copy += 1
                unique = f"{name} ({copy})"
            names[unique] = None
        return tuple(names)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(self.names)}

    def position(self, name: str) -> int:
        """The column of this name, or else the only one that has it in another letter case. `3` is `column 3`."""
        if tidy(name) in self._positions:
            return self._positions[tidy(name)]
        wanted = tidy(name).casefold()
        alike = [j for j, own in enumerate(self.names) if own.casefold() in (wanted, f"column {wanted}")]
        if len(alike) != 1:
            raise InputError(f"The dataset has no column {quoted(name)}. Its columns are {quoted(list(self.names))}")
        return alike[0]

    @cached_property
    def columns(self) -> list[Cells]:
        columns = []
        for name, column in zip(self.names, self.cells.T, strict=True):
            raw_codes, spellings = pd.factorize(column)
            merged, texts = pd.factorize(np.array([tidy(text) for text in spellings], dtype=object))
            codes = merged[raw_codes]
            first_rows = np.unique(codes, return_index=True)[1].tolist()
            columns.append(Cells(name, texts.tolist(), codes, [self.lines[row] for row in first_rows]))
        return columns

    def with_empty_rows(self) -> Sheet:
        """For output that has to line up with the file, where such a row may be a case with every value missing."""
        if not self.empty_lines:
            return self
        cells = np.insert(self.cells, np.searchsorted(self.lines, self.empty_lines), "", axis=0)
        notes = (*self.notes, f"Rows with no value at all were kept: {quoted(list(self.empty_lines))[1:-1]}")
        return replace(self, cells=cells, lines=sorted([*self.lines, *self.empty_lines]), notes=notes, empty_lines=())

    def write(self, path: Path) -> None:
        """The header and the rows, as CSV in the dialect that they came in."""
        with path.open("w", encoding=self.dialect.encoding, newline="") as file:
            file.write("\ufeff" if self.dialect.byte_order_mark else "")
            writer = csv.writer(file, delimiter=self.dialect.separator, lineterminator=self.dialect.newline)
            if self.dialect.has_header:
                writer.writerow(self.header)
            writer.writerows(self.cells)


def tidy(text: str) -> str:
    """Stray spaces, and the two ways to store an accent, make no difference."""
    return unicodedata.normalize("NFC", text.strip())

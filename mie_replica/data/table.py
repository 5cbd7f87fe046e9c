"""The one table type that every method reads and writes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]
type Booleans = NDArray[np.bool_]


@dataclass(frozen=True)
class Column:
    """A numeric column, or a nominal one whose cells are positions in `levels`."""

    name: str
    levels: tuple[str, ...] | None = None

    @property
    def nominal(self) -> bool:
        return self.levels is not None


@dataclass(frozen=True, eq=False)
class Table:
    """A float matrix with NaN for gaps. Where there is a class, it is the last column."""

    values: Floats
    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.values)

    @property
    def gaps(self) -> Booleans:
        return np.isnan(self.values)

    @property
    def labels(self) -> Integers:
        return self.values[:, -1].astype(np.int64)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.columns[-1].levels or ()

    def rows(self, positions: Integers | Booleans) -> Table:
        return Table(self.values[positions], self.columns)

    def select(self, positions: Sequence[int]) -> Table:
        return Table(self.values[:, list(positions)], tuple(self.columns[j] for j in positions))

    def with_values(self, values: Floats) -> Table:
        return Table(values, self.columns)

    def with_gaps_filled(self, cells: Floats) -> Table:
        """The cells go into the gaps row by row."""
        values = self.values.copy()
        values[self.gaps] = cells
        return self.with_values(values)

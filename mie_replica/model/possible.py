"""Makes fills possible values: Amelia draws from a normal distribution, and a forest or a mean averages."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mie_replica.data.table import Column, Floats, Table

# The share of a column's values that occur once estimates the chance that the next value is a new one (Good, 1953).
MOST_NEW_VALUES = 0.1
# In fewer rows, columns can exclude each other by chance.
FEWEST_ROWS = 10


def nearest_possible(fills: Floats, cells: Floats) -> Floats:
    """Within the observed range; and one of the observed values where those keep recurring, as codes and scales do."""
    values, counts = np.unique(cells[~np.isnan(cells)], return_counts=True)
    if np.sum(counts == 1) > MOST_NEW_VALUES * counts.sum():
        return fills.clip(values[0], values[-1])
    return values[np.searchsorted(values[:-1] / 2 + values[1:] / 2, fills)]


def one_hot_sets(table: Table) -> Iterator[list[int]]:
    """The columns of two levels of which every row has the second in exactly one."""
    free = [j for j, column in enumerate(table.columns) if len(column.levels or ()) == 2]
    ones = (table.values[:, free] == 1).astype(np.float32)
    together, left = ones.T @ ones, np.ones(len(free), dtype=bool)
    by_frequency = np.argsort(-together.diagonal(), kind="stable")
    for first in (k for k in by_frequency if left[k]):
        members, candidates = [first], left & (together[first] == 0)
        for k in (k for k in by_frequency[candidates[by_frequency]] if candidates[k]):
            members.append(k)
            candidates &= together[k] == 0
        columns = sorted(free[k] for k in members)
        sums = table.values[:, columns].sum(axis=1)
        if len(members) > 1 and np.sum(sums == 1) >= FEWEST_ROWS and not (sums == 0).any():
            left[members] = False
            yield columns


@dataclass(frozen=True)
class OneHot:
    """Each of the table's `sets` of indicators is imputed as the one nominal column that it stands for."""

    table: Table
    sets: list[list[int]]

    @property
    def others(self) -> list[int]:
        return sorted(set(range(len(self.table.columns))).difference(*self.sets))

    def collapsed(self) -> Table:
        """The other columns, then one for each set."""
        rest = self.table.select(self.others)
        values, columns = [rest.values], list(rest.columns)
        for indicators in map(self.table.select, self.sets):
            ones, names = indicators.values == 1, tuple(column.name for column in indicators.columns)
            values.append(np.where(ones.any(axis=1), ones.argmax(axis=1), np.nan))
            columns.append(Column(" / ".join(names), names))
        return Table(np.column_stack(values), tuple(columns))

    def expanded(self, completed: Floats) -> Floats:
        """Where an observed 0 rules the imputed level out, the commonest that remains takes its place."""
        values, count = self.table.values.copy(), len(self.others)
        values[:, self.others] = completed[:, :count]
        for columns, levels in zip(self.sets, completed.T[count:], strict=True):
            observed, places = values[:, columns], np.arange(len(columns))
            preference = (places == levels[:, None]) + np.nanmean(observed, axis=0)
            values[:, columns] = places == np.where(observed == 0, -1, preference).argmax(axis=1)[:, None]
        return values

"""Fills gaps row by row from a few statistics of the training rows. It needs neither those rows nor R."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from mie_replica.data.table import Column, Floats, Table
from mie_replica.methods.imputers.simple import typical_value

# Each level is a variable to mice, Amelia and the regression here.
MOST_LEVELS = 50
LEAST_RIDGE = 1e-6
CELLS_AT_ONCE = 1_000_000


class Rule(StrEnum):
    LEAVE = "left to the learner"
    TYPICAL = "mean or mode"
    REGRESSION = "regression"


def crowded(column: Column) -> bool:
    return len(column.levels or ()) > MOST_LEVELS


def design(table: Table) -> Floats:
    """Numbers as they are, and an indicator for each level. A gap is NaN in all of its column's indicators."""
    blocks = [
        np.where(np.isnan(cells), np.nan, cells == np.arange(len(column.levels))) if column.levels else cells
        for cells, column in zip(table.values.T[..., None], table.columns, strict=True)
    ]
    return np.hstack(blocks)


@dataclass(frozen=True, eq=False)
class Filler:
    """The `related` columns predict each other through their design's mean and inverse covariance.

    Any other column gets its `typical` value, which is NaN where the gap should stay.
    """

    typical: Floats
    related: tuple[int, ...]
    mean: Floats
    precision: Floats

    @classmethod
    def of(cls, copies: Sequence[Table], rule: Rule) -> Filler:
        """From completed copies of the same recoded rows."""
        rows = copies[0].with_values(np.vstack([copy.values for copy in copies]))
        typical = np.array(list(map(typical_value, rows.values.T, rows.columns, strict=True)))
        related = [j for j, column in enumerate(rows.columns) if not crowded(column) and not np.isnan(typical[j])]
        if rule != Rule.REGRESSION or len(related) < 2:
            return cls(typical * np.nan if rule == Rule.LEAVE else typical, (), np.empty(0), np.empty((0, 0)))
        variables = design(rows.select(related))
        width = variables.shape[1]
        # Next to none where rows abound, and strong where the variables outnumber them.
        ridge = max((width / len(copies[0])) ** 2, LEAST_RIDGE)
        precision = np.linalg.inv(np.cov(variables, rowvar=False, bias=True) + ridge * np.eye(width))
        return cls(typical, tuple(related), variables.mean(axis=0), precision)

    def fill(self, table: Table) -> Table:
        """The filler's columns are the table's first."""
        guesses = np.full(table.values.shape, np.nan)
        guesses[:, : len(self.typical)] = self.typical
        if self.related:
            related = table.select(self.related)
            widths = [len(column.levels) if column.levels else 1 for column in related.columns]
            blocks = np.split(self._expected(design(related)), np.cumsum(widths)[:-1], axis=1)
            for j, block in zip(self.related, blocks, strict=True):
                guesses[:, j] = block.argmax(axis=1) if table.columns[j].nominal else block[:, 0]
        return table.with_values(np.where(table.gaps, guesses, table.values))

    def _expected(self, variables: Floats) -> Floats:
        """A normal distribution's mean of each row's gaps, given the rest of that row."""
        gaps = np.isnan(variables)
        centred = np.where(gaps, 0, variables - self.mean)
        weighted = centred @ self.precision
        counts = gaps.sum(axis=1)
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            for rows in np.array_split(alike, math.ceil(len(alike) * count**2 / CELLS_AT_ONCE)):
                unknown = np.nonzero(gaps[rows])[1].reshape(len(rows), count)
                blocks = self.precision[unknown[:, :, None], unknown[:, None, :]]
                cells = rows[:, None], unknown
                centred[cells] = -np.linalg.solve(blocks, weighted[cells][..., None])[..., 0]
        return np.asarray(centred + self.mean)

"""A table as the packages want it: numbers near zero, and only the levels that the training rows have."""

from dataclasses import dataclass

import numpy as np

from mie_replica.data.table import Column, Floats, Integers, Table

# In standard deviations. Weka squares a new row's values.
FARTHEST = 1e100


@dataclass(frozen=True)
class Coding:
    """A nominal column has the `codes` that occur in it; a numeric one has None."""

    centre: float = 0.0
    spread: float = 1.0
    codes: tuple[int, ...] | None = None

    @classmethod
    def of(cls, cells: Floats, column: Column) -> Coding:
        observed = cells[~np.isnan(cells)]
        if column.nominal:
            return cls(codes=tuple(np.unique(observed).astype(int).tolist()))
        if not observed.size or observed.min() == observed.max():
            return cls(float(observed[0]) if observed.size else 0.0)
        largest = np.abs(observed).max()  # So that no square overflows or vanishes.
        # A mean would follow one huge value, and subtracting it would round the others away.
        return cls(float(np.quantile(observed, 0.5, method="lower")), float(largest * (observed / largest).std()))

    @property
    def levels(self) -> tuple[str, ...] | None:
        """Weka seeds its forests from the spellings, which would make `True` and `TRUE` two different tables."""
        return None if self.codes is None else tuple(map(str, range(max(1, len(self.codes)))))

    def apply(self, cells: Floats) -> Floats:
        if self.codes is None:
            return np.clip((cells - self.centre) / self.spread, -FARTHEST, FARTHEST)
        return np.where(np.isin(cells, self.codes), np.searchsorted(self.codes, cells), np.nan)

    def undo(self, recoded: Floats, original: Floats) -> Floats:
        """A value that the original column holds comes back to the last bit."""
        observed = np.unique(original[~np.isnan(original)])
        exact = dict(zip(self.apply(observed).tolist(), observed.tolist(), strict=True))
        return np.array([exact.get(value, value * self.spread + self.centre) for value in recoded.tolist()])


@dataclass(frozen=True)
class Recoding:
    """One coding for each column of the training rows, the class last."""

    codings: tuple[Coding, ...]

    @classmethod
    def of(cls, train: Table) -> Recoding:
        return cls(tuple(map(Coding.of, train.values.T, train.columns, strict=True)))

    @property
    def classes(self) -> Integers:
        """The original code of each class that a model can predict."""
        return np.array(self.codings[-1].codes)

    def apply(self, table: Table) -> Table:
        values = [coding.apply(cells) for coding, cells in zip(self.codings, table.values.T, strict=True)]
        columns = (Column(old.name, coding.levels) for coding, old in zip(self.codings, table.columns, strict=True))
        return Table(np.column_stack(values), tuple(columns))

    def new_rows(self, features: Table) -> Table:
        """Rows to predict. All get the first class, as Weka's tables need one."""
        return self.apply(with_class(features, np.full(len(features), self.classes[0])))


def features_of(table: Table) -> Table:
    return table.select(range(len(table.columns) - 1))


def with_class(features: Table, labels: Integers) -> Table:
    classes = Column("class", tuple(map(str, range(labels.max() + 1))))
    return Table(np.column_stack([features.values, labels]), (*features.columns, classes))

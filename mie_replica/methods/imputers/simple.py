"""The imputers that need no package."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mie_replica.data.table import Column, Floats, Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.base import Imputed


def typical_value(cells: Floats, column: Column) -> float:
    """The mean, or the mode; of tied modes, the first level."""
    observed = cells[~np.isnan(cells)]
    if not observed.size:
        return np.nan
    return float(np.bincount(observed.astype(int)).argmax() if column.nominal else observed.mean())


def fill_simply(table: Table) -> Floats:
    typical = [typical_value(cells, column) for cells, column in zip(table.values.T, table.columns, strict=True)]
    return np.where(table.gaps, typical, table.values)


@dataclass(frozen=True)
class MeanOrMode:
    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ()

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        return Imputed(fill_simply(table))


@dataclass(frozen=True)
class HotDeck:
    """Sequential: a gap takes the last value above it, and a leading gap the column's last value."""

    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ()

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        donors = np.maximum.accumulate(np.where(table.gaps, -1, np.arange(len(table))[:, None]))
        return Imputed(np.take_along_axis(table.values, np.where(donors < 0, donors[-1], donors), axis=0))

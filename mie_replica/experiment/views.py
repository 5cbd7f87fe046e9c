"""From a source to the table that a learner sees: split, mask, impute. A task stands by the view that reads it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mie_replica.bridges import weka
from mie_replica.data.table import Booleans, Integers, Table
from mie_replica.engine.graph import Inputs, Output, Shape, Task, View
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Imputed, Imputer


@dataclass(frozen=True, eq=False)
class Partition(Task):
    """A task whose arrays are named lists of row positions."""

    of: View


@dataclass(frozen=True, eq=False)
class Folds(Partition):
    """Weka's stratified folds."""

    count: int
    seed: int

    packages = ("Weka",)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        arrays: dict[str, Integers] = {}
        for fold, (train, test) in enumerate(weka.folds(self.of.table(inputs), self.count, self.seed)):
            arrays |= {f"train {fold}": train, f"test {fold}": test}
        return Output(arrays)

    def train(self, table: View, fold: int) -> "Rows":
        return Rows(table, self, f"train {fold}", share=1 - 1 / self.count)

    def test(self, table: View, fold: int) -> "Rows":
        return Rows(table, self, f"test {fold}", share=1 / self.count)


@dataclass(frozen=True, eq=False)
class Rows(View):
    of: View
    partition: Partition
    part: str
    _: KW_ONLY
    share: float

    @cached_property
    def shape(self) -> Shape:
        return self.of.shape._replace(rows=round(self.share * self.of.shape.rows))

    def table(self, inputs: Inputs) -> Table:
        return self.of.table(inputs).rows(inputs.array(self.partition, self.part))


class RowsInOrder(Rows):
    """In the table's own order, not the partition's."""

    def table(self, inputs: Inputs) -> Table:
        return self.of.table(inputs).rows(np.sort(inputs.array(self.partition, self.part)))


@dataclass(frozen=True, eq=False)
class Bootstrap(View):
    """As many rows again, drawn with replacement."""

    of: View
    seed: int

    @cached_property
    def shape(self) -> Shape:
        return self.of.shape

    def table(self, inputs: Inputs) -> Table:
        table = self.of.table(inputs)
        return table.rows(np.random.default_rng(self.seed).integers(len(table), size=len(table)))


@dataclass(frozen=True, eq=False)
class Mask(Task):
    """The cells that `recipe(table, *arguments)` takes away."""

    of: View
    recipe: Callable[..., Booleans]
    arguments: tuple[Any, ...]

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        mask = self.recipe(self.of.table(inputs), *self.arguments)
        shares = mask[:, :-1].mean(axis=0)
        return Output({"bits": np.packbits(mask)}, {"real_share": shares.mean(), "worst_column_share": shares.max()})


class Amputation(Mask):
    """A mask whose recipe calls mice."""

    packages = ("R", "mice")


@dataclass(frozen=True, eq=False)
class Masked(View):
    of: View
    mask: Mask
    _: KW_ONLY
    feature_share: float
    record_rate: float

    @cached_property
    def shape(self) -> Shape:
        incomplete = max(1, round(self.feature_share * self.of.shape.features))
        return self.of.shape._replace(incomplete=incomplete, gap_rate=self.record_rate)

    def table(self, inputs: Inputs) -> Table:
        table = self.of.table(inputs)
        mask = np.unpackbits(inputs.array(self.mask, "bits"), count=table.values.size).reshape(table.values.shape)
        return table.with_values(np.where(mask, np.nan, table.values))


@dataclass(frozen=True, eq=False)
class Impute(Task):
    """One completed copy. Only the cells that were gaps are kept."""

    of: View
    imputer: Imputer
    seed: int
    sees_class: bool

    @property
    def name(self) -> str:
        return type(self.imputer).__name__

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.of.table(inputs)
        if not self.sees_class:
            table = table.select(range(len(table.columns) - 1))
        return self.output(table, self.imputer(table, self.seed, attempt))

    def output(self, table: Table, imputed: Imputed) -> Output:
        cells = imputed.values[table.gaps]
        facts = {"seed": self.seed, "unfilled": int(np.isnan(cells).sum()), "notes": " | ".join(imputed.notes)}
        return Output({"cells": cells}, facts)


@dataclass(frozen=True, eq=False)
class Completed(View):
    imputation: Impute
    of: View

    @classmethod
    def by(cls, imputation: Impute) -> "Completed":
        return cls(imputation, imputation.of)

    @cached_property
    def shape(self) -> Shape:
        return self.of.shape._replace(incomplete=0, gap_rate=0.0)

    def table(self, inputs: Inputs) -> Table:
        return self.of.table(inputs).with_gaps_filled(inputs.array(self.imputation, "cells"))

"""From a source to the table that a learner sees: split, mask, impute. A task stands by the view that reads it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from mie_replica.data.table import Booleans, Table
from mie_replica.engine.graph import Inputs, Output, Shape, Task, View, Work
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Amelia, Imputed, Imputer, Mice, MissForest, RfImpute
from mie_replica.methods.imputers.amelia import same_values
from mie_replica.methods.missingness import fingerprint

# missForest stops when its imputations no longer settle, which is mostly by then.
USUAL_FOREST_ITERATIONS = 5


@dataclass(frozen=True, eq=False)
class Derived(View):
    """A view with the shape of the one that it comes from."""

    of: View

    @cached_property
    def shape(self) -> Shape:
        return self.of.shape


@dataclass(frozen=True, eq=False)
class Rows(Derived):
    """Those at the positions that one of the partition's arrays holds."""

    partition: Task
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
class Bootstrap(Derived):
    """As many rows again, drawn with replacement."""

    seed: int

    def table(self, inputs: Inputs) -> Table:
        table = self.of.table(inputs)
        return table.rows(np.random.default_rng(self.seed).integers(len(table), size=len(table)))


@dataclass(frozen=True, eq=False)
class Subsample(Task):
    """At most `count` rows at random; the same ones of any version of the table.

    It stores the rows, as every later task would otherwise build the whole table to take a few.
    """

    of: View
    count: int
    fact: str
    """The name under which it reports how many it kept."""

    packages: ClassVar[tuple[str, ...]] = ("NumPy",)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.of.table(inputs)
        kept = np.sort(np.random.default_rng(0).permutation(len(table))[: self.count])
        return Output({"values": table.values[kept]}, {self.fact: len(kept)})


@dataclass(frozen=True, eq=False)
class Subsampled(Derived):
    """`of` gives the columns alone."""

    subsample: Subsample

    @cached_property
    def shape(self) -> Shape:
        whole = self.subsample.of.shape
        return whole._replace(rows=min(whole.rows, self.subsample.count))

    def table(self, inputs: Inputs) -> Table:
        return self.of.table(inputs).with_values(inputs.array(self.subsample, "values"))


@dataclass(frozen=True, eq=False)
class Mask(Task):
    """The cells that `recipe(table, *arguments)` takes away."""

    of: View
    recipe: Callable[..., Booleans]
    arguments: tuple[Any, ...]

    packages: ClassVar[tuple[str, ...]] = ("NumPy",)

    def parts(self) -> tuple[object, ...]:
        return (*super().parts(), fingerprint(self.recipe))

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        mask = self.recipe(self.of.table(inputs), *self.arguments)
        shares = mask[:, :-1].mean(axis=0)
        return Output({"bits": np.packbits(mask)}, {"real_share": shares.mean(), "worst_column_share": shares.max()})


class Amputation(Mask):
    """A mask whose recipe calls mice."""

    packages = ("NumPy", "R", "mice")


@dataclass(frozen=True, eq=False)
class Masked(Derived):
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

    @property
    def work(self) -> Work:
        shape = self.of.shape
        match self.imputer:
            case Mice(method=method, iterations=iterations):
                return Work("Mice" if method == "pmm" else f"Mice {method}", shape, iterations)
            case MissForest(trees=trees, iterations=iterations, backend=backend):
                kind = "MissForest" if backend == "randomForest" else f"MissForest {backend}"
                return Work(kind, shape, trees * min(iterations, USUAL_FOREST_ITERATIONS))
            case RfImpute(trees=trees, iterations=iterations):
                return Work(self.name, shape, trees * iterations)
        return Work(self.name, shape)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.of.table(inputs)
        if not self.sees_class:
            table = table.select(range(len(table.columns) - 1))
        return self.output(table, self.imputer(table, self.seed, attempt))

    def output(self, table: Table, imputed: Imputed) -> Output:
        cells = imputed.values[table.gaps]
        facts = {"seed": self.seed, "unfilled": int(np.isnan(cells).sum()), "notes": " | ".join(imputed.notes)}
        return Output({"cells": cells}, facts | {"EM iterations": imputed.em_iterations})

    def same_but_for_rounding(self, first: Output, second: Output, inputs: Inputs) -> bool:
        if not isinstance(self.imputer, Amelia):
            return False
        table = self.of.table(inputs)
        completed = (table.with_gaps_filled(output.arrays["cells"]).values for output in (first, second))
        return same_values(table, *completed)


@dataclass(frozen=True, eq=False)
class Completed(Derived):
    imputation: Impute

    @cached_property
    def shape(self) -> Shape:
        return self.of.shape._replace(incomplete=0, gap_rate=0.0)

    def table(self, inputs: Inputs) -> Table:
        return self.of.table(inputs).with_gaps_filled(inputs.array(self.imputation, "cells"))

"""The tasks that say which rows train and which are tested."""

from dataclasses import dataclass

import numpy as np

from mie_replica.bridges import weka
from mie_replica.data.table import Integers, Table
from mie_replica.engine.graph import Inputs, Output, Task, View
from mie_replica.experiment.views import Rows
from mie_replica.methods.attempt import Attempt


@dataclass(frozen=True)
class Thirds:
    """The 2020 authors' split: two of Weka's three stratified folds train."""

    shuffle: bool = True
    untested_classes: tuple[str, ...] = ()
    """Their rows are dropped from the third fold."""

    def share(self, rows: int) -> float:
        return 2 / 3

    def positions(self, table: Table) -> tuple[Integers, Integers]:
        train, test = weka.three_fold_split(table, self.shuffle)
        untested = [table.classes.index(name) for name in self.untested_classes]
        return train, test[~np.isin(table.labels[test], untested)]


@dataclass(frozen=True)
class Given:
    """These rows train, in this order. The others, in the table's order, are the test."""

    train_rows: tuple[int, ...] | range

    def share(self, rows: int) -> float:
        return len(self.train_rows) / rows

    def positions(self, table: Table) -> tuple[Integers, Integers]:
        train = np.array(self.train_rows)
        return train, np.setdiff1d(np.arange(len(table)), train)


@dataclass(frozen=True)
class Stratified:
    """This share of the rows trains, drawn at random, and as nearly as can be the same share of each class."""

    training_share: float
    seed: int

    version = 1
    packages = ("NumPy",)

    def share(self, rows: int) -> float:
        return self.training_share

    def positions(self, table: Table) -> tuple[Integers, Integers]:
        shuffled = np.random.default_rng(self.seed).permutation(len(table))
        by_class = shuffled[np.argsort(table.labels[shuffled], kind="stable")]
        count = np.clip(round(self.training_share * len(table)), 1, len(table) - 1)
        evenly_spaced = ((np.arange(count) + 0.5) * len(table) / count).astype(int)
        trains = np.isin(shuffled, by_class[evenly_spaced])
        return shuffled[trains], shuffled[~trains]


@dataclass(frozen=True, eq=False)
class Divide(Task):
    of: View
    rule: Thirds | Given | Stratified

    packages = ("Weka",)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.of.table(inputs)
        train, test = self.rule.positions(table)
        sizes = {"features": len(table.columns) - 1, "classes": len(table.classes)}
        return Output({"train": train, "test": test}, sizes | {"train_rows": len(train), "test_rows": len(test)})

    def rows(self) -> tuple[Rows, Rows]:
        share = self.rule.share(self.of.shape.rows)
        return Rows(self.of, self, "train", share=share), Rows(self.of, self, "test", share=1 - share)


@dataclass(frozen=True, eq=False)
class Folds(Task):
    """Weka's stratified folds."""

    of: View
    count: int
    seed: int

    packages = ("Weka",)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        arrays: dict[str, Integers] = {}
        for fold, (train, test) in enumerate(weka.folds(self.of.table(inputs), self.count, self.seed)):
            arrays |= {f"train {fold}": train, f"test {fold}": test}
        return Output(arrays)

    def train(self, table: View, fold: int, order: type[Rows] = Rows) -> Rows:
        return order(table, self, f"train {fold}", share=1 - 1 / self.count)

    def test(self, table: View, fold: int) -> Rows:
        return Rows(table, self, f"test {fold}", share=1 / self.count)

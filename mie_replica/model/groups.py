"""Rows that belong together, and folds that never part them.

A dataset's source can start with columns that are no features, so that one checksum covers all that decides a score.
"""

from dataclasses import dataclass, replace

import numpy as np

from mie_replica.data.table import Booleans, Column, Floats, Integers, Table
from mie_replica.engine.graph import Inputs, Output, Shape, Source, Task, View
from mie_replica.experiment.partitions import Folds
from mie_replica.experiment.views import Derived
from mie_replica.methods.attempt import Attempt

# The reader strips a name of its spaces, so no column of a user's has one of these.
GROUP, HELD_OUT = Column(" group"), Column(" held out")
# A row that is as common as this is a type of case, and no copy.
MOST_COPIES, LARGEST_SHARE_OF_COPIES = 10, 0.05


def with_column(column: Column, cells: Floats | Integers | Booleans, table: Table) -> Table:
    return Table(np.column_stack([cells, table.values]), (column, *table.columns))


def without_bookkeeping(table: Table) -> Table:
    return table.select([j for j, column in enumerate(table.columns) if column not in (GROUP, HELD_OUT)])


def source_of(table: Table) -> Source:
    return replace(Source.of(table), size=Shape.of(without_bookkeeping(table)))


def originals(features: Floats) -> Integers:
    """For each row, the first of which it is a copy; mostly itself.

    Among a few categories, equal rows are different cases. A copy is a row that chance would not be expected to repeat.
    """
    rows = len(features)
    codes, log_chance = np.empty(features.shape, dtype=np.int64), np.zeros(rows)
    for j, cells in enumerate(features.T):
        _, codes[:, j], counts = np.unique(cells, return_inverse=True, return_counts=True)
        # Values often go missing together, so to lack the same ones is no sign of a copy.
        log_chance += np.where(np.isnan(cells), 0, np.log(counts[codes[:, j]] / rows))
    _, first, kind, counts = np.unique(codes, axis=0, return_index=True, return_inverse=True, return_counts=True)
    copied = (log_chance < -np.log(rows)) & (counts[kind] <= max(MOST_COPIES, LARGEST_SHARE_OF_COPIES * rows))
    return np.where(copied, first[kind], np.arange(rows))


def group_numbers(table: Table) -> Integers:
    """Rows share a number if they share an identifier or are copies, or are linked through others that do."""
    links = [originals(without_bookkeeping(table).values[:, :-1])]
    if GROUP in table.columns:
        links.append(np.unique(table.values[:, table.columns.index(GROUP)], return_inverse=True, equal_nan=False)[1])
    numbers, before = np.arange(len(table)), None
    while before is None or (numbers != before).any():
        before = numbers
        for link in links:
            lowest = np.full(len(table), len(table))
            np.minimum.at(lowest, link, numbers)
            numbers = lowest[link]
    return numbers


def fold_numbers(groups: Integers, labels: Integers, count: int, seed: int) -> Integers:
    """Each group in turn, the largest first, joins the fold that is shortest of its classes."""
    _, groups = np.unique(groups, return_inverse=True)
    members = np.zeros((groups.max() + 1, labels.max() + 1))
    np.add.at(members, (groups, labels), 1)
    shares = members / members.sum(axis=0).clip(min=1)
    shuffled = np.random.default_rng(seed).permutation(len(members))
    held, fold_of = np.zeros((count, members.shape[1])), np.empty(len(members), dtype=np.int64)
    for group in shuffled[np.argsort(-members.sum(axis=1)[shuffled], kind="stable")]:
        fold_of[group] = np.lexsort((held.sum(axis=1), held @ shares[group]))[0]
        held[fold_of[group]] += members[group]
    return fold_of[groups]


class Modelled(Derived):
    """A source's features and class."""

    def table(self, inputs: Inputs) -> Table:
        return without_bookkeeping(self.of.table(inputs))


class Groups(Derived):
    """Each of a source's rows as its group and its class."""

    def table(self, inputs: Inputs) -> Table:
        table = self.of.table(inputs)
        return with_column(GROUP, group_numbers(table), table.select([len(table.columns) - 1]))


class GroupedFolds(Folds):
    """Stratified folds of `Groups`. Where groups are fewer than folds, the last folds test no row."""

    packages = ("NumPy",)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.of.table(inputs)
        folds = fold_numbers(table.values[:, 0].astype(np.int64), table.labels, self.count, self.seed)
        arrays: dict[str, Integers] = {}
        for k in range(self.count):
            arrays |= {f"train {k}": np.flatnonzero(folds != k), f"test {k}": np.flatnonzero(folds == k)}
        return Output(arrays)


@dataclass(frozen=True, eq=False)
class GivenParts(Task):
    """The training rows and the test set that a user brought."""

    of: View

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.of.table(inputs)
        held_out = table.values[:, table.columns.index(HELD_OUT)] == 1
        return Output({"train": np.flatnonzero(~held_out), "test": np.flatnonzero(held_out)})

"""How good some predictions are. A measure's name is its column in results.csv."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mie_replica.data.table import Integers, Table


class Tested(NamedTuple):
    """One fold's test rows, and the class that was predicted for each."""

    rows: Table
    predicted: Integers

    def counts(self) -> Integers:
        """By class: the rows that were right, then all rows."""
        labels, classes = self.rows.labels, len(self.rows.classes)
        right = labels[self.predicted == labels]
        return np.array([np.bincount(right, minlength=classes), np.bincount(labels, minlength=classes)])


Measure = Callable[[Sequence[Tested]], float | str]


def accuracy(folds: Sequence[Tested]) -> float:
    right, rows = np.sum([fold.counts() for fold in folds], axis=0)
    return float(100 * right.sum() / rows.sum())


def balanced_accuracy(folds: Sequence[Tested]) -> float:
    right, rows = np.sum([fold.counts() for fold in folds], axis=0)
    return float(100 * (right / rows).mean())


def by_fold(folds: Sequence[Tested]) -> str:
    """Every interval and test of a cross-validation follows from these counts."""
    return json.dumps([fold.counts().tolist() for fold in folds], separators=(",", ":"))

"""How good some predictions are. A measure's name is its column in results.csv."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mie_replica.data.table import Floats, Integers, Table

# A single test set is cut into this many parts, whose spread shows how sure its scores are.
TEST_PARTS = 10


class Tested(NamedTuple):
    """One fold's test rows, the class that was predicted for each, and each class's probability."""

    rows: Table
    predicted: Integers
    probabilities: Floats

    def counts(self) -> Integers:
        """By class: the rows that were right, then all rows."""
        labels, classes = self.rows.labels, len(self.rows.classes)
        right = labels[self.predicted == labels]
        return np.array([np.bincount(right, minlength=classes), np.bincount(labels, minlength=classes)])

    def part(self, positions: Integers) -> Tested:
        return Tested(self.rows.rows(positions), self.predicted[positions], self.probabilities[positions])


type Measure = Callable[[Sequence[Tested]], float | str]


def accuracy(folds: Sequence[Tested]) -> float:
    right, rows = np.sum([fold.counts() for fold in folds], axis=0)
    return float(100 * right.sum() / rows.sum())


def balanced_accuracy(folds: Sequence[Tested]) -> float:
    right, rows = np.sum([fold.counts() for fold in folds], axis=0)
    return float(100 * (right[rows > 0] / rows[rows > 0]).mean())


def auc(folds: Sequence[Tested]) -> float:
    """Of the pooled folds. For more than two classes it is the mean over their pairs (Hand and Till, 2001)."""
    labels, probabilities = _pooled(folds)
    return _mean_of_class_means(_placements(labels, probabilities), labels)


def brier(folds: Sequence[Tested]) -> float:
    """Half the squared error over all classes: from 0 to 1, and for two classes the usual score."""
    labels, probabilities = _pooled(folds)
    is_class = labels[:, None] == np.arange(probabilities.shape[1])
    return float(((probabilities - is_class) ** 2).sum(axis=1).mean() / 2)


def confusion(folds: Sequence[Tested]) -> str:
    """Each true and predicted class that occur together, with their rows."""
    pairs = np.vstack([np.column_stack([fold.rows.labels, fold.predicted]) for fold in folds])
    return _as_text(np.column_stack(np.unique(pairs, axis=0, return_counts=True)).tolist())


def by_fold(folds: Sequence[Tested]) -> str:
    """Every interval and test of an accuracy follows from these counts."""
    return _as_text([fold.counts().tolist() for fold in _parts(folds)])


def auc_by_fold(folds: Sequence[Tested]) -> str:
    """As `by_fold`, with each row's influence on the AUC (DeLong and others, 1988) in place of its being right."""
    parts = _parts(folds)
    labels, probabilities = _pooled(parts)
    placements = _placements(labels, probabilities)
    credits = 2 * placements - _mean_of_class_means(placements, labels)
    by_part = np.split(credits, np.cumsum([len(part.rows) for part in parts])[:-1])
    sums = (
        np.bincount(part.rows.labels, own, probabilities.shape[1]) for part, own in zip(parts, by_part, strict=True)
    )
    return _as_text([[own.round(8).tolist(), part.counts()[1].tolist()] for part, own in zip(parts, sums, strict=True)])


def _as_text(numbers: object) -> str:
    return json.dumps(numbers, separators=(",", ":"))


def _parts(folds: Sequence[Tested]) -> Sequence[Tested]:
    if len(folds) > 1:
        return folds
    by_class = np.argsort(folds[0].rows.labels, kind="stable")
    return [folds[0].part(by_class[k::TEST_PARTS]) for k in range(min(TEST_PARTS, len(by_class)))]


def _pooled(folds: Sequence[Tested]) -> tuple[Integers, Floats]:
    return np.concatenate([fold.rows.labels for fold in folds]), np.vstack([fold.probabilities for fold in folds])


def _mean_of_class_means(values: Floats, labels: Integers) -> float:
    return float(np.average(values, weights=1 / np.bincount(labels)[labels]))


def _share_below(scores: Floats, rivals: Floats, weights: Floats) -> Floats:
    """Of the rivals' weight, the share that each score exceeds. A tie counts half."""
    order = np.argsort(rivals)
    below = np.append(0, np.cumsum(weights[order])) / weights.sum()
    beaten, not_above = np.searchsorted(rivals[order], scores), np.searchsorted(rivals[order], scores, "right")
    return np.asarray((below[beaten] + below[not_above]) / 2)


def _placements(labels: Integers, probabilities: Floats) -> Floats:
    """For each row, the share of other classes' rows beside which it is ranked rightly. Each class weighs the same."""
    present, weights = np.unique(labels), 1 / np.bincount(labels)[labels]
    found = np.zeros(len(labels))
    for label in present:
        own, scores = labels == label, probabilities[:, label]
        found[own] += _share_below(scores[own], scores[~own], weights[~own])
        found[~own] += (1 - _share_below(scores[~own], scores[own], weights[own])) / (len(present) - 1)
    return found / 2

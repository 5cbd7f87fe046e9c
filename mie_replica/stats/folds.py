"""Scores, intervals and comparisons from cross-validation, whose folds share most of their training rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from mie_replica.data.table import Floats
from mie_replica.stats.intervals import LEVEL


@dataclass(frozen=True, eq=False)
class FoldCounts:
    """The rows that were `right`, and all `rows`, by repeat, fold and class. Scores are shares of 1."""

    right: Floats
    rows: Floats
    balanced: bool = False
    cross_validated: bool = True
    """If not, the folds are parts of one test set, and one model predicted them all."""

    def majority(self) -> FoldCounts:
        """What always answering the training rows' commonest class would have scored."""
        training = self.rows.sum(axis=1, keepdims=True) - self.rows
        return replace(self, right=self.rows * np.eye(self.rows.shape[2])[training.argmax(axis=2)])

    def coin(self) -> FoldCounts:
        """The AUC of any answer that is the same for all rows."""
        return replace(self, right=self.rows / 2)

    @cached_property
    def row_weights(self) -> Floats:
        """How much one row of each class counts."""
        sizes = self.rows[0].sum(axis=0)
        return np.asarray(1 / (len(sizes) * sizes) if self.balanced else np.full(len(sizes), 1 / sizes.sum()))

    @cached_property
    def value(self) -> float:
        return float(self.right.sum(axis=1).mean(axis=0) @ self.row_weights)

    @property
    def effective_rows(self) -> float:
        """Kish's number of equally weighted rows that would be as sure."""
        return float(1 / (self.rows[0].sum(axis=0) @ self.row_weights**2))

    @cached_property
    def by_fold(self) -> Floats:
        """Each fold's score, had it the whole dataset's mix of classes. So a fold may lack a rare one."""
        recalls = self.right.sum(axis=(0, 1)) / self.rows.sum(axis=(0, 1))
        return np.asarray(self.value + self.rows.shape[1] * (self.right - recalls * self.rows) @ self.row_weights)

    def error(self, by_fold: Floats) -> float:
        """Nadeau and Bengio (2003): the variance has a part, test rows over training rows, that no repeat removes."""
        shared_training = 1 / (by_fold.shape[1] - 1) if self.cross_validated else 0
        return float(np.sqrt(by_fold.var(ddof=1) * (1 / by_fold.size + shared_training)))

    def interval(self) -> tuple[float, float]:
        """Nadeau and Bengio's, widened to Wilson's where a few folds happen to agree more than their rows allow."""
        half_width = special.stdtrit(self.by_fold.size - 1, (1 + LEVEL) / 2) * self.error(self.by_fold)
        low, high = wilson_interval(self.value, self.effective_rows)
        return float(max(0, min(self.value - half_width, low))), float(min(1, max(self.value + half_width, high)))


def wilson_interval(share: float, rows: float) -> tuple[float, float]:
    weight = special.ndtri((1 + LEVEL) / 2) ** 2 / rows
    centre = (share + weight / 2) / (1 + weight)
    half_width = np.sqrt(max(0, weight * share * (1 - share)) + weight**2 / 4) / (1 + weight)
    return centre - half_width, centre + half_width


def p_of_gain(ours: FoldCounts, theirs: FoldCounts) -> float:
    """One-sided and paired by fold. A gain is never surer than a sign test on the rows that it amounts to."""
    gain = ours.value - theirs.value
    if gain <= 0:
        return 1.0
    error = max(ours.error(ours.by_fold - theirs.by_fold), np.sqrt(gain / ours.effective_rows))
    return float(special.stdtr(ours.by_fold.size - 1, -gain / error))


def holm(p: Floats) -> Floats:
    """Adjusted so that, below a level, the chance of even one false finding is at most that level."""
    order = np.argsort(p, kind="stable")
    adjusted = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return np.asarray(adjusted[np.argsort(order)])

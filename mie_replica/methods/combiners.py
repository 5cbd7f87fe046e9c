"""How several models' predictions become one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mie_replica.data.table import Floats, Integers, Table
from mie_replica.methods.learners import BASE_LEARNERS, LEARNERS, Learner

UNCLASSIFIED = -1

type Pooling = Callable[[Sequence[Floats]], Floats]
"""From each model's class probabilities to one weight for each class. The heaviest class is the answer."""


def likeliest(weights: Floats) -> Integers:
    """Each row's heaviest class. As in Weka, a tie goes to the first class, and a row of zeros to none."""
    return np.where(weights.max(axis=1) <= 0, UNCLASSIFIED, weights.argmax(axis=1))


def mean_probability(probabilities: Sequence[Floats]) -> Floats:
    return np.asarray(np.mean(probabilities, axis=0))


def majority_vote(probabilities: Sequence[Floats]) -> Floats:
    classes = np.arange(probabilities[0].shape[1])
    return np.asarray(np.mean([likeliest(each)[:, None] == classes for each in probabilities], axis=0))


def wekas_vote(probabilities: Sequence[Floats]) -> Floats:
    """Weka's `Vote -R MAJ`. A model votes for all of its likeliest classes, and a tie goes by mean probability."""
    votes = np.mean([(each == each.max(axis=1, keepdims=True)) & (each > 0) for each in probabilities], axis=0)
    tied = np.sum(votes == votes.max(axis=1, keepdims=True), axis=1) > 1
    return np.where(tied[:, None], mean_probability(probabilities), votes)


def pooled(probabilities: Sequence[Floats], pooling: Pooling) -> Floats:
    """Probabilities that agree with the answer: the models' mean, except where that would overturn their vote."""
    mean, weights = mean_probability(probabilities), pooling(probabilities)
    overturned = likeliest(mean) != likeliest(weights)
    mean[overturned] = weights[overturned]
    mean[mean.sum(axis=1) == 0] = 1  # No model classified the row.
    return np.asarray(mean / mean.sum(axis=1, keepdims=True))


def level_one(probabilities: Sequence[Floats], rows: Table) -> Table:
    """Stacking's second table: a nominal column of predicted labels for each model, then the rows' own class."""
    values = np.column_stack([*map(likeliest, probabilities), rows.values[:, -1]])
    values[values == UNCLASSIFIED] = np.nan
    target = rows.columns[-1]
    models = (replace(target, name=f"model {number}") for number in range(1, len(probabilities) + 1))
    return Table(values, (*models, target))


class Combiner(NamedTuple):
    pooling: Pooling
    base: tuple[Learner, ...] = ()
    """A stack fits each of these to each copy, and the chosen learner to their labels."""


MEAN, VOTE, WEKAS_VOTE = Combiner(mean_probability), Combiner(majority_vote), Combiner(wekas_vote)
STACK = Combiner(mean_probability, tuple(LEARNERS[name] for name in BASE_LEARNERS))

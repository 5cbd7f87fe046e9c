"""How several models' predictions become one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mie_replica.data.table import Floats, Integers, Table

UNCLASSIFIED = -1


def likeliest(weights: Floats | Integers) -> Integers:
    """Each row's heaviest class. As in Weka, a tie goes to the first class, and a row of zeros to none."""
    return np.where(weights.max(axis=1) <= 0, UNCLASSIFIED, weights.argmax(axis=1))


def majority_vote(labels: Sequence[Integers]) -> Integers:
    ballots = np.column_stack(labels)
    votes = [(ballots == label).sum(axis=1) for label in range(max(ballots.max(), 0) + 1)]
    return likeliest(np.column_stack(votes))


def mean_probability(probabilities: Sequence[Floats]) -> Integers:
    return likeliest(np.mean(probabilities, axis=0))


def level_one(labels: Sequence[Integers], rows: Table) -> Table:
    """Stacking's second table: a nominal column of predicted labels for each model, then the rows' own class."""
    values = np.column_stack([*labels, rows.values[:, -1]])
    values[values == UNCLASSIFIED] = np.nan
    target = rows.columns[-1]
    return Table(values, (*(replace(target, name=f"model {i}") for i in range(1, len(labels) + 1)), target))

"""Wilcoxon's signed-rank test against a control, in two conventions, and Finner's adjustment."""

from typing import NamedTuple

import numpy as np
from scipy import special, stats

from mie_replica.data.table import Booleans, Floats
from mie_replica.stats.ranks import require
from mie_replica.stats.samples import settle


class SignedRank(NamedTuple):
    """One value of each for a test, or an array for many. `better` says whether the ranks favour the method."""

    statistic: Floats
    p: Floats
    better: Booleans


def _differences(pairs: Floats) -> Floats:
    require(pairs.reshape(-1, *pairs.shape[-2:])[0], "Wilcoxon's test", datasets=2, methods=2)
    return pairs[..., 0] - pairs[..., 1]


def _rank_sums(differences: Floats) -> tuple[Floats, Floats]:
    order = stats.rankdata(np.abs(differences), axis=-1)
    gains = (order * (np.sign(differences) + 1) / 2).sum(axis=-1)
    return gains, order.sum(axis=-1) - gains


def scmamp_wilcoxon(pairs: Floats) -> SignedRank:
    """One tail, the one that the data favour. Zeros are split, and the normal approximation has no correction.

    Each row of `pairs` is a dataset's score for the method, then for the control. Any axes before those are kept.
    """
    gains, losses = _rank_sums(_differences(pairs))
    n, statistic = pairs.shape[-2], np.minimum(gains, losses)
    z = (statistic - n * (n + 1) / 4) / np.sqrt(n * (n + 1) * (2 * n + 1) / 24)
    return SignedRank(statistic, special.ndtr(z), gains > losses)


def textbook_wilcoxon(pairs: Floats) -> SignedRank:
    """Two tails. Zeros are dropped; exact without tied differences, and otherwise normal with tie correction."""
    differences = settle(_differences(pairs))
    differences = differences[differences != 0]
    gains, losses = _rank_sums(differences)
    if not len(differences):
        return SignedRank(gains, np.ones(()), gains > losses)
    tied = len(np.unique(np.abs(differences))) < len(differences)
    test = stats.wilcoxon(differences, method="approx" if tied else "exact")
    return SignedRank(test.statistic, test.pvalue, gains > losses)


def finner(family: Floats) -> Floats:
    """Adjusts the p-values along the first axis for their number."""
    order = np.argsort(family, axis=0, kind="stable")
    places = np.arange(1, len(family) + 1).reshape(-1, *[1] * (family.ndim - 1))
    rising = np.maximum.accumulate(1 - (1 - np.take_along_axis(family, order, 0)) ** (len(family) / places))
    return np.take_along_axis(rising, np.argsort(order, axis=0), 0)

"""Wilcoxon's signed-rank test against a control, in two conventions, and Finner's adjustment."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy import special, stats

from mie_replica.data.table import Floats
from mie_replica.stats.ranks import require
from mie_replica.stats.samples import settle

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class SignedRank:
    """`better` says whether the ranks favour the method over its control."""

    statistic: float
    p: float
    better: bool


def _differences(pairs: Floats) -> Floats:
    require(pairs, "Wilcoxon's test", tables=2, methods=2)
    return pairs[:, 0] - pairs[:, 1]


def _rank_sums(differences: Floats) -> tuple[float, float]:
    order = stats.rankdata(np.abs(differences))
    gains = float(order @ (np.sign(differences) + 1) / 2)
    return gains, float(order.sum()) - gains


def scmamp_wilcoxon(pairs: Floats) -> SignedRank:
    """One tail, the one that the data favour. Zeros are split, and the normal approximation has no correction.

    Each row of `pairs` is a table's score for the method, then for the control.
    """
    gains, losses = _rank_sums(_differences(pairs))
    n, statistic = len(pairs), min(gains, losses)
    z = (statistic - n * (n + 1) / 4) / np.sqrt(n * (n + 1) * (2 * n + 1) / 24)
    return SignedRank(statistic, float(special.ndtr(z)), gains > losses)


def textbook_wilcoxon(pairs: Floats) -> SignedRank:
    """Two tails. Zeros are dropped; exact without tied differences, and otherwise normal with tie correction."""
    differences = settle(_differences(pairs))
    differences = differences[differences != 0]
    if not len(differences):
        return SignedRank(0.0, 1.0, better=False)
    tied = len(np.unique(np.abs(differences))) < len(differences)
    test = stats.wilcoxon(differences, method="approx" if tied else "exact")
    gains, losses = _rank_sums(differences)
    return SignedRank(float(test.statistic), float(test.pvalue), gains > losses)


def finner(family: Mapping[K, float]) -> dict[K, float]:
    """Adjusts a family of p-values for their number."""
    adjusted, highest = {}, 0.0
    for place, key in enumerate(sorted(family, key=family.__getitem__), start=1):
        highest = max(highest, 1 - (1 - family[key]) ** (len(family) / place))
        adjusted[key] = highest
    return {key: adjusted[key] for key in family}

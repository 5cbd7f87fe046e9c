"""Where another honest run of the same experiment would land, judged by our own spread. See docs/verdicts.md."""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mie_replica.data.table import Floats
from mie_replica.stats.ranks import chi_square, rank_moments, ranks
from mie_replica.stats.samples import Sample

LEVEL = 0.95
FEWEST_REPEATS = 3

type Interval = tuple[float, float]
type Step = Callable[[Floats], Floats]


def t_quantile(freedom: ArrayLike) -> Floats:
    """How many standard deviations make half an interval."""
    return np.asarray(special.stdtrit(freedom, (1 + LEVEL) / 2))


@cache
def _resamples(ours: int, theirs: int) -> tuple[Floats, Floats]:
    """Every way to draw `theirs` of `ours` repeats with replacement, as weights, and the chance of each."""
    draws = [np.bincount(draw, minlength=ours) for draw in product(range(ours), repeat=theirs)]
    counts, ways = np.unique(draws, axis=0, return_counts=True)
    return counts / theirs, ways / ways.sum()


def _predict(sample: Sample, theirs: int, score: Step = np.asarray, finish: Step = np.asarray) -> list[Interval]:
    """Intervals for finish(mean over datasets of score(a dataset's mean over repeats)). Both act on the last axis."""
    scores = score(sample.means)
    centre = scores.mean(axis=0)
    variances, freedoms = [], []
    for own, repeats in zip(scores, sample.by_dataset.values(), strict=True):
        ours = len(repeats)
        weights, chances = _resamples(ours, theirs)
        redrawn = finish(centre + (score(weights @ repeats) - own) / len(scores))
        spread = chances @ (redrawn - chances @ redrawn) ** 2
        # Bessel's correction; then both runs are noisy, theirs and ours.
        variances.append(spread * ours / (ours - 1) * (1 + theirs / ours))
        freedoms.append([ours - 1])
    if errors := sample.errors:
        # The datasets err together, so their errors are one source of doubt. Only our run has it.
        true = sample.means + errors.draws
        scored = score(true.reshape(-1, true.shape[-1])).reshape(*true.shape[:2], -1)
        variances.append(((finish(scored.mean(axis=1)) - finish(centre)) ** 2).mean(axis=0))
        freedoms.append([errors.freedom])
    variance = np.sum(variances, axis=0)
    # Welch and Satterthwaite: a spread that comes from one dataset is less sure than one that comes from twenty.
    denominator = (np.square(variances) / freedoms).sum(axis=0)
    freedom = np.divide(variance**2, denominator, out=np.ones_like(variance), where=denominator > 0)
    half_width = t_quantile(freedom) * np.sqrt(variance)
    return [(float(value - half), float(value + half)) for value, half in zip(finish(centre), half_width, strict=True)]


def mean_intervals(sample: Sample, theirs: int) -> list[Interval]:
    """For each column's mean over datasets, in a run that averages `theirs` repeats."""
    return _predict(sample, theirs)


def rank_intervals(sample: Sample, theirs: int, groups: int = 1) -> list[Interval]:
    """For each method's mean rank. The columns are `groups` rankings of the same methods, which are averaged."""
    return _predict(sample, theirs, lambda means: ranks(means.reshape(len(means), groups, -1)).mean(axis=1))


def friedman_interval(sample: Sample, theirs: int) -> Interval:
    """For the tie-corrected p-value, by way of the root of its chi-square, which is near to normal."""
    n, k = sample.means.shape

    def root(mean_moments: Floats) -> Floats:
        return np.sqrt(chi_square(mean_moments, n))[..., None]

    [(low, high)] = _predict(sample, theirs, rank_moments, root)
    return float(special.chdtrc(k - 1, high**2)), float(special.chdtrc(k - 1, max(low, 0) ** 2))

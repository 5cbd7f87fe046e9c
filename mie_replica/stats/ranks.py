"""Ranks of several methods over several datasets, and their tests. Rows are datasets; a higher score is better."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from mie_replica.data.table import Floats
from mie_replica.stats.samples import settle

ALPHA = 0.05


class UndefinedError(ValueError):
    """The data do not define this statistic. The message is the reason, fit to print in its place."""


@dataclass(frozen=True)
class Friedman:
    chi_square: float
    p: float
    # Iman and Davenport build on the chi-square without tie correction, as Demšar and scmamp do.
    plain_chi_square: float
    iman_davenport: float
    iman_davenport_p: float


@dataclass(frozen=True)
class Nemenyi:
    critical_difference: float
    p: Floats


def require(scores: Floats, test: str, datasets: int, methods: int) -> None:
    if len(scores) < datasets:
        raise UndefinedError(f"{test} needs {datasets} or more datasets")
    if scores.shape[1] < methods:
        raise UndefinedError(f"{test} needs {methods} or more methods on the same datasets")
    if np.isnan(scores).any():
        raise UndefinedError(f"{test} needs a score for every method on every dataset")


def ranks(scores: Floats) -> Floats:
    """Along the last axis: 1 is best, and ties share their mean rank."""
    return np.asarray(stats.rankdata(-settle(scores), axis=-1))


def mean_ranks(scores: Floats) -> Floats:
    require(scores, "ranking", datasets=1, methods=2)
    return np.asarray(ranks(scores).mean(axis=0))


def rank_moments(scores: Floats) -> Floats:
    """For each dataset, its centred ranks and then the sum of their squares. Friedman's test needs their means."""
    centred = ranks(scores) - (scores.shape[-1] + 1) / 2
    return np.concatenate([centred, (centred**2).sum(axis=-1, keepdims=True)], axis=-1)


def chi_square(mean_moments: Floats, datasets: int) -> Floats:
    """Friedman's, with tie correction; 0 where all methods tie."""
    centred, total = mean_moments[..., :-1], mean_moments[..., -1]
    concordance = (centred**2).sum(axis=-1) / np.where(total > 0, total, 1)
    return np.asarray(datasets * (centred.shape[-1] - 1) * concordance)


def friedman_p(scores: Floats) -> Floats:
    """For each matrix of datasets by methods along the last two axes."""
    n, k = scores.shape[-2:]
    return np.asarray(stats.chi2.sf(chi_square(rank_moments(scores).mean(axis=-2), n), k - 1))


def friedman(scores: Floats) -> Friedman:
    require(scores, "Friedman's test", datasets=2, methods=3)
    n, k = scores.shape
    moments = rank_moments(scores).mean(axis=0)
    if not moments[-1]:
        raise UndefinedError("Friedman's test is undefined when all methods tie on every dataset")
    plain = float(12 * n * (moments[:-1] ** 2).sum() / (k * (k + 1)))
    disagreement = settle(np.asarray(n * (k - 1) - plain))
    f = float((n - 1) * plain / disagreement) if disagreement > 0 else np.inf
    f_p = stats.f.sf(f, k - 1, (k - 1) * (n - 1))
    return Friedman(float(chi_square(moments, n)), float(friedman_p(scores)), plain, f, float(f_p))


def critical_difference(datasets: int, methods: int, alpha: float = ALPHA) -> float:
    """The least difference in mean rank that Nemenyi's test finds, with Demšar's infinite degrees of freedom."""
    q = stats.studentized_range.ppf(1 - alpha, methods, np.inf) / np.sqrt(2)
    return float(q * np.sqrt(methods * (methods + 1) / (6 * datasets)))


def nemenyi(scores: Floats, alpha: float = ALPHA) -> Nemenyi:
    require(scores, "Nemenyi's test", datasets=2, methods=2)
    from scikit_posthocs import posthoc_nemenyi_friedman  # A second to import, and most reports test nothing.

    return Nemenyi(
        critical_difference(len(scores), scores.shape[1], alpha), posthoc_nemenyi_friedman(ranks(scores)).to_numpy()
    )

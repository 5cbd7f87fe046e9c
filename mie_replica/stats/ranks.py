"""Ranks of several methods over several tables, and their tests. Rows are tables; a higher score is better."""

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


def require(scores: Floats, test: str, tables: int, methods: int) -> None:
    if len(scores) < tables:
        raise UndefinedError(f"{test} needs {tables} or more tables")
    if scores.shape[1] < methods:
        raise UndefinedError(f"{test} needs {methods} or more methods on the same tables")
    if np.isnan(scores).any():
        raise UndefinedError(f"{test} needs a score for every method on every table")


def ranks(scores: Floats) -> Floats:
    """Along the last axis: 1 is best, and ties share their mean rank."""
    return np.asarray(stats.rankdata(-settle(scores), axis=-1))


def mean_ranks(scores: Floats) -> Floats:
    require(scores, "ranking", tables=1, methods=2)
    return np.asarray(ranks(scores).mean(axis=0))


def friedman(scores: Floats) -> Friedman:
    require(scores, "Friedman's test", tables=2, methods=3)
    n, k = scores.shape
    centred = ranks(scores) - (k + 1) / 2
    if not centred.any():
        raise UndefinedError("Friedman's test is undefined when all methods tie on every table")
    corrected = stats.friedmanchisquare(*centred.T)
    plain = float(12 * (centred.sum(axis=0) ** 2).sum() / (n * k * (k + 1)))
    disagreement = n * (k - 1) - plain
    f = (n - 1) * plain / disagreement if disagreement > 0 else np.inf
    f_p = stats.f.sf(f, k - 1, (k - 1) * (n - 1))
    return Friedman(float(corrected.statistic), float(corrected.pvalue), plain, f, float(f_p))


def nemenyi(scores: Floats, alpha: float = ALPHA) -> Nemenyi:
    """With Demšar's infinite degrees of freedom."""
    require(scores, "Nemenyi's test", tables=2, methods=2)
    from scikit_posthocs import posthoc_nemenyi_friedman  # A second to import, and most reports test nothing.

    n, k = scores.shape
    q = stats.studentized_range.ppf(1 - alpha, k, np.inf) / np.sqrt(2)
    return Nemenyi(float(q * np.sqrt(k * (k + 1) / (6 * n))), posthoc_nemenyi_friedman(ranks(scores)).to_numpy())

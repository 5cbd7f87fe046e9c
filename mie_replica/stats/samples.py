"""Like-for-like samples from a ragged grid of results, each with an account of what it leaves out."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mie_replica.data.table import Floats
from mie_replica.stats.redraws import repeat_noise


def settle(values: Floats) -> Floats:
    """Rounds away the noise of summation, which would otherwise break a true tie."""
    return np.round(values, 9)


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {plural(noun, count)}"


def in_papers_order(found: Iterable[str], papers: Iterable[str]) -> tuple[str, ...]:
    """Each name that was found: the paper's first, and then any others."""
    names = dict.fromkeys(found)
    return tuple(name for name in dict.fromkeys([*papers, *names]) if name in names)


def fullest(present: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The columns of the row that has most of them; among equals, the commonest pattern."""
    patterns = Counter(map(tuple, present))
    nothing = (False,) * present.shape[1]
    return np.array(max(patterns, key=lambda row: (sum(row), patterns[row]), default=nothing), dtype=bool)


class Errors(NamedTuple):
    """How far the true means may lie from those that are estimates."""

    draws: Floats
    """By redraw, dataset and column; 0 where a mean is measured."""
    freedom: int
    """The degrees of freedom of their size."""


type ErrorModel = Callable[[Sequence[str], Sequence[Any], Floats], Errors]
"""From the datasets, the columns' keys, and the share of each mean's repeats that are estimates."""


@dataclass(frozen=True)
class Sample:
    """For each dataset, a matrix of repeats by columns without a hole."""

    by_dataset: dict[str, Floats]
    failed: int = 0
    left_out: tuple[str, ...] = ()
    estimated: tuple[str, ...] = ()
    """The datasets with any score that is an estimate."""
    errors: Errors | None = None

    @property
    def datasets(self) -> tuple[str, ...]:
        return tuple(self.by_dataset)

    @property
    def repeats(self) -> int:
        """The fewest repeats that any dataset has."""
        return min(map(len, self.by_dataset.values()), default=0)

    @cached_property
    def means(self) -> Floats:
        return settle(np.array([repeats.mean(axis=0) for repeats in self.by_dataset.values()]))

    @cached_property
    def redrawn(self) -> Floats:
        """Our means, and then each redraw of them. There is none where single repeats hide the noise."""
        if (noise := repeat_noise(self.by_dataset)) is None:
            return self.means[None]
        redraws = self.means + noise + (self.errors.draws if self.errors else 0)
        return settle(np.concatenate([self.means[None], redraws]))

    def weighted(self, weights: Floats) -> Sample:
        """One column: the weighted sum of these."""
        column = weights[:, None]
        errors = self.errors and self.errors._replace(draws=self.errors.draws @ column)
        return replace(self, by_dataset={name: own @ column for name, own in self.by_dataset.items()}, errors=errors)

    def omissions(self) -> list[str]:
        failed = [f"{counted(self.failed, 'failed result')} left out"] if self.failed else []
        return failed + ([f"incomplete, so left out: {', '.join(self.left_out)}"] if self.left_out else [])


class Scores:
    """Accuracy by dataset, repeat and (learner, scenario, method). NaN is a failure; an absent row was never run."""

    def __init__(self, rows: pd.DataFrame, error_model: ErrorModel | None = None) -> None:
        """With an `error_model`, the column `estimated` says which rows are."""
        dataset_at, datasets = pd.factorize(rows["dataset"])
        repeat_at, repeats = pd.factorize(rows["repeat"], sort=True)
        keys = list(zip(rows["learner"].tolist(), rows["scenario"].tolist(), rows["method"].tolist(), strict=True))
        self.datasets: list[str] = list(datasets)
        self._places: dict[Hashable, int] = {key: place for place, key in enumerate(dict.fromkeys(keys))}
        # One spare column stands for every key that was never run.
        shape = (len(datasets), len(repeats), len(self._places) + 1)
        at = (dataset_at, repeat_at, np.array([self._places[key] for key in keys], dtype=int))
        self._values, self._tried = np.full(shape, np.nan), np.zeros(shape, dtype=bool)
        self._values[at], self._tried[at] = rows["accuracy"].to_numpy(dtype=float), True
        self._error_model, self._estimated = error_model, np.zeros(shape, dtype=bool)
        if error_model:
            self._estimated[at] = rows["estimated"].to_numpy(dtype=bool)

    def _at(self, keys: Sequence[Hashable]) -> list[int]:
        return [self._places.get(key, -1) for key in keys]

    def sample(self, keys: Sequence[Hashable], only: Collection[str] | None = None) -> Sample:
        """The repeats of each dataset, or of `only` these, in which all the columns have a value."""
        columns = self._at(keys)
        wanted = np.array([only is None or name in only for name in self.datasets], dtype=bool)
        values, tried = self._values[:, :, columns], self._tried[:, :, columns] & wanted[:, None, None]
        whole = ~np.isnan(values).any(axis=2) & tried.any(axis=2)
        kept, begun = whole.any(axis=1), tried.any(axis=(1, 2))
        sample = Sample(
            {self.datasets[at]: values[at, whole[at]] for at in np.flatnonzero(kept)},
            failed=int((tried & np.isnan(values)).sum()),
            left_out=tuple(self.datasets[at] for at in np.flatnonzero(begun & ~kept)),
        )
        estimates = (self._estimated[:, :, columns] & whole[..., None])[kept].sum(axis=1)
        if not (self._error_model and estimates.any()):
            return sample
        shares = estimates / whole[kept].sum(axis=1, keepdims=True)
        return replace(
            sample,
            estimated=tuple(compress(sample.datasets, estimates.any(axis=1))),
            errors=self._error_model(sample.datasets, keys, shares),
        )

    def together(self, keys: Sequence[Hashable]) -> NDArray[np.bool_]:
        """Which of these columns make the widest comparison that some dataset allows."""
        values = self._values[:, :, self._at(keys)]
        return fullest(~np.isnan(values).reshape(-1, len(keys)))

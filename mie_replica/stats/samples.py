"""Like-for-like samples from a ragged grid of results, each with an account of what it leaves out."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mie_replica.data.table import Floats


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


@dataclass(frozen=True)
class Sample:
    """For each table, a matrix of repeats by columns without a hole."""

    by_table: dict[str, Floats]
    failed: int = 0
    left_out: tuple[str, ...] = ()

    @property
    def tables(self) -> tuple[str, ...]:
        return tuple(self.by_table)

    @property
    def repeats(self) -> int:
        """The fewest repeats that any table has."""
        return min(map(len, self.by_table.values()), default=0)

    @cached_property
    def means(self) -> Floats:
        return settle(np.array([repeats.mean(axis=0) for repeats in self.by_table.values()]))

    def omissions(self) -> list[str]:
        failed = [f"{counted(self.failed, 'failed result')} left out"] if self.failed else []
        return failed + ([f"incomplete, so left out: {', '.join(self.left_out)}"] if self.left_out else [])


class Scores:
    """Accuracy by table, repeat and (learner, scenario, method). NaN is a failure; an absent row was never run."""

    def __init__(self, rows: pd.DataFrame) -> None:
        table_at, tables = pd.factorize(rows["dataset"])
        repeat_at, repeats = pd.factorize(rows["repeat"], sort=True)
        keys = list(zip(rows["learner"].tolist(), rows["scenario"].tolist(), rows["method"].tolist(), strict=True))
        self.tables: list[str] = list(tables)
        self._places: dict[Hashable, int] = {key: place for place, key in enumerate(dict.fromkeys(keys))}
        # One spare column stands for every key that was never run.
        shape = (len(tables), len(repeats), len(self._places) + 1)
        at = (table_at, repeat_at, np.array([self._places[key] for key in keys], dtype=int))
        self._values, self._tried = np.full(shape, np.nan), np.zeros(shape, dtype=bool)
        self._values[at], self._tried[at] = rows["accuracy"].to_numpy(dtype=float), True

    def _at(self, keys: Sequence[Hashable]) -> list[int]:
        return [self._places.get(key, -1) for key in keys]

    def sample(self, keys: Sequence[Hashable]) -> Sample:
        """The repeats of each table in which all these columns have a value."""
        values, tried = self._values[:, :, self._at(keys)], self._tried[:, :, self._at(keys)]
        whole = ~np.isnan(values).any(axis=2) & tried.any(axis=2)
        kept, begun = whole.any(axis=1), tried.any(axis=(1, 2))
        return Sample(
            {self.tables[at]: values[at, whole[at]] for at in np.flatnonzero(kept)},
            failed=int((tried & np.isnan(values)).sum()),
            left_out=tuple(self.tables[at] for at in np.flatnonzero(begun & ~kept)),
        )

    def together(self, keys: Sequence[Hashable]) -> NDArray[np.bool_]:
        """Which of these columns make the widest comparison that some table allows."""
        values = self._values[:, :, self._at(keys)]
        return fullest(~np.isnan(values).reshape(-1, len(keys)))

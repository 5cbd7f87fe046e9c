"""Finds fills that break a pattern which every observed row keeps. Only the owner knows whether it is a rule."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mie_replica.data.sheet import quoted
from mie_replica.data.table import Booleans, Table
from mie_replica.model.filling import crowded

# Chance alone would have broken a pattern in this many rows. It then leaves none broken about once in 20,000 times.
EXPECTED_BREAKS = 10
# Every pair of columns is tried, in every copy.
MOST_COLUMNS = 200


class LevelPattern(NamedTuple):
    """One pair of columns shows its pattern from several sides. That a question was `skipped` says it best."""

    columns: frozenset[int]
    skipped: bool
    note: str


def broken_patterns(given: Table, copies: Sequence[Table]) -> list[str]:
    if len(given.columns) > MOST_COLUMNS:
        return []
    by_pair: dict[frozenset[int], str] = {}
    for pattern in sorted(_within_levels(given, copies), key=lambda pattern: not pattern.skipped):
        by_pair.setdefault(pattern.columns, pattern.note)
    return [*by_pair.values(), *_of_order(given, copies)]


def _times(broken: Sequence[Booleans]) -> str:
    most = max(int(rows.sum()) for rows in broken)
    return f"filled values break that in {'up to ' * (len(broken) > 1)}{most:,} of the rows" if most else ""


def _within_levels(given: Table, copies: Sequence[Table]) -> Iterator[LevelPattern]:
    """A question that some people skip, or to which they all give one answer."""
    gaps = given.gaps
    for k, column in enumerate(given.columns):
        for code, level in enumerate(() if crowded(column) else column.levels or ()):
            rows, where = given.values[:, k] == code, f"where {column.name} is {quoted(level)}"
            if rows.sum() < EXPECTED_BREAKS:
                continue
            lowest, highest = np.fmin.reduce(given.values[rows]), np.fmax.reduce(given.values[rows])
            for j in np.flatnonzero(~(lowest < highest) & (gaps.any(axis=0) | gaps[:, k].any())):
                observed = given.values[~gaps[:, j], j]
                if np.isnan(lowest[j]):
                    pattern, expected = "is never observed", rows.sum() * len(observed) / len(given)
                else:
                    pattern, expected = "never varies", np.sum(~gaps[rows, j]) * np.mean(observed != lowest[j])
                if j == k or expected < EXPECTED_BREAKS:
                    continue
                if times := _times([(copy.values[:, k] == code) & (copy.values[:, j] != lowest[j]) for copy in copies]):
                    note = f"{given.columns[j].name} {pattern} {where}, but {times}"
                    yield LevelPattern(frozenset((k, int(j))), bool(np.isnan(lowest[j])), note)


def _of_order(given: Table, copies: Sequence[Table]) -> Iterator[str]:
    """One value is never below another, as a discharge is never before its admission."""
    numeric = [j for j, column in enumerate(given.columns) if not column.nominal]
    values = given.values[:, numeric]
    shuffled = np.random.default_rng(0).permutation(values)
    for later, cells in zip(numeric, values.T, strict=True):
        for place in np.flatnonzero(~(cells[:, None] < values).any(axis=0)):
            earlier, both = numeric[place], ~np.isnan(cells + values[:, place])
            if earlier == later or np.sum(cells[both] < shuffled[both, place]) < EXPECTED_BREAKS:
                continue
            if times := _times([copy.values[:, later] < copy.values[:, earlier] for copy in copies]):
                yield f"{given.columns[later].name} is never less than {given.columns[earlier].name}, but {times}"

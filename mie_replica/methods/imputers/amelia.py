"""One imputation by expectation maximisation on a bootstrap sample (EMB)."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from mie_replica.data.table import Floats, Table
from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.amelia_em import early_steps
from mie_replica.methods.imputers.base import Imputed, RCall
from mie_replica.methods.imputers.columns import on_varying_columns, varies, without_leftovers

RIDGE_SHARES = (0.0, 0.01, 0.05, 0.1)
LONGEST_CHAIN = 500
# Below this, Amelia's own check warns that the rows are too few.
ROWS_PER_VARIABLE = 4
# A level of 4 rows is in 98% of bootstrap samples.
ROWS_PER_LEVEL = 4
# How far the tuned path's numbers may lie from the stock call's, in SDs of their column.
ROUNDING_IN_SDS = 1e-6
# The warnings that r/amelia.R gives.
ITERATIONS = "EM iterations: "
UNCONVERGED = "EM did not converge"


def ladder(table: Table, shares: tuple[float, ...] = RIDGE_SHARES) -> tuple[float, ...]:
    """The ridge priors to try in turn, as shares of the rows.

    Amelia's default is none. That mostly ends in a singular matrix, an abort or an endless chain where rows are few,
    or where a level is so rare that the bootstrap sample may lack it.
    """
    level_counts = [
        np.unique(cells[~np.isnan(cells)], return_counts=True)[1]
        for cells, column in zip(table.values.T, table.columns, strict=True)
        if column.nominal
    ]
    # A nominal column of k levels becomes k - 1 variables.
    variables = len(table.columns) + sum(len(counts) - 2 for counts in level_counts)
    few_rows = np.sum(~table.gaps, axis=0).min() < ROWS_PER_VARIABLE * variables
    rare_level = any(counts.min() < ROWS_PER_LEVEL for counts in level_counts)
    with_a_ridge = tuple(filter(None, shares))
    return with_a_ridge if with_a_ridge and (few_rows or rare_level) else shares


def with_ridge(table: Table, seed: int, share: float, longest_chain: int, stock: bool) -> Imputed:
    ridge = math.ceil(share * len(table))
    arguments = {"ridge": ridge, "longest_chain": longest_chain}
    if stock:
        imputed = RCall("amelia_stock", table, seed, arguments).run()
    else:
        steps = partial(early_steps, ridge=ridge, longest_chain=longest_chain)
        imputed = RCall("amelia_tuned", table, seed, arguments).run(early_steps=steps)
    # Amelia leaves out a row that has no value at all.
    if not np.isfinite(imputed.values[~table.gaps.all(axis=1)]).all():
        raise MethodError("Amelia imputed values that are not finite")
    notes, iterations = [f"ridge prior of {share:.0%} of the rows"] if share else [], 0
    for warning in imputed.notes:
        if warning.startswith(ITERATIONS):
            iterations = int(warning.removeprefix(ITERATIONS))
        else:
            notes.append(warning)
    return replace(imputed, notes=tuple(notes), em_iterations=iterations)


def difference_in_sds(table: Table, first: Floats, second: Floats) -> float:
    """The largest between two completions of the table. Any at all in a nominal or constant column is infinite."""
    largest = 0.0
    for j, column in enumerate(table.columns):
        if np.array_equal(first[:, j], second[:, j], equal_nan=True):
            continue
        cells, difference = table.values[:, j], np.abs(first[:, j] - second[:, j]).max()
        if column.nominal or not varies(cells) or np.isnan(difference):
            return math.inf
        largest = max(largest, difference / np.nanstd(cells, ddof=1))
    return largest


def same_values(table: Table, first: Floats, second: Floats) -> bool:
    return difference_in_sds(table, first, second) <= ROUNDING_IN_SDS


def same_result(table: Table, first: Imputed, second: Imputed) -> bool:
    """Whether two of Amelia's results for the table are the same but for rounding. The notes name the ridge."""
    same_chain = first.notes == second.notes and first.em_iterations == second.em_iterations
    return same_chain and same_values(table, first.values, second.values)


@dataclass(frozen=True)
class Amelia:
    """The one imputer whose tuned path rounds differently from the stock call; see `same_result`."""

    ridge_shares: tuple[float, ...] = RIDGE_SHARES
    longest_chain: int = LONGEST_CHAIN

    version: ClassVar[int] = 3
    packages: ClassVar[tuple[str, ...]] = ("R", "OpenBLAS", "Amelia")

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        return without_leftovers(table, on_varying_columns(table, partial(self._climb, seed=seed, attempt=attempt)))

    def _climb(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        """The first chain on the ladder that converges, or else the one with the strongest ridge."""
        cause = "Amelia aborted"
        # An abort shows that every step up to its own fails, so the first step that works is never skipped.
        shares = ladder(table, self.ridge_shares)[attempt.aborts :]
        for share in shares:
            try:
                imputed = with_ridge(table, seed, share, self.longest_chain, attempt.stock)
            except MethodError as error:
                cause = str(error)
                continue
            if UNCONVERGED not in imputed.notes or (share and share == shares[-1]):
                return imputed
            cause = UNCONVERGED
        raise MethodError(f"{cause}, even with the strongest ridge prior")

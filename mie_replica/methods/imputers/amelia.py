"""One imputation by expectation maximisation on a bootstrap sample (EMB)."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from mie_replica.data.table import Table
from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.base import Imputed, RCall
from mie_replica.methods.imputers.columns import on_varying_columns, without_leftovers

RIDGE_SHARES = (0.0, 0.01, 0.05, 0.1)
LONGEST_CHAIN = 500
# Below this, Amelia's own check warns that the rows are too few.
ROWS_PER_VARIABLE = 4
# A level of 4 rows is in 98% of bootstrap samples.
ROWS_PER_LEVEL = 4
# The warning that r/amelia.R gives.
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


def with_ridge(table: Table, seed: int, share: float, longest_chain: int = LONGEST_CHAIN) -> Imputed:
    ridge = math.ceil(share * len(table))
    imputed = RCall("amelia_stock", table, seed, {"ridge": ridge, "longest_chain": longest_chain}).run()
    # Amelia leaves out a row that has no value at all.
    if not np.isfinite(imputed.values[~table.gaps.all(axis=1)]).all():
        raise MethodError("Amelia imputed values that are not finite")
    # A chain that is slow with a ridge stays slow with a stronger one, so it is kept, and its warning with it.
    if UNCONVERGED in imputed.notes and not share:
        raise MethodError(UNCONVERGED)
    step = (f"ridge prior of {share:.0%} of the rows",) if share else ()
    return replace(imputed, notes=(*step, *imputed.notes))


@dataclass(frozen=True)
class Amelia:
    """Always the stock call: where it takes long, nearly all of the time is in Amelia's own compiled EM loop."""

    ridge_shares: tuple[float, ...] = RIDGE_SHARES
    longest_chain: int = LONGEST_CHAIN

    version: ClassVar[int] = 2
    packages: ClassVar[tuple[str, ...]] = ("R", "OpenBLAS", "Amelia")

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        def call(varying: Table) -> Imputed:
            cause = "Amelia aborted"
            # An abort shows that every step up to its own fails, so the first step that works is never skipped.
            for share in ladder(varying, self.ridge_shares)[attempt.aborts :]:
                try:
                    return with_ridge(varying, seed, share, self.longest_chain)
                except MethodError as error:
                    cause = str(error)
            raise MethodError(f"{cause}, even with the strongest ridge prior")

        return without_leftovers(table, on_varying_columns(table, call))

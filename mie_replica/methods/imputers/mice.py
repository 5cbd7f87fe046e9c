"""One imputation by chained equations."""

import re
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from mie_replica.data.table import Table
from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.base import Imputed, RCall
from mie_replica.methods.imputers.columns import on_varying_columns, without_leftovers

# mice inverts unscaled cross-products. They grow singular as a column's values move away from the intercept's 1.
LARGE_VALUE = 100
# Where rows are few, the values drawn so far can make predictors collinear by chance. Another chain gets past that.
SINGULAR = re.compile("singular|not positive definite")
MOST_RESTARTS = 3


@dataclass(frozen=True)
class Mice:
    method: str
    iterations: int
    leave_unfilled: bool = False
    """mice skips constant and collinear columns. The 2020 study passed those gaps on to Weka."""

    version: ClassVar[int] = 2
    packages: ClassVar[tuple[str, ...]] = ("R", "OpenBLAS", "mice")

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        imputed = on_varying_columns(table, partial(self._past_singular_chains, seed=seed, stock=attempt.stock))
        return imputed if self.leave_unfilled else without_leftovers(table, imputed)

    def _past_singular_chains(self, table: Table, seed: int, stock: bool, restarts: int = 0) -> Imputed:
        try:
            imputed = self._past_stops(table, seed ^ restarts, stock)
        except MethodError as error:
            if restarts == MOST_RESTARTS or not SINGULAR.search(str(error)):
                raise
            return self._past_singular_chains(table, seed, stock, restarts + 1)
        note = (f"chains started anew after a singular matrix: {restarts}",) if restarts else ()
        return Imputed(imputed.values, (*note, *imputed.notes), imputed.call)

    def _past_stops(self, table: Table, seed: int, stock: bool) -> Imputed:
        """The plain call, or the least departure from it that runs."""
        try:
            return self._call(table, seed, stock)
        except MethodError as error:
            if "No predictors were left" in str(error):
                return Imputed(table.values, ("mice skipped every column as constant or collinear",))
            numeric = np.array([not column.nominal for column in table.columns])
            large = np.flatnonzero(numeric & (np.nanmax(np.abs(table.values), axis=0) > LARGE_VALUE))
            if not large.size:
                raise
        scaled = table.values.copy()
        scaled[:, large] /= np.nanmax(np.abs(scaled[:, large]), axis=0)  # So that no square overflows.
        scaled[:, large] -= np.nanmean(scaled[:, large], axis=0)
        scaled[:, large] /= np.nanstd(scaled[:, large], axis=0)
        imputed = self._call(table.with_values(scaled), seed, stock)
        for j in large:
            # Each filled value is some donor's, so it is looked up, where scaling it back would round.
            donors = dict(zip(scaled[:, j], table.values[:, j], strict=True))
            imputed.values[:, j] = [donors.get(value, np.nan) for value in imputed.values[:, j]]
        note = f"columns standardised after mice stopped on their large values: {large.size}"
        return Imputed(np.where(table.gaps, imputed.values, table.values), (note, *imputed.notes), imputed.call)

    def _call(self, table: Table, seed: int, stock: bool) -> Imputed:
        function = "mice_stock" if stock else "mice_tuned"
        return RCall(function, table, seed, {"method": self.method, "iterations": self.iterations}).run()

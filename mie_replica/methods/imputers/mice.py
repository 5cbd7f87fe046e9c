"""One imputation by chained equations."""

from dataclasses import dataclass
from typing import ClassVar

from mie_replica.bridges import r
from mie_replica.data.table import Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.base import Imputed
from mie_replica.methods.imputers.columns import on_varying_columns, without_leftovers


@dataclass(frozen=True)
class Mice:
    method: str
    iterations: int
    leave_unfilled: bool = False
    """mice skips constant and collinear columns. The 2020 study passed those gaps on to Weka."""

    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ("R", "OpenBLAS", "mice")

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        def call(varying: Table) -> Imputed:
            values, warnings = r.impute("mice_stock", varying, seed, method=self.method, iterations=self.iterations)
            return Imputed(values, tuple(warnings))

        imputed = on_varying_columns(table, call)
        return imputed if self.leave_unfilled else without_leftovers(table, imputed)

"""One imputation by random forests."""

from dataclasses import dataclass
from typing import ClassVar

from mie_replica.bridges import r
from mie_replica.data.table import Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.base import Imputed
from mie_replica.methods.imputers.columns import on_varying_columns, without_leftovers


@dataclass(frozen=True)
class MissForest:
    trees: int
    iterations: int
    backend: str = "randomForest"

    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ("R", "missForest", "randomForest", "ranger")

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        def call(varying: Table) -> Imputed:
            values, warnings = r.impute(
                "missforest_stock", varying, seed, trees=self.trees, iterations=self.iterations, backend=self.backend
            )
            return Imputed(values, tuple(warnings))

        return without_leftovers(table, on_varying_columns(table, call))

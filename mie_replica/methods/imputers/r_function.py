"""One imputation by a plain function in r/."""

from dataclasses import dataclass
from typing import ClassVar

from mie_replica.data.table import Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.base import Imputed, RCall
from mie_replica.methods.imputers.columns import on_varying_columns, without_leftovers


@dataclass(frozen=True)
class RFunction:
    """The function takes a data frame, then the `arguments` by name, and returns the frame completed."""

    name: str
    arguments: tuple[tuple[str, str | float], ...] = ()

    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ("R", "OpenBLAS", "mice", "Amelia", "missForest", "randomForest", "ranger")

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        def call(varying: Table) -> Imputed:
            return RCall(self.name, varying, seed, dict(self.arguments)).run()

        return without_leftovers(table, on_varying_columns(table, call))

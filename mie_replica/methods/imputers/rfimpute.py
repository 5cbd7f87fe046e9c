"""One imputation from the proximities of a forest that predicts the class, as the 2020 paper's text describes."""

from dataclasses import asdict, dataclass
from typing import ClassVar

from mie_replica.data.table import Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.base import Imputed, RCall
from mie_replica.methods.imputers.columns import on_varying_columns, without_leftovers


@dataclass(frozen=True)
class RfImpute:
    """Always the stock call. The table has to end with its class, which has to vary."""

    trees: int
    iterations: int

    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ("R", "OpenBLAS", "randomForest")

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        def call(varying: Table) -> Imputed:
            return RCall("rfimpute_stock", varying, seed, asdict(self)).run()

        return without_leftovers(table, on_varying_columns(table, call))

"""One imputation by expectation maximisation on a bootstrap sample (EMB)."""

import math
from dataclasses import dataclass
from typing import ClassVar

from mie_replica.bridges import r
from mie_replica.data.table import Table
from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.base import Imputed
from mie_replica.methods.imputers.columns import on_varying_columns, without_leftovers

RIDGE_SHARES = (0.01, 0.05, 0.1)
LONGEST_CHAIN = 500


@dataclass(frozen=True)
class Amelia:
    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ("R", "OpenBLAS", "Amelia")

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        def call(varying: Table) -> Imputed:
            cause = "Amelia aborted"
            for share in RIDGE_SHARES[attempt.aborts :]:
                ridge = math.ceil(share * len(table))
                try:
                    values, warnings = r.impute("amelia_stock", varying, seed, ridge=ridge, longest_chain=LONGEST_CHAIN)
                    return Imputed(values, (f"ridge prior of {share:.0%} of the rows", *warnings))
                except MethodError as error:
                    cause = str(error)
            raise MethodError(f"{cause}, even with the strongest ridge prior")

        return without_leftovers(table, on_varying_columns(table, call))

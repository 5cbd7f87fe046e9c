"""One imputation by random forests."""

from dataclasses import asdict, dataclass, replace
from typing import ClassVar

import numpy as np

from mie_replica.data.table import Booleans, Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers.base import Imputed, RCall
from mie_replica.methods.imputers.columns import on_varying_columns, varies, without_leftovers
from mie_replica.methods.imputers.simple import fill_simply


def unpredictable(table: Table) -> Booleans:
    """The incomplete nominal columns beside whose observed cells no other column varies.

    randomForest grows a classification tree again until it has a split, so there it would never return.
    """
    found = np.zeros(len(table.columns), dtype=bool)
    for j, gaps in enumerate(table.gaps.T):
        if table.columns[j].nominal and gaps.any():
            found[j] = not np.delete(varies(table.values[~gaps]), j).any()
    return found


@dataclass(frozen=True)
class MissForest:
    trees: int
    iterations: int
    backend: str = "randomForest"

    version: ClassVar[int] = 2
    packages: ClassVar[tuple[str, ...]] = ("R", "missForest", "randomForest", "ranger")

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed:
        function = "missforest_stock" if attempt.stock else "missforest_tuned"

        def call(varying: Table) -> Imputed:
            notes = []
            if (by_mode := unpredictable(varying)).any():
                varying = varying.with_values(np.where(by_mode, fill_simply(varying), varying.values))
                notes.append(f"columns with no varying predictor, filled by their mode: {by_mode.sum()}")
            imputed = RCall(function, varying, seed, asdict(self)).run()
            return replace(imputed, notes=(*notes, *imputed.notes))

        return without_leftovers(table, on_varying_columns(table, call))

"""How far an imputed table lies from the truth (the 2020 paper's Section 4.6)."""

import numpy as np

from mie_replica.data.table import Table


def gower(truth: Table, imputed: Table) -> float:
    """The mean over the rows of Gower's dissimilarity over the features. A cell left unfilled has no weight.

    Numbers are z-scores by the true column's mean absolute deviation, so the result can exceed 1.
    """
    true, differences = truth.values[:, :-1], np.abs(truth.values - imputed.values)[:, :-1]
    deviation = np.abs(true - true.mean(axis=0)).mean(axis=0)
    nominal = [column.nominal for column in truth.columns[:-1]]
    distances = np.where(nominal, np.sign(differences), differences / np.where(deviation > 0, deviation, 1))
    compared = (~np.isnan(distances)).sum(axis=1)
    return float((np.nansum(distances, axis=1)[compared > 0] / compared[compared > 0]).mean())

"""How hard a dataset's classes are to tell apart. Trees and rule lists grow with that, and so does their time."""

import math

import numpy as np

from mie_replica.data.table import Table

SAMPLE_ROWS = 1000


def nearest_neighbour_error(table: Table) -> float:
    """Among evenly spaced rows, the share whose nearest other row is of another class."""
    sample = table.values[:: math.ceil(len(table) / SAMPLE_ROWS)]
    features, labels = sample[:, :-1], sample[:, -1]
    nominal = np.array([column.nominal for column in table.columns[:-1]], dtype=bool)
    distances = np.diag(np.full(len(sample), np.inf))
    for cells in features.T[nominal]:
        distances += cells[:, None] != cells
    # Ranks put all numbers on one scale. Two random ones differ by 1/6 in the square, and two levels by 1.
    ranks = np.zeros((np.sum(~nominal), len(sample)))
    for j, cells in enumerate(features.T[~nominal]):
        ranks[j] = np.searchsorted(np.sort(cells), cells) / len(sample)
    squares = np.sum(ranks**2, axis=0)
    distances += 6 * (squares[:, None] + squares - 2 * ranks.T @ ranks)
    return round(float(np.mean(labels[distances.argmin(axis=1)] != labels)), 2)

"""What a normal distribution expects of each row's gaps, given the rest of the row.

With P the inverse covariance and z a centred row that is zero in its gaps m, the gaps have the covariance
C = inverse(P[m, m]) and the mean -C (z P)[m].
"""

from collections.abc import Iterator

import numpy as np

from mie_replica.data.table import Booleans, Floats, Integers

# The blocks that are inverted in one call stay in the processor's cache.
BATCH_CELLS = 10_000


class Gaps:
    """The gaps of some weighted rows, in batches that NumPy inverts at once."""

    def __init__(self, mask: Booleans, weights: Floats) -> None:
        self.mask, self.weights = mask, weights
        self.batches = list(batches(mask))
        self.padded_size = mask.shape[1] + mask.sum(axis=1).max()

    def expect(self, centred: Floats, precision: Floats) -> tuple[Floats, Floats]:
        """The rows with each gap at its conditional mean, and the weighted sum of their conditional covariances."""
        variables, size = len(precision), self.padded_size
        padded = np.eye(size)
        padded[:variables, :variables] = precision
        observed = np.where(self.mask, 0, centred)
        products = observed @ padded[:variables]
        means, total = np.zeros_like(products), np.zeros(size * size)
        for rows, columns in self.batches:
            cells = columns[:, :, None] * size + columns[:, None, :]
            covariances = np.linalg.inv(padded.take(cells))
            means[rows, columns] = -(covariances @ products[rows, columns, None])[..., 0]
            covariances *= self.weights[rows, None]
            np.add.at(total, cells.ravel(), covariances.ravel())
        return observed + means[:, :variables], total.reshape(size, size)[:variables, :variables]


def batches(mask: Booleans) -> Iterator[tuple[Integers, Integers]]:
    """Rows with about equally many gaps, and the columns of those gaps.

    A row with fewer than the batch's first is padded with columns past the last: variables that depend on no other.
    """
    counts = mask.sum(axis=1)
    waiting = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    while waiting.size:
        width = counts[waiting[0]]
        rows, waiting = np.split(waiting, [max(1, BATCH_CELLS // width**2)])
        gaps_first = np.argsort(~mask[rows], axis=1, kind="stable")[:, :width]
        places = np.arange(width)
        yield rows[:, None], np.where(places < counts[rows, None], gaps_first, mask.shape[1] + places)

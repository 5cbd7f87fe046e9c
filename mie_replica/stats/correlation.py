"""Errors on a grid of several factors, whose correlation is the product of one matrix for each factor."""

from collections.abc import Sequence

import numpy as np

from mie_replica.data.table import Floats


def correlations(errors: Floats, axis: int) -> Floats:
    """Between the levels of one axis, over the cells that both have; NaN where they have none.

    No mean is taken off, so that a bias which two levels share counts as correlation.
    """
    levels = np.moveaxis(errors, axis, 0).reshape(errors.shape[axis], -1)
    present, values = ~np.isnan(levels), np.nan_to_num(levels)
    squares = values**2 @ present.T
    scale = np.sqrt(squares * squares.T)
    return np.asarray(values @ values.T / np.where(scale > 0, scale, np.nan))


def shared_correlation(matrix: Floats) -> Floats:
    """The same for every pair: their mean, but not below 0, which would make a sum of errors look too sure."""
    pairs = matrix[np.triu_indices(len(matrix), 1)]
    shared = max(0.0, float(np.nanmean(pairs)))
    return np.where(np.eye(len(matrix)), 1.0, shared)


def _root(matrix: Floats) -> Floats:
    """Pairs that rest on different cells may not fit together; then the negative eigenvalues are dropped."""
    values, vectors = np.linalg.eigh(np.where(np.eye(len(matrix)), 1.0, np.nan_to_num(matrix)))
    root = vectors * np.sqrt(values.clip(0)) @ vectors.T
    return np.asarray(root / np.linalg.norm(root, axis=1, keepdims=True))


def correlated_normals(matrices: Sequence[Floats], count: int) -> Floats:
    """`count` grids of standard normal draws. They are always the same, so that a report repeats itself."""
    draws = np.random.default_rng(0).normal(size=(count, *map(len, matrices)))
    for axis, matrix in enumerate(matrices, start=1):
        draws = np.moveaxis(np.tensordot(draws, _root(matrix), (axis, 1)), -1, axis)
    return draws

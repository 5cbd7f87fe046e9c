"""Keeps the columns that no package can model away from it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mie_replica.data.table import Booleans, Floats, Table
from mie_replica.methods.imputers.base import Imputed
from mie_replica.methods.imputers.simple import fill_simply


def varies(values: Floats) -> Booleans:
    """Which columns hold two different observed values."""
    return np.asarray(np.fmax.reduce(values) > np.fmin.reduce(values))


def on_varying_columns(table: Table, impute: Callable[[Table], Imputed]) -> Imputed:
    varying = varies(table.values)
    notes = () if varying.all() else (f"constant columns set aside: {np.sum(~varying)}",)
    if varying.sum() < 2 or not table.gaps[:, varying].any():
        return Imputed(table.values, notes)
    imputed = impute(table.select(np.flatnonzero(varying).tolist()))
    values = table.values.copy()
    values[:, varying] = imputed.values
    return replace(imputed, values=values, notes=notes + imputed.notes)


def without_leftovers(table: Table, imputed: Imputed) -> Imputed:
    left = np.isnan(imputed.values)
    if not left.any():
        return imputed
    values = np.where(left, fill_simply(table), imputed.values)
    note = f"cells filled by mean or mode: {np.sum(left & ~np.isnan(values))}"
    return replace(imputed, values=values, notes=(*imputed.notes, note))

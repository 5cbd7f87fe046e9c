"""Gets every gap of a recoded table filled, and names the columns that the imputer did not fill itself."""

import numpy as np

from mie_replica.data.table import Booleans, Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Imputed, Imputer
from mie_replica.methods.imputers.columns import varies
from mie_replica.methods.imputers.simple import fill_simply
from mie_replica.model.filling import MOST_LEVELS, Filler, Rule, crowded

# With fewer, Amelia fails under any prior.
FEWEST_VALUES = 4


def about(table: Table, chosen: Booleans, remark: str) -> list[str]:
    names = ", ".join(column.name for column, named in zip(table.columns, chosen, strict=True) if named)
    return [f"{remark}: {names}"] if names else []


def incomplete_columns(table: Table) -> Booleans:
    return np.asarray(table.gaps.any(axis=0))


def impute_fully(table: Table, imputer: Imputer, seed: int, attempt: Attempt) -> Imputed:
    """Only a column with no value at all keeps its gaps. An imputer's failure stays a failure."""
    if not imputer.packages:
        return imputer(table, seed, attempt)
    varying, incomplete = varies(table.values), incomplete_columns(table)
    too_many = np.array([crowded(column) for column in table.columns])
    too_few = varying & (np.sum(~table.gaps, axis=0) < FEWEST_VALUES)
    modelled = varying & ~too_many & ~too_few
    notes = about(table, too_many, f"Over {MOST_LEVELS} levels, so kept from the imputer and filled by the mode")
    notes += about(table, too_few, f"Under {FEWEST_VALUES} values, so kept from the imputer and filled by mean or mode")
    values = fill_simply(table)
    if modelled.sum() < 2:
        notes += about(table, modelled & incomplete, "No other column to predict it from, so filled by mean or mode")
    elif incomplete[modelled].any():
        part = table.select(np.flatnonzero(modelled).tolist())
        imputed = imputer(part, seed, attempt)
        part = part.with_values(imputed.values)
        values[:, modelled] = by_regression(part).values
        notes += imputed.notes
        notes += about(part, incomplete_columns(part), "Skipped as redundant, so filled by linear regression")
    return Imputed(values, tuple(notes))


def by_regression(table: Table) -> Table:
    """mice leaves out a column that another one predicts almost exactly, which is where a regression does best."""
    values, skipped = table.values.copy(), incomplete_columns(table)
    for j in np.flatnonzero(skipped).tolist():
        part, gaps = table.select([j, *np.flatnonzero(~skipped).tolist()]), table.gaps[:, j]
        values[gaps, j] = Filler.of([part.rows(~gaps)], Rule.REGRESSION).fill(part.rows(gaps)).values[:, 0]
    return table.with_values(values)

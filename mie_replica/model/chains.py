"""mice as its authors advise: a method for each kind of column, and chains that can be inspected."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mie_replica.data.table import Floats, Integers, Table
from mie_replica.methods.imputers import Imputed, Mice
from mie_replica.methods.imputers.base import RCall

BY_KIND = "by kind"
# The warning that r/mice_by_kind.R gives, and how the note that is made of it starts.
CHAIN_WARNING = re.compile(r"chain ([0-9]+): (.*)")
CHAIN = "chain of "


@dataclass(frozen=True)
class MiceByKind(Mice):
    """The papers' `pmm` would regress on a nominal column's level numbers. Five iterations are mice's own default."""

    method: str = BY_KIND
    iterations: int = 5
    traced: bool = False
    """Whether the notes tell each column's mean fill after each iteration."""

    def _call(self, table: Table, seed: int, stock: bool) -> Imputed:
        if self.method != BY_KIND:
            return super()._call(table, seed, stock)
        function = "mice_by_kind_stock" if stock else "mice_by_kind_tuned"
        # A draw depends on the order of the levels, which would otherwise follow their spelling.
        orders = {
            j: _by_appearance(table.values[:, j], len(column.levels))
            for j, column in enumerate(table.columns)
            if column.levels
        }
        renumbered = _looked_up(table.values, {j: codes.argsort() for j, codes in orders.items()})
        arguments = {"iterations": self.iterations, "traced": self.traced}
        imputed = RCall(function, table.with_values(renumbered), seed, arguments).run()
        imputed = replace(imputed, values=_looked_up(imputed.values, orders))
        return replace(imputed, notes=tuple(_with_column_name(note, table) for note in imputed.notes))


def _by_appearance(cells: Floats, levels: int) -> Integers:
    """All of a column's codes, in the order in which the rows first have them."""
    return np.array(list(dict.fromkeys([*cells[~np.isnan(cells)].astype(int).tolist(), *range(levels)])))


def _looked_up(values: Floats, new_codes: Mapping[int, Integers]) -> Floats:
    values = values.copy()
    for j, codes in new_codes.items():
        observed = ~np.isnan(values[:, j])
        values[observed, j] = codes[values[observed, j].astype(int)]
    return values


def _with_column_name(note: str, table: Table) -> str:
    if not (chain := CHAIN_WARNING.fullmatch(note)):
        return note
    means = [float(mean) for mean in re.findall(r"-?[0-9][^,]*", chain[2])]
    return CHAIN + json.dumps([table.columns[int(chain[1]) - 1].name, means])


def chains_apart(notes: Sequence[str]) -> tuple[dict[str, list[float]], tuple[str, ...]]:
    """Each traced column's means by its name, and the other notes."""
    chains = dict(json.loads(note.removeprefix(CHAIN)) for note in notes if note.startswith(CHAIN))
    return chains, tuple(note for note in notes if not note.startswith(CHAIN))

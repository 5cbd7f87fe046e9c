"""Which column says whose row each is: the one that `--group` names, or an identifier that repeats."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mie_replica.data.columns.identifiers import FEW, named_as_identifier
from mie_replica.data.columns.levels import level_key
from mie_replica.data.reader import Reading, ReadOptions, Sheet
from mie_replica.data.sheet import quoted
from mie_replica.data.table import Floats, Integers, Table
from mie_replica.errors import InputError

NO_GROUP = "none"
PAIRS_TRIED = 300
# How often two rows of a group agree on a value that belongs to the group, and at most how often any two rows do.
AGREEMENT_WITHIN, AGREEMENT_BY_CHANCE = 0.97, 0.7


def names_a_column(group: str | None) -> bool:
    return group is not None and group.lower() != NO_GROUP


def without_group(options: ReadOptions, group: str | None) -> ReadOptions:
    """The options under which the column is no feature."""
    return replace(options, ignore=(*options.ignore, str(group))) if names_a_column(group) else options


def identities(reading: Reading, name: str, sheet: Sheet | None = None) -> list[str]:
    """Each row's value in the column, or "" where it is missing. `sheet` may hold other rows than the reading's."""
    sheet = sheet or reading.sheet
    cells, markers = sheet.columns[sheet.position(name)], reading.schema.fields[reading.sheet.position(name)].markers
    keys = ["" if text in markers else level_key(text) for text in cells.texts]
    return [keys[code] for code in cells.codes]


def numbered(keys: list[str]) -> Floats:
    """In the order of the values, 9 before 10, and NaN for a missing one."""
    numbers = {key: k for k, key in enumerate(sorted(set(keys) - {""}, key=lambda key: (len(key), key)))}
    return np.array([numbers.get(key, np.nan) for key in keys])


def repeating_identifier(reading: Reading) -> str | None:
    """The only column that is named as an identifier, is no feature and has values that repeat."""
    ignored = {field.name for field in reading.schema.fields if field.kind == "ignored"}
    found = [name for name, _ in _repeating(reading) if name in ignored and named_as_identifier(name)]
    return found[0] if len(found) == 1 else None


def grouping_column(reading: Reading, group: str | None) -> str | None:
    """Asks where the data leave it in doubt."""
    if group is not None:
        return reading.sheet.names[reading.sheet.position(group)] if names_a_column(group) else None
    if column := repeating_identifier(reading):
        return column
    # An identifier that is no feature comes first, as the columns that go with it may go with each other too.
    repeating, features = dict(_repeating(reading)), {field.name for field in reading.schema.features}
    candidates = sorted(repeating, key=lambda name: name in features)
    if named := list(filter(named_as_identifier, candidates)):
        raise _question(named[0], f"Values repeat in {quoted(named)[1:-1]}, which may name a person or a place")
    for name in candidates:
        shared = _shared_within(repeating[name], reading.table, name)
        if len(shared) > 1 or reading.schema.target in shared:
            raise _question(name, f"Rows with the same {quoted(name)} also have the same {quoted(shared)[1:-1]}")
    return None


def _question(name: str, evidence: str) -> InputError:
    return InputError(
        f"{evidence}. If such rows belong together, as one patient's visits do, pass --group {quoted(name)}, "
        f"which keeps them in one fold. If not, pass --group {NO_GROUP}."
    )


def _repeating(reading: Reading) -> Iterator[tuple[str, Floats]]:
    for field, cells in zip(reading.schema.fields, reading.sheet.columns, strict=True):
        measured = field.kind not in ("nominal", "ignored") and not (field.kind == "numeric" and field.notation.whole)
        if not measured and field.name != reading.schema.target and 2 < len(cells.texts) < len(cells.codes):
            numbers = numbered(identities(reading, field.name))
            if 2 < np.nanmax(numbers, initial=0) + 1 < np.sum(~np.isnan(numbers)):
                yield field.name, numbers


def _shared_within(groups: Floats, table: Table, name: str) -> list[str]:
    """The columns that are the same within each group, yet no function of its number, as an age band is of age."""
    if np.nanmax(groups) < FEW:
        return []
    order = np.argsort(groups, kind="stable")[: np.sum(~np.isnan(groups))]
    neighbours, same_group = np.column_stack([order[:-1], order[1:]]), np.diff(groups[order]) == 0

    def compared(pairs: Integers) -> tuple[Floats, Floats]:
        """By column, the pairs that agree and the pairs that are observed. Copies of a row are found without help."""
        first, second = table.values[np.random.default_rng(0).permutation(pairs)[:PAIRS_TRIED].T]
        equal, observed = first == second, ~np.isnan(first + second)
        distinct = (observed & ~equal).any(axis=1)
        return equal[distinct].sum(axis=0), observed[distinct].sum(axis=0)

    (agree, pairs), (agree_by_chance, other_pairs) = compared(neighbours[same_group]), compared(neighbours[~same_group])
    shared = (pairs > 2 * FEW) & (agree >= AGREEMENT_WITHIN * pairs)
    shared &= agree_by_chance < AGREEMENT_BY_CHANCE * other_pairs
    firsts = table.values[order[np.append(True, ~same_group)]]
    steps = np.diff(firsts, axis=0)
    rises, falls = np.sum(steps > 0, axis=0), np.sum(steps < 0, axis=0)
    shared &= np.minimum(rises, falls) > (rises + falls) / 4
    return [column.name for column, found in zip(table.columns, shared, strict=True) if found and column.name != name]

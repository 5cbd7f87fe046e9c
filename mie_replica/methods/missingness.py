"""Which cells go missing. Every mask has the table's shape, and spares the class."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from mie_replica.bridges import r
from mie_replica.data.table import Booleans, Column, Floats, Table
from mie_replica.methods.imputers.columns import varies
from mie_replica.methods.r_random import RStream

# The authors drew all four rates in a row from one stream, so a rate's draw depends on its place here.
PUBLISHED_RATES = (0.05, 0.15, 0.3, 0.5)
# A repeat uses one seed for each feature, and one more.
SEEDS_PER_REPEAT = 1_000_000


def published_mask(
    train: Table, feature_share: float, record_rate: float, repeat: int, draw_order: Sequence[int | None] | None = None
) -> Booleans:
    """The 2020 paper's recipe; repeat 1 has the authors' seeds. It is not MCAR: a rare value is likelier to go.

    Where the authors drew over other features than the table's, `draw_order` gives the column of each, or None.
    """
    features = range(len(train.columns) - 1) if draw_order is None else draw_order
    first_seed = (repeat - 1) * SEEDS_PER_REPEAT
    earlier_draws = PUBLISHED_RATES.index(record_rate) * len(train)
    mask = np.zeros(train.values.shape, dtype=bool)
    for feature in RStream(first_seed).sample(len(features), round(feature_share * (len(features) + 1))):
        column = features[feature - 1]
        if column is not None:
            uniforms = RStream(first_seed + feature).runif(earlier_draws + len(train))[earlier_draws:]
            mask[:, column] = _published_draw(train.values[:, column], uniforms, record_rate)
    return mask


def _published_draw(column: Floats, uniforms: Floats, rate: float) -> Booleans:
    """Deal the uniforms out value by value, in order of first appearance. Each value's smallest ones go missing."""
    rows = len(column)
    _, first_rows, value_of_row = np.unique(column, return_index=True, return_inverse=True)
    missing = np.zeros(rows, dtype=bool)
    if len(first_rows) == 1 or len(first_rows) > rows / 2:
        missing[np.argsort(uniforms, kind="stable")[: int(rate * rows)]] = True
        return missing
    group_of_row = first_rows.argsort().argsort()[value_of_row]
    dealt_to = np.argsort(group_of_row, kind="stable")
    groups, sizes = group_of_row[dealt_to], np.bincount(group_of_row)
    # A uniform has 32 bits, so the sum is exact, and one sort orders by group and then by uniform.
    ranked_rows = dealt_to[np.argsort(groups + uniforms, kind="stable")]
    rank_in_group = np.arange(rows) - (sizes.cumsum() - sizes)[groups]
    missing[ranked_rows] = rank_in_group < np.maximum(1, np.rint(sizes * rate))[groups]
    return missing


def mcar_mask(train: Table, feature_share: float, record_rate: float, seed: int) -> Booleans:
    """Missing completely at random: that share of the features each lose that share of their records."""
    random = np.random.default_rng(seed)
    features = len(train.columns) - 1
    mask = np.zeros(train.values.shape, dtype=bool)
    for column in random.choice(features, _count(feature_share, features), replace=False):
        mask[random.choice(len(train), _count(record_rate, len(train)), replace=False), column] = True
    return mask


def amputed_mask(train: Table, feature_share: float, record_rate: float, seed: int, mechanism: str) -> Booleans:
    """MAR or MNAR by mice's `ampute`, in the features that `mcar_mask` takes for this seed.

    A cell is likelier to go the higher the sum of its row's complete features (MAR), or its own value (MNAR).
    A category counts as the number of its level. The class plays no part.
    """
    mask = mcar_mask(train, feature_share, record_rate, seed)
    incomplete = mask.any(axis=0)
    # ampute stops standardising where it meets a constant column.
    complete = np.flatnonzero((varies(train.values) & ~incomplete)[:-1])
    for column in np.flatnonzero(incomplete):
        numbers = Table(train.values[:, [column, *complete]], (Column(""),) * (1 + len(complete)))
        own_seed = int(np.random.default_rng([seed, int(column)]).integers(2**31))
        values, _ = r.impute("ampute_first_column", numbers, own_seed, rate=record_rate, mechanism=mechanism)
        mask[:, column] = np.isnan(values[:, 0])
    return mask


def per_record_mask(table: Table, rate: float, seed: int) -> Booleans:
    """The 2017 study's recipe: every record loses the same number of features, chosen at random."""
    features = len(table.columns) - 1
    mask = np.zeros(table.values.shape, dtype=bool)
    mask[:, : _count(rate, features)] = True
    mask[:, :features] = np.random.default_rng(seed).permuted(mask[:, :features], axis=1)
    return mask


def _count(share: float, total: int) -> int:
    """Rounded half to even, as R does; a share above zero takes at least one."""
    return max(1, round(share * total)) if share > 0 else 0


@cache
def fingerprint(recipe: Callable[..., Booleans]) -> str:
    """A hash of what the recipe does to a fixed table, so that a change to it changes the keys of its results."""
    rows = np.arange(120.0)
    table = Table(
        np.column_stack([rows % distinct for distinct in (1, 2, 3, 7, 40, 59, 61, 120, 2)]), (Column(""),) * 9
    )
    if recipe is per_record_mask:
        masks = [per_record_mask(table, rate, seed=2) for rate in PUBLISHED_RATES]
    else:
        # Beyond its choice of columns, `amputed_mask` is R's work.
        drawn = mcar_mask if recipe is amputed_mask else recipe
        masks = [drawn(table, share, rate, 2) for share in (0.1, 0.5, 0.9) for rate in PUBLISHED_RATES]
    return hashlib.sha256(np.array(masks).tobytes()).hexdigest()

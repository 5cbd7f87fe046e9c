import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mie_replica.data.table import Column, Table
from mie_replica.methods.missingness import PUBLISHED_RATES, amputed_mask, mcar_mask, per_record_mask, published_mask
from mie_replica.methods.r_random import RStream
from mie_replica.toolchain import rscript

quick = settings(max_examples=40, derandomize=True, deadline=None)


def table_of(rows, features, distinct=3):
    values = np.random.default_rng(0).integers(distinct, size=(rows, features + 1)).astype(float)
    return Table(values, tuple(Column(f"x{j}") for j in range(features + 1)))


def test_the_stream_is_that_of_real_r():
    seeds = (0, 1, 617, 4_000_310)
    printed = rscript(
        f"for (seed in c{seeds}) {{ suppressWarnings(set.seed(seed, sample.kind = 'Rounding'));"
        "cat(sample(310, 156), sprintf('%.17g', runif(1500)), fill = 1e5) }"
    )
    for seed, line in zip(seeds, printed.splitlines(), strict=True):
        stream = RStream(seed)
        assert [*stream.sample(310, 156), *stream.runif(1500)] == list(map(float, line.split()))


@quick
@given(st.integers(2, 200), st.integers(1, 300), st.sampled_from(PUBLISHED_RATES), st.integers(1, 5))
def test_a_published_draw_takes_its_share_of_the_column_or_of_each_value(rows, distinct, rate, repeat):
    table = table_of(rows, 1, distinct)
    column, mask = table.values[:, 0], published_mask(table, 0.5, rate, repeat)
    values = np.unique(column)
    assert not mask[:, -1].any()
    if len(values) == 1 or len(values) > rows / 2:
        assert mask.sum() == int(rate * rows)
    else:
        for value in values:
            assert mask[column == value].sum() == max(1, round(rate * (column == value).sum()))


def test_repeats_share_no_draw():
    table = table_of(200, 9, distinct=1)
    draws = [column for repeat in range(1, 6) for column in published_mask(table, 0.5, 0.3, repeat).T if column.any()]
    assert len({column.tobytes() for column in draws}) == 25


def test_a_draw_order_moves_and_drops_columns():
    table = table_of(50, 5, distinct=1)
    plain = published_mask(table, 0.5, 0.3, 1)
    moved = published_mask(table.select([0, 1, 2, 3, 5]), 0.5, 0.3, 1, draw_order=(3, 2, 1, 0, None))
    assert plain[:, 4].any()
    assert (moved[:, :4] == plain[:, 3::-1]).all()


@quick
@given(st.integers(1, 80), st.integers(1, 30), st.floats(0.01, 1), st.floats(0.01, 1), st.integers(0, 2**63))
def test_mcar_has_exact_counts_and_ignores_the_values(rows, features, share, rate, seed):
    mask = mcar_mask(table_of(rows, features), share, rate, seed)
    lost = mask.sum(axis=0)
    assert lost[-1] == 0
    assert lost[lost > 0].tolist() == [max(1, round(rate * rows))] * max(1, round(share * features))
    assert (mask == mcar_mask(table_of(rows, features, distinct=99), share, rate, seed)).all()


@pytest.mark.parametrize(("rate", "count"), [(0, 0), (0.01, 1), (0.2, 4), (0.3, 7), (0.5, 11)])
def test_every_record_loses_the_same_count_and_every_feature_its_share(rate, count):
    mask = per_record_mask(table_of(4000, 22), rate, seed=1)
    assert (mask.sum(axis=1) == count).all()
    assert mask.mean(axis=0) == pytest.approx([count / 22] * 22 + [0], abs=0.03)


@pytest.mark.parametrize("mechanism", ["MAR", "MNAR"])
@pytest.mark.parametrize("rate", [0.15, 0.5])
def test_amputed_gaps_follow_their_cause_and_nothing_else(mechanism, rate):
    features = np.random.default_rng(1).normal(size=(6, 4000)) * [[1], [1], [1], [50], [1], [0]]
    table = table_of(4000, 6, distinct=2)
    table.values[:, :6] = features.T
    mask = amputed_mask(table, 0.34, rate, 3, mechanism)
    incomplete = mask.any(axis=0)
    assert incomplete.tolist() == mcar_mask(table, 0.34, rate, 3).any(axis=0).tolist()
    assert incomplete[:5].sum() == 2
    for column in np.flatnonzero(incomplete):
        causes = np.flatnonzero(~incomplete[:5]) if mechanism == "MAR" else [column]
        pull = {j: np.corrcoef(mask[:, column], table.values[:, j])[0, 1] for j in (0, 1, 2, 3, 4, 6)}
        assert mask[:, column].mean() == pytest.approx(rate, abs=0.03)
        assert all(value > 0.12 if j in causes else abs(value) < 0.06 for j, value in pull.items())
    assert np.array_equal(mask, amputed_mask(table, 0.34, rate, 3, mechanism))

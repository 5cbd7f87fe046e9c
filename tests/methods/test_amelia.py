"""Amelia equals a plain Rscript call, its tuned path equals that, and its ladder of ridges ends in a filled table."""

from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from multiprocessing import get_context

import numpy as np
import pytest
from methods.plain_r import imputed_by_rscript
from methods.tables import awkward_binary_table, awkward_table, masked, table_of

from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Amelia, Imputed, amelia, amelia_em
from mie_replica.methods.missingness import mcar_mask
from mie_replica.studies.mie2020.datasets import DATASETS

FIRST_RIDGE = "ridge prior of 1% of the rows"
STOCK = Attempt(stock=True)


def with_gaps(dataset, rows):
    complete = DATASETS[dataset].load().rows(np.arange(rows))
    return masked(complete, mcar_mask(complete, 0.5, 0.15, seed=1))


def take_early_steps_however_small():
    amelia_em.saves_time = np.any


@pytest.fixture
def steps_taken(monkeypatch):
    """The number of early steps in each chain."""
    counts = []

    def counted(*arrays, **settings):
        theta, steps = amelia_em.early_steps(*arrays, **settings)
        counts.append(steps)
        return theta, steps

    monkeypatch.setattr(amelia, "early_steps", counted)
    return counts


@pytest.fixture(scope="module")
def impute_apart():
    """Amelia may abort its process. Then, as in a run, a new one tries again."""
    pools = []

    def impute(table, seed, aborts=0, stock=False):
        if not pools:
            pools.append(ProcessPoolExecutor(1, get_context("spawn"), take_early_steps_however_small))
        try:
            return pools[0].submit(Amelia(), table, seed, Attempt(stock, aborts)).result()
        except BrokenProcessPool:
            pools.clear()
            return impute(table, seed, aborts + 1, stock)

    yield impute
    for pool in pools:
        pool.shutdown()


@pytest.mark.parametrize(
    ("dataset", "rows", "options", "notes"),
    [("abalone", 400, "noms = which(nominal)", ()), ("breast_cancer", 110, "noms = 31, empri = 2", (FIRST_RIDGE,))],
)
def test_equals_a_plain_rscript_call(dataset, rows, options, notes, tmp_path):
    table = with_gaps(dataset, rows)
    # The input checks draw random numbers of their own.
    call = f"Amelia::amelia(x, m = 1, p2s = 0, incheck = FALSE, {options})$imputations[[1]]"
    expected = imputed_by_rscript(call, table, 7, tmp_path)
    imputed = Amelia()(table, 7, STOCK)
    np.testing.assert_array_equal(imputed.values, expected)
    assert imputed.notes == notes


@pytest.mark.parametrize(("dataset", "rows"), [("breast_cancer", 110), ("breast_cancer", 500), ("statlog", 300)])
def test_the_tuned_path_leaves_amelia_the_last_step_of_the_same_chain(dataset, rows, steps_taken):
    table = with_gaps(dataset, rows)
    tuned, stock = Amelia()(table, 7, Attempt()), Amelia()(table, 7, STOCK)
    assert amelia.same_result(table, tuned, stock)
    assert steps_taken == [stock.em_iterations - 1]
    assert (tuned.call.seed, tuned.call.arguments) == (stock.call.seed, stock.call.arguments)


@pytest.mark.parametrize("generate", [awkward_table, awkward_binary_table])
@pytest.mark.parametrize("seed", range(30))
def test_tuned_equals_stock_on_awkward_tables(impute_apart, generate, seed):
    table = generate(np.random.default_rng(seed))
    assert amelia.same_result(table, impute_apart(table, seed), impute_apart(table, seed, stock=True))


def test_a_table_with_no_complete_column_takes_the_tuned_path(steps_taken):
    random = np.random.default_rng(0)
    table = masked(table_of(random.normal(size=(20, 200))), random.random((200, 20)) < 0.2)
    assert amelia.same_result(table, Amelia()(table, 1, Attempt()), Amelia()(table, 1, STOCK))
    assert steps_taken[0] > 0


def test_a_nearly_singular_chain_is_amelias_from_the_start(steps_taken):
    random = np.random.default_rng(0)
    columns = random.normal(size=(20, 200))
    columns[0] = columns[1] + 3e-4 * columns[0]
    table = masked(table_of(columns), random.random((200, 20)) < 0.2)
    tuned = Amelia()(table, 1, Attempt())
    assert steps_taken == [0]
    np.testing.assert_array_equal(tuned.values, Amelia()(table, 1, STOCK).values)


def test_an_interruption_of_the_early_steps_passes_through_r(monkeypatch):
    def interrupt(gaps):
        raise KeyboardInterrupt

    monkeypatch.setattr(amelia_em, "saves_time", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Amelia()(with_gaps("abalone", 400), 1, Attempt())


def test_the_same_result_allows_for_rounding_in_numbers_alone():
    table = table_of([[0, 100, 200, np.nan], [0, 1, 1, np.nan], [np.nan] * 4], nominal=[1])

    def filled(number, level):
        return Imputed(table.with_gaps_filled([np.nan] * 3 + [number, level, np.nan]).values, em_iterations=9)

    first = filled(50, 1)
    assert amelia.same_result(table, first, filled(50.00009, 1))
    others = [filled(50.00011, 1), filled(np.nan, 1), filled(50, 0)]
    others += [replace(first, notes=(FIRST_RIDGE,)), replace(first, em_iterations=10)]
    assert not any(amelia.same_result(table, first, other) for other in others)


@pytest.mark.parametrize("generate", [awkward_table, awkward_binary_table])
@pytest.mark.parametrize("seed", range(30))
def test_fills_awkward_tables(impute_apart, generate, seed):
    table = generate(np.random.default_rng(seed))
    values = impute_apart(table, seed).values
    np.testing.assert_array_equal(values[~table.gaps], table.values[~table.gaps])
    for filled, given, column in zip(values.T, table.values.T, table.columns, strict=True):
        assert np.isfinite(filled).all() or np.isnan(given).all()
        assert not column.nominal or np.isin(filled, given).all() or np.isnan(given).all()


def test_the_result_is_the_same_whether_a_step_failed_or_aborted(impute_apart):
    first, second, third = np.random.default_rng(0).normal(size=(3, 100))
    collinear = table_of([first, first, np.where(third > 1, np.nan, second)])
    assert amelia.ladder(collinear)[0] == 0
    failed, aborted = impute_apart(collinear, 1), impute_apart(collinear, 1, aborts=1)
    assert failed.notes == aborted.notes == (FIRST_RIDGE,)
    np.testing.assert_array_equal(failed.values, aborted.values)


def test_an_abort_at_every_step_is_a_failure():
    with pytest.raises(MethodError, match="Amelia aborted"):
        Amelia()(with_gaps("abalone", 400), 1, Attempt(aborts=4))


@pytest.mark.parametrize("attempt", [Attempt(), STOCK], ids=["tuned", "stock"])
def test_only_the_strongest_ridge_keeps_a_chain_that_was_cut_off(attempt):
    imputed = Amelia(longest_chain=3)(with_gaps("breast_cancer", 110), 1, attempt)
    assert imputed.notes == ("ridge prior of 10% of the rows", "EM did not converge")
    assert imputed.em_iterations == 3


def test_a_slow_chain_goes_up_the_ladder_until_it_converges():
    table = with_gaps("breast_cancer", 110)
    at_first_ridge = Amelia()(table, 7, Attempt()).em_iterations
    imputed = Amelia(longest_chain=at_first_ridge - 1)(table, 7, Attempt())
    assert imputed.notes == ("ridge prior of 5% of the rows",)


def test_a_row_with_no_value_takes_the_means():
    table = table_of(np.random.default_rng(0).normal(size=(3, 50)))
    table.values[0] = table.values[1, 0] = np.nan
    imputed = Amelia()(table, 1, Attempt())
    np.testing.assert_allclose(imputed.values[0], np.nanmean(table.values, axis=0))
    assert imputed.notes == ("cells filled by mean or mode: 3",)

"""Amelia through the bridge equals a plain Rscript call, and its ladder of ridge priors ends in a filled table."""

from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context

import numpy as np
import pytest
from methods.plain_r import imputed_by_rscript
from methods.tables import awkward_binary_table, awkward_table, masked, table_of

from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Amelia, amelia
from mie_replica.methods.missingness import mcar_mask
from mie_replica.studies.mie2020.datasets import DATASETS

FIRST_RIDGE = "ridge prior of 1% of the rows"


def with_gaps(dataset, rows):
    complete = DATASETS[dataset].load().rows(np.arange(rows))
    return masked(complete, mcar_mask(complete, 0.5, 0.15, seed=1))


@pytest.fixture(scope="module")
def impute_apart():
    """Amelia may abort its process. Then, as in a run, a new one tries again."""
    pools = []

    def impute(table, seed, aborts=0):
        if not pools:
            pools.append(ProcessPoolExecutor(1, get_context("spawn")))
        try:
            return pools[0].submit(Amelia(), table, seed, Attempt(aborts=aborts)).result()
        except BrokenProcessPool:
            pools.clear()
            return impute(table, seed, aborts + 1)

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
    imputed = Amelia()(table, 7, Attempt())
    np.testing.assert_array_equal(imputed.values, expected)
    assert imputed.notes == notes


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


def test_a_chain_that_is_cut_off_gets_a_ridge_and_then_a_note():
    imputed = Amelia(longest_chain=2)(with_gaps("abalone", 400), 1, Attempt())
    assert imputed.notes == (FIRST_RIDGE, "EM did not converge")


def test_a_row_with_no_value_takes_the_means():
    table = table_of(np.random.default_rng(0).normal(size=(3, 50)))
    table.values[0] = table.values[1, 0] = np.nan
    imputed = Amelia()(table, 1, Attempt())
    np.testing.assert_allclose(imputed.values[0], np.nanmean(table.values, axis=0))
    assert imputed.notes == ("cells filled by mean or mode: 3",)

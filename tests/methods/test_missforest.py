"""missForest through the bridge equals a plain Rscript call, and the tuned path equals the stock call."""

import numpy as np
import pytest
from methods.plain_r import imputed_by_rscript
from methods.tables import awkward_binary_table, awkward_table, masked, table_of

from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import MissForest
from mie_replica.methods.missingness import mcar_mask
from mie_replica.studies.mie2020.datasets import DATASETS

NAN = np.nan
both_paths = pytest.mark.parametrize("attempt", [Attempt(), Attempt(stock=True)], ids=["tuned", "stock"])


@pytest.mark.parametrize(
    ("backend", "options"),
    [("randomForest", "backend = 'randomForest', nodesize = c(1, 5)"), ("ranger", "num.threads = 1")],
)
def test_equals_a_plain_rscript_call(backend, options, tmp_path):
    complete = DATASETS["statlog"].load().rows(np.arange(150))
    table = masked(complete, mcar_mask(complete, 0.4, 0.2, seed=1))
    call = f"missForest::missForest(x, ntree = 15, maxiter = 5, {options})$ximp"
    expected = imputed_by_rscript(call, table, 7, tmp_path)
    imputer = MissForest(15, 5, backend)
    for attempt in Attempt(), Attempt(stock=True):
        np.testing.assert_array_equal(imputer(table, 7, attempt).values, expected)
    assert not np.array_equal(imputer(table, 8, Attempt()).values, expected)


@pytest.mark.parametrize("generate", [awkward_table, awkward_binary_table])
@pytest.mark.parametrize("seed", range(40))
def test_tuned_equals_stock_on_awkward_tables(generate, seed):
    random = np.random.default_rng(seed)
    table = generate(random)
    # An even number of trees makes votes tie, and ties draw from the random stream.
    imputer = MissForest(trees=int(random.choice([1, 4, 9])), iterations=int(random.choice([1, 2, 5, 10])))
    tuned, stock = imputer(table, seed, Attempt()), imputer(table, seed, Attempt(stock=True))
    assert tuned.notes == stock.notes
    np.testing.assert_array_equal(tuned.values, stock.values)
    np.testing.assert_array_equal(tuned.values[~table.gaps], table.values[~table.gaps])
    assert np.isfinite(tuned.values[:, ~table.gaps.all(axis=0)]).all()


@both_paths
def test_a_category_without_a_varying_predictor_takes_its_mode(attempt):
    table = table_of([[0, 1, 1, 1, NAN, NAN], [5, 5, 5, 5, 6, 7]], nominal=[0])
    imputed = MissForest(10, 5)(table, 1, attempt)
    assert imputed.values[:, 0].tolist() == [0, 1, 1, 1, 1, 1]
    assert imputed.notes == ("columns with no varying predictor, filled by their mode: 1",)


@both_paths
def test_a_category_with_one_observed_level_takes_it(attempt):
    table = table_of([[2, 2, NAN, 2], [1, 2, 3, 4], [0, 1, 0, NAN]], nominal=[0, 2])
    assert MissForest(10, 5)(table, 1, attempt).values[:, 0].tolist() == [2, 2, 2, 2]


@both_paths
def test_only_ranger_takes_more_than_53_levels(attempt):
    table = table_of([np.arange(120) % 60, [NAN, *range(119)]], nominal=[0])
    with pytest.raises(MethodError, match="more than 53 categories"):
        MissForest(5, 2)(table, 1, attempt)
    assert np.isfinite(MissForest(5, 2, "ranger")(table, 1, attempt).values).all()

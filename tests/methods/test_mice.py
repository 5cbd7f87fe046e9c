"""mice through the bridge equals a plain Rscript call, and the tuned sampler equals the stock call."""

import numpy as np
import pytest
from methods.tables import awkward_binary_table, awkward_table, masked, table_of

from mie_replica import toolchain
from mie_replica.bridges import r
from mie_replica.engine.graph import seed_for
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Mice
from mie_replica.methods.missingness import amputed_mask, mcar_mask, per_record_mask
from mie_replica.studies.mie2020.datasets import DATASETS

TUNED, STOCK = Attempt(), Attempt(stock=True)


def assert_tuned_equals_stock(mice, table, seed):
    tuned, stock = mice(table, seed, TUNED), mice(table, seed, STOCK)
    assert tuned.notes == stock.notes
    np.testing.assert_array_equal(tuned.values, stock.values)
    return tuned.notes


@pytest.fixture(scope="module")
def plain_calls(tmp_path_factory):
    """For each method a table, and what mice makes of it in a process that has seen none of our code."""
    mixed, binary = DATASETS["abalone"].load().rows(np.arange(200)), DATASETS["spect"].load()
    tables = {
        "pmm": masked(mixed, mcar_mask(mixed, 1, 0.3, seed=1)),
        "logreg": masked(binary, per_record_mask(binary, 0.3, seed=1)),
    }
    folder = tmp_path_factory.mktemp("mice")
    for method, table in tables.items():
        np.savetxt(folder / method, [[column.nominal for column in table.columns], *table.values])
    toolchain.rscript(
        """suppressMessages(library(mice))
        for (path in commandArgs(TRUE)) {
          cells <- read.table(path, na.strings = "nan")
          data <- cells[-1, ]
          for (j in which(cells[1, ] == 1)) data[[j]] <- factor(data[[j]])
          set.seed(7)
          filled <- complete(mice(data, m = 1, method = basename(path), maxit = 3, printFlag = FALSE))
          write.table(filled, path, quote = FALSE, row.names = FALSE, col.names = FALSE)
        }""",
        *(str(folder / method) for method in tables),
    )
    return {method: (table, np.loadtxt(folder / method)) for method, table in tables.items()}


@pytest.mark.parametrize("attempt", [TUNED, STOCK], ids=["tuned", "stock"])
@pytest.mark.parametrize("method", ["pmm", "logreg"])
def test_the_bridge_equals_a_plain_rscript_call(plain_calls, method, attempt):
    table, expected = plain_calls[method]
    np.testing.assert_array_equal(Mice(method, 3)(table, 7, attempt).values, expected)
    assert not np.array_equal(Mice(method, 3)(table, 8, attempt).values, expected)


@pytest.fixture
def every_table_counts_as_wide():
    names = r.start().globalenv
    limits = {name: names[name] for name in ("LEAST_PREDICTORS", "LARGEST_CHEAP_DECOMPOSITION")}
    for name in limits:
        names[name] = 0
    yield
    for name, limit in limits.items():
        names[name] = limit


@pytest.mark.usefixtures("every_table_counts_as_wide")
def test_the_paths_for_wide_tables_equal_stock_on_awkward_tables():
    for seed in range(120, 180):
        assert_tuned_equals_stock(Mice("pmm", 3, leave_unfilled=True), awkward_table(np.random.default_rng(seed)), seed)


def test_tuned_pmm_equals_stock_on_awkward_tables():
    mice = Mice("pmm", 3, leave_unfilled=True)
    notes = [assert_tuned_equals_stock(mice, awkward_table(np.random.default_rng(seed)), seed) for seed in range(120)]
    for path_taken in ("as constant", "as collinear", "too few", "dropped", "no predictor", "ridge", "standardised"):
        assert path_taken in str(notes)


def test_tuned_logreg_equals_stock_on_awkward_tables():
    mice = Mice("logreg", 2, leave_unfilled=True)
    for seed in range(60):
        assert_tuned_equals_stock(mice, awkward_binary_table(np.random.default_rng(seed)), seed)


@pytest.mark.parametrize("name", ["post_operative", "ecoli", "spect", "flags", "breast_cancer", "chess"])
def test_tuned_equals_stock_on_real_tables(name):
    table = DATASETS[name].load()
    assert_tuned_equals_stock(Mice("pmm", 3), masked(table, mcar_mask(table, 0.3, 0.5, seed=1)), 1)


@pytest.mark.parametrize("name", ["hill_valley", "urban_land_cover", "lsvt"])
def test_tuned_equals_stock_on_wide_tables(reference_data, name):
    table = DATASETS[name].load(reference_data / "uci").rows(np.arange(120))
    assert_tuned_equals_stock(Mice("pmm", 2), masked(table, mcar_mask(table, 0.01, 0.3, seed=1)), 1)


@pytest.mark.parametrize("seed", range(12))
def test_tuned_equals_stock_with_enough_predictors_to_draw_from_cross_products(seed):
    """Repeated rows and exact fits make donors tie, and scales far apart make mice add a ridge penalty."""
    random = np.random.default_rng(seed)
    cells = random.normal(size=(150, 45)) * [1, 1e3, 1e9][seed % 3] ** random.random(45)
    if seed & 1:
        cells[:30] = cells[30:60]
    if seed & 2:
        cells[:, 0] = (cells[:, 1:3] > 0).sum(axis=1)
        cells[:, 1:3] = cells[:, 1:3] > 0
    table = table_of(cells.T)
    table.values[:, [0, 5, 9]] = np.where(random.random((150, 3)) < 0.2, np.nan, table.values[:, [0, 5, 9]])
    assert_tuned_equals_stock(Mice("pmm", 3), table, seed)


@pytest.mark.parametrize(
    ("weights", "noise"),
    [([[1, 2]], 0), ([[1, 2]], 1e-7), ([[1, 2]], 1e-2), ([[1, 2], [3, -1]], 0)],
    ids=["exact", "all but exact", "near", "two"],
)
def test_tuned_equals_stock_on_a_wide_table_with_dependent_columns(weights, noise):
    random = np.random.default_rng(0)
    columns = random.normal(size=(160, 300))
    columns[: len(weights)] = weights @ columns[10:12] + noise * columns[: len(weights)]
    columns[20:22, :40] = np.nan
    assert "dropped" in str(assert_tuned_equals_stock(Mice("pmm", 2), table_of(columns), 1))


def test_tuned_equals_stock_on_semeion(reference_data):
    table = DATASETS["semeion"].load(reference_data / "uci")
    assert_tuned_equals_stock(Mice("pmm", 2), masked(table, mcar_mask(table, 0.02, 0.3, seed=1)), 1)


def test_the_value_that_pmm_never_donates_is_not_donated():
    random = np.random.default_rng(0)
    table = table_of([random.choice([-99999999, 0, 1e8], 60), random.normal(size=60)])
    table.values[:20, 0] = np.nan
    assert set(Mice("pmm", 2)(table, 1, TUNED).values[:20, 0]) == {0, 1e8}


def test_large_values_are_standardised_and_filled_from_donors():
    random = np.random.default_rng(0)
    table = table_of([random.normal(size=50) * scale for scale in (1, 1, 1e12, 1e200)])
    table.values[:10, 0] = table.values[5:15, 2] = table.values[20:30, 3] = np.nan
    imputed = Mice("pmm", 3, leave_unfilled=True)(table, 1, TUNED)
    assert imputed.notes == ("columns standardised after mice stopped on their large values: 2",)
    np.testing.assert_array_equal(imputed.values[~table.gaps], table.values[~table.gaps])
    for filled, given in zip(imputed.values.T, table.values.T, strict=True):
        assert np.isin(filled, given).all()


@pytest.mark.parametrize("others", [0, 1])
def test_a_collinear_column_is_left_unfilled_only_on_request(others):
    first, *rest = np.random.default_rng(0).normal(size=(1 + others, 30))
    table = table_of([first, np.r_[np.nan, 2 * first[1:]], *rest])
    left = Mice("pmm", 2, leave_unfilled=True)(table, 1, TUNED)
    assert np.isnan(left.values[0, 1])
    assert "collinear" in left.notes[0]
    assert not np.isnan(Mice("pmm", 2)(table, 1, TUNED).values).any()


@pytest.mark.parametrize("gaps", [1, 10])
def test_logreg_gets_past_perfect_separation_and_a_constant_item(gaps):
    a, b = np.random.default_rng(0).random((2, 80)) < 0.5
    table = table_of([a & b, np.ones(80), a, b], nominal=range(4))
    table.values[:gaps, :2] = np.nan
    imputed = Mice("logreg", 5)(table, 1, TUNED)
    assert set(imputed.values.ravel()) == {0, 1}
    assert (imputed.values[:, 1] == 1).all()


def test_a_chain_that_turns_singular_is_started_anew():
    train = DATASETS["spect"].load().rows(np.arange(80))
    table = masked(train, amputed_mask(train, 0.5, 0.5, seed_for("2020", "spect", 12, 1), "MAR"))
    seed = seed_for("2020", "spect", 12, 1, "MICE", 5)
    imputed = Mice("pmm", 20)(table, seed, TUNED)
    assert "chains started anew after a singular matrix: 1" in imputed.notes
    assert np.isfinite(imputed.values).all()

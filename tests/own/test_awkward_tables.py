"""The 30 awkward tables, with every imputer, and under evaluation."""

import json
from datetime import datetime

import numpy as np
import pytest
from commands import refusal
from own_tables import AWKWARD, cross_validated, rows_of

from mie_replica.data.reader import read_table
from mie_replica.model.checks import remarks
from mie_replica.model.imputation import impute, write_copies
from mie_replica.model.training import IMPUTING, imputing

READABLE = sorted(path.stem for path in AWKWARD.glob("*.csv") if path.stem != "infinite_values")
PACKAGES = ("RFI", "MICE", "EMB")
# What one note must say, whichever the imputer; and what one must say where a package imputes.
REPORTED = {
    "constant_column": ("Only one value", "voltage", "version"),
    "one_level_factor": ("Only one value", "site"),
    "empty_column": ("notes (empty)",),
    "identifier_column": ("record_id (an identifier",),
    "duplicate_column_names": ("2 columns are named 'score'",),
    "date_columns": ("Dates, modelled as numbers",),
    "singleton_class": ("fewer than 2 rows", "maybe"),
    "missing_labels": ("no label", "12"),
    "no_missing": ("Nothing is missing",),
    "single_observed_value": ("Only one value", "retest", "remark"),
    "other_predictors_constant": ("Only one value",),
}
BY_A_SIMPLER_RULE = {
    "many_levels": ("Over 50 levels", "district"),
    "one_feature": ("No other column",),
    "other_predictors_constant": ("No other column", "length"),
}


def read(name):
    return read_table(AWKWARD / f"{name}.csv", target="label")


def says(notes, words):
    return any(all(word in note for word in words) for note in notes)


def check_fills(field, observed, fills):
    if field.kind == "nominal" or len(set(observed)) == 1:
        assert set(fills) <= set(observed)
    elif field.kind == "date":
        assert all(datetime.strptime(fill, field.date_format).strftime(field.date_format) == fill for fill in fills)
    else:
        observed, fills = observed.astype(float), fills.astype(float)
        reach = 2 * np.ptp(observed)
        assert ((observed.min() - reach < fills) & (fills < observed.max() + reach)).all()
        assert fills.any() or not fills.size


@pytest.mark.parametrize("imputer", IMPUTING)
@pytest.mark.parametrize("name", READABLE)
def test_every_imputer_completes_the_table_and_changes_nothing_else(name, imputer, workers, tmp_path):
    reading, original = read(name), rows_of(AWKWARD / f"{name}.csv")
    imputed = impute(reading, imputing(imputer, 1), 0, workers)
    [completed] = map(rows_of, write_copies(imputed.sheets(), tmp_path))

    gaps = original == ""
    assert (completed[~gaps] == original[~gaps]).all()
    for j, field in enumerate(reading.schema.fields):
        fills = completed[gaps[:, j], j]
        if field.name in ("label", "notes"):
            assert (fills == "").all()
        elif fills.size:
            check_fills(field, original[1:, j][~gaps[1:, j]], fills)

    notes = [*remarks(reading), *imputed.notes()]
    assert name not in REPORTED or says(notes, REPORTED[name])
    assert name not in BY_A_SIMPLER_RULE or says(notes, BY_A_SIMPLER_RULE[name]) == (imputer in PACKAGES)
    if name in ("tiny_scale", "huge_scale", "big_integers", "one_level_in_complete_rows"):
        assert not any(says(notes, [word]) for word in ("one value", "constant", "Skipped", "mean or mode"))


def test_a_column_that_mice_skips_follows_the_one_that_it_repeats(workers):
    imputed = impute(read("collinear_columns"), imputing("MICE", 1), 0, workers)
    names, [table] = [column.name for column in imputed.features.columns], imputed.tables()
    part, copy = (names.index(name) for name in ("part_a", "part_a_copy"))
    rows = imputed.features.gaps[:, copy]
    assert np.abs(table.values[rows, copy] - table.values[rows, part]).mean() < 0.35 * table.values[:, part].std()
    assert says(imputed.notes(), ("linear regression", "temp_f", "part_a_copy"))


def test_amelia_fills_rare_levels_with_every_seed(workers):
    assert not any(table.gaps.any() for table in impute(read("rare_level"), imputing("EMB", 10), 0, workers).tables())


@pytest.mark.parametrize("name", [name for name in READABLE if name != "one_class"])
def test_evaluation_gives_scores_above_the_majority_class(name, workers, monkeypatch):
    table = read(name).table
    scores = cross_validated(table, workers, folds=2, settings=["m=1"])
    sizes = np.bincount(table.rows(~table.gaps[:, -1]).labels)
    assert len(scores) == 45
    assert (scores.groupby("method")["accuracy"].max() > 100 * sizes.max() / sizes.sum()).all()
    assert np.array(json.loads(scores["by_fold"][0]))[:, 1].sum() == (88 if name == "missing_labels" else len(table))


@pytest.mark.parametrize(
    ("name", "command", "words"),
    [
        ("infinite_values", ["impute", "--imputer", "mice"], ["'ratio'", "Inf", "row "]),
        ("infinite_values", ["evaluate"], ["'ratio'", "Inf", "row "]),
        ("one_class", ["evaluate"], ["'label'", "'yes'"]),
    ],
)
def test_refusals_name_their_cause_and_write_nothing(name, command, words, tmp_path):
    assert says([refusal(*command, AWKWARD / f"{name}.csv", "--target", "label", "--out", tmp_path / "out")], words)
    assert not any(tmp_path.iterdir())

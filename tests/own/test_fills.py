"""`impute` gives right and possible values, and says what they are fit for."""

import io

import numpy as np
import pandas as pd
import pytest
from commands import mie, refusal
from own_tables import ORDINARY, as_file, ordinary, patients

from mie_replica import toolchain
from mie_replica.data.reader import read_table
from mie_replica.model.imputation import impute
from mie_replica.model.training import imputing

SEEDS = range(3)


def filled(path, imputer, workers, seed=0, **options):
    """One completed copy, and the notes on it."""
    imputed = impute(read_table(path), imputing(imputer, 1), seed, workers, **options)
    [sheet] = imputed.sheets()
    return pd.DataFrame(sheet.cells, columns=sheet.header), " ".join(imputed.notes())


def test_mice_fills_categories_rightly_however_they_are_named(workers, tmp_path):
    frame, truth = (pd.read_csv(ORDINARY / f"eight_kinds{part}.csv") for part in ("", "_truth"))
    gaps, kinds, right = frame["kind"].isna(), truth["kind"].unique(), []
    for seed in SEEDS:
        names = dict(zip(kinds, np.random.default_rng(seed).permutation(kinds), strict=True))
        copy, _ = filled(as_file(frame.assign(kind=frame["kind"].map(names)), tmp_path), "MICE", workers)
        right.append((copy["kind"] == truth["kind"].map(names))[gaps].tolist())
    assert np.mean(right[0]) > 0.9
    assert right[0] == right[1] == right[2]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("imputer", ["EMB", "RFI", "SI"])
@pytest.mark.parametrize(("name", "coded"), [("bounded", ["rating", "sex"]), ("integer_codes", ["site", "dose_mg"])])
def test_fills_are_possible_values(name, coded, imputer, seed, workers, tmp_path):
    given = pd.read_csv(path := ordinary(name, seed, tmp_path)).drop(columns="outcome")
    copy, notes = filled(path, imputer, workers, seed)
    copy = copy[given.columns].astype(float)
    assert ((given.min() <= copy) & (copy <= given.max())).all(axis=None)
    assert all(copy[column].isin(given[column]).all() for column in coded)
    assert not any(words in notes for words in ("outside", "filled values break"))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_warning_names_just_the_columns_whose_plain_draws_are_out_of_range(seed, workers):
    given = pd.read_csv(ORDINARY / "bounded.csv").drop(columns="outcome")
    copy, notes = filled(ORDINARY / "bounded.csv", "EMB", workers, seed, plain_draws=True)
    copy = copy[given.columns].astype(float)
    outside = given.columns[((copy < given.min()) | (copy > given.max())).any()]
    assert notes.endswith(f"outside the observed range: {', '.join(outside)}") and "income" in outside


@pytest.mark.parametrize(("seed", "imputer"), list(enumerate(["EMB", "MICE", "RFI", "SI", "HD"])))
def test_each_row_gets_one_indicator(seed, imputer, workers, tmp_path):
    given = pd.read_csv(ordinary("one_hot", seed, tmp_path), dtype=str)
    given.loc[:20, "colour_red"] = given.loc[10:30, "colour_blue"] = None
    copy, _ = filled(as_file(given, tmp_path), imputer, workers)
    assert (copy.filter(like="colour").astype(int).sum(axis=1) == 1).all()
    assert ((copy == given) | given.isna()).all(axis=None)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("name", "patterns"),
    [
        (
            "skip_logic",
            ["pregnant is never observed where sex is 'male'", "cigs_per_day is never observed where smoker"],
        ),
        ("date_order", ["discharged is never less than admitted"]),
    ],
)
def test_fills_that_break_a_pattern_are_named(name, patterns, seed, workers, tmp_path):
    _, notes = filled(ordinary(name, seed, tmp_path), "RFI", workers, seed)
    assert all(pattern in notes for pattern in patterns)
    assert notes.count("filled values break") == len(patterns)


@pytest.mark.parametrize(
    ("imputer", "m", "target", "words"),
    [
        ("EMB", 2, None, "Use these copies for analysis"),
        ("EMB", 2, "outcome", "leave --target out"),
        ("SI", 2, None, "first look"),
    ],
)
def test_a_run_says_what_its_copies_are_fit_for(imputer, m, target, words, workers):
    assert words in impute(read_table(patients(), target=target), imputing(imputer, m), 0, workers).purpose()


def test_mice_pools_the_long_file_to_the_true_coefficient(tmp_path):
    random = np.random.default_rng(0)
    x, arm = random.normal(size=600), random.choice(["<b>", "a, b", 'say "c"'], 600)
    frame = pd.DataFrame({"x": x, "<i>arm": arm, "y": 0.56 * x + 0.5 * random.normal(size=600)}).round(3)
    frame.loc[random.random(600) < 0.3 + 0.3 * (frame["y"] > 0), "x"] = np.nan
    frame.loc[::9, "<i>arm"] = None
    frame.to_csv(table := tmp_path / "trial.csv", index=False, sep=";", decimal=",")
    command = (
        "impute",
        table,
        "--imputer",
        "mice",
        "--jobs",
        1,
        "--set",
        "mice.iterations=4",
        "--out",
        tmp_path / "out",
    )
    assert "Use these copies for analysis" in mie(*command).stdout
    script = f"""
        copies <- mice::as.mids(read.csv("{tmp_path}/out/long.csv", na.strings = "", stringsAsFactors = TRUE))
        stopifnot(copies$m == 5, nlevels(copies$data[[2]]) == 3, !anyNA(mice::complete(copies, 5)))
        write.csv(summary(mice::pool(with(copies, lm(y ~ x)))))
    """
    assert pd.read_csv(io.StringIO(toolchain.rscript(script)))["estimate"][1] == pytest.approx(0.56, abs=0.06)
    page = (tmp_path / "out" / "report.html").read_text()
    assert all(f'id="figure-{name}"' in page for name in ("fills", "chains", "gaps"))
    assert "&lt;i&gt;arm" in page and "<i>" not in page


def test_a_users_own_page_is_not_replaced(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert "report.html would be replaced, but `mie impute` did not write it" in refusal(
        "impute", ORDINARY / "bounded.csv", "--imputer", "si", "--out", tmp_path
    )

"""Estimates from cut-down copies: the rule, what replaces them, and their error on the shipped results."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit, logit

from mie_replica.report.shipped import shipped_results, shipped_sheet
from mie_replica.stats.samples import Scores
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.calibration import covered, trial_errors
from mie_replica.studies.mie2020.comparison import compare, comparison_sheet
from mie_replica.studies.mie2020.estimation import CELL, Estimation, known_at_both_sizes
from mie_replica.studies.mie2020.protocol import STUDY
from mie_replica.studies.mie2020.scaling import estimate

SHIPPED = shipped_results("2020")
KNOWN = pd.DataFrame(
    [
        ("har", 0, "complete", "J48", 60, 90),
        ("har", 0, "complete", "NB", 70, 75),
        ("har", 1, "SI", "J48", 55, 88),
        ("har", 12, "SI", "J48", 50, 80),
    ],
    columns=["dataset", "scenario", "method", "learner", "cut", "full"],
)


def folder_with(query, **columns):
    return replace(SHIPPED, results=SHIPPED.results.query(query).assign(**columns))


def accuracies_of(results, shipped=SHIPPED):
    return comparison_sheet(compare(Analysis2020(results, shipped))).query("table >= 10").infer_objects()


@pytest.mark.parametrize(
    ("cell", "anchor"),
    [
        ((2, "SI", "J48"), (55, 88)),
        ((11, "SI", "J48"), (50, 80)),
        ((2, "RFI", "J48"), (60, 90)),
        ((2, "RFI", "PART"), (60, 90)),
        ((2, "EMB_SE", "NB"), (70, 90)),
    ],
)
def test_an_estimate_is_its_nearest_anchor_plus_half_the_copys_change(cell, anchor):
    cut, full = logit(np.array(anchor) / 100)
    [found] = estimate(pd.DataFrame([("har", *cell, 65)], columns=KNOWN.columns[:-1]), KNOWN)["estimate"]
    assert found == approx(100 * expit(full + (logit(0.65) - cut) / 2))


def test_a_measured_score_always_replaces_its_estimate():
    copies = folder_with("dataset == 'har_cut' and scenario == 7 and method == 'SI' and learner == 'J48'")
    own = copies.results.query("repeat == 2").assign(dataset="har", accuracy=12.5)
    found = Estimation(replace(copies, results=pd.concat([copies.results, own])), SHIPPED)
    rows, shipped = found.rows.set_index("repeat").sort_index(), SHIPPED.results.set_index(CELL)["accuracy"]
    assert list(rows["estimated"]) == [False, False, True, True, True] and set(rows["dataset"]) == {"har"}
    assert list(rows["accuracy"][:2]) == [shipped["har", 7, 1, "SI", "J48"], 12.5] and found.taken_from_shipped == 1


def test_a_failure_stays_a_failure_at_either_size():
    query = (
        "dataset == 'forest_cover_cut' and learner == 'PART' and scenario in (0, 7) and method in ('complete', 'SI')"
    )
    copies = folder_with(query).results
    copies.loc[copies["repeat"] == 3, ["accuracy", "status"]] = np.nan, "it broke"
    failed = Estimation(replace(SHIPPED, results=copies), SHIPPED).rows.query("status != 'ok'")
    assert list(failed["status"]) == ["PART failed: timed out after 3600 s", "it broke"]
    assert failed["accuracy"].isna().all()


def test_changed_settings_give_no_estimate_and_say_so():
    found = Estimation(folder_with("dataset == 'har_cut' and method == 'EMB_SE'", settings="m=10"), SHIPPED)
    assert found.rows.empty and found.warnings[0].startswith("300 scores of cut-down copies gave no estimate")


def test_a_cell_has_the_same_value_and_interval_however_little_else_was_run():
    cell = "scenario == 7 and method == 'EMB_Hom' and learner == 'J48'"
    datasets = [*STUDY.presets["paper"].datasets, "semeion_cut", "urban_land_cover_cut", "lsvt_cut"]
    [alone] = accuracies_of(folder_with(f"{cell} and dataset in {datasets}")).dropna(subset="basis").to_dict("records")
    sheet = shipped_sheet("2020", "comparison.csv")
    [shipped] = sheet.query(f"table == 10 and {cell.replace('7', repr('7'))}").to_dict("records")
    assert (alone["basis"], alone["verdict"]) == ("estimated", shipped["verdict"])
    for column in ("replicated", "interval_low", "interval_high"):
        assert alone[column] == approx(shipped[column])


def test_the_intervals_cover_a_dataset_that_they_have_not_seen():
    errors = trial_errors(known_at_both_sizes([SHIPPED.results]))
    assert errors["dataset"].nunique() == 10
    assert covered(errors).groupby(errors["family"]).mean().between(0.9, 0.99).all()


@pytest.mark.parametrize("method", ["RFI", "MICE_Hom", "EMB_SE"])
def test_a_planted_shift_of_two_points_is_caught(method):
    """The unshifted results stand in for the paper's, so that the test rests on no published number."""
    plain = folder_with("learner == 'J48' or scenario == 0")
    shifted = Analysis2020(plain, SHIPPED)
    shifted.rows.loc[shifted.rows["method"] == method, "accuracy"] += 2
    shifted.scores = Scores(shifted.rows, shifted.estimation.error_model)
    before = accuracies_of(plain).dropna(subset="basis")
    after = comparison_sheet(compare(shifted)).loc[before.index]
    caught = ~before["replicated"].between(after["interval_low"], after["interval_high"])
    assert list(caught) == list(before["method"] == method)

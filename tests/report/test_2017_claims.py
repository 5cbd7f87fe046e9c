"""The 2017 study's statistics, claims and page, on invented results whose answers are known."""

import csv
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mie_replica.report.outputs import write_outputs
from mie_replica.results.sheets import SHEETS, Results
from mie_replica.stats.claims import Outcome
from mie_replica.studies.binary2017.analysis import Analysis2017, significant_sign
from mie_replica.studies.binary2017.claims import check_claims
from mie_replica.studies.binary2017.grid import LEARNERS, METHODS, RATES
from mie_replica.studies.binary2017.page import build

BASE = 80


def as_the_paper_says(learner, method, rate):
    """Points gained over MD."""
    high, falling = rate >= 20, 6 - rate / 9
    return {
        "NB": {"MF": rate / 50 * (rate > 30), "HD": -0.5, "MILR": -rate / 100, "MIEM": -0.1},
        "LR": {"MF": 0, "HD": 2 if high else -1, "MILR": falling, "MIEM": rate / 5},
        "TAN": {"MF": rate / 3, "HD": 2 if high else -1, "MILR": -rate / 100, "MIEM": rate / 2.9},
        "SVM": {"MF": -0.1, "HD": -1, "MILR": 0.5 - rate / 100, "MIEM": 2},
    }[learner].get(method, 0)


def results(gain=as_the_paper_says, tables=14, runs=10, keep=lambda rows: rows):
    rows = []
    for table, run, learner in product(range(tables), range(1, runs + 1), LEARNERS):
        level = BASE + (run - (runs + 1) / 2) / 10
        rows.append((f"t{table}", 0, run, "complete", learner, level + (0.1 if learner == "NB" else 5)))
        for rate, method in product(RATES, METHODS):
            points = 0 if (table, learner) == (0, "SVM") else gain(learner, method, rate)
            rows.append((f"t{table}", rate, run, method, learner, level + points * (1 + (level - BASE) / 10)))
    frame = pd.DataFrame(rows, columns=[*SHEETS["results"][0], "accuracy"]).assign(status="ok", origin="stand-in")
    empty = {name: pd.DataFrame(columns=keys + others) for name, (keys, others, _) in SHEETS.items()}
    return Results(
        {"format": 2, "study": "2017", "protocol": "published", "versions": {}, "seeds": "", "runs": []},
        **empty | {"results": keep(frame)},
    )


def outcomes(found):
    return [claim.outcome for topic in check_claims(Analysis2017(found)) for claim in topic.claims]


def test_significance_is_a_paired_t_test():
    random, seen = np.random.default_rng(0), set()
    for _ in range(100):
        baseline = random.normal(80, 3, size=random.integers(3, 11))
        imputed = baseline + random.normal(random.normal(), 1, size=len(baseline))
        test = stats.ttest_rel(imputed, baseline)
        seen.add(sign := significant_sign(imputed - baseline))
        assert sign == np.sign(test.statistic) * (test.pvalue < 0.05)
    assert seen == {-1, 0, 1}
    assert [significant_sign(np.full(3, gain)) for gain in (0.0, 1e-14, 0.4)] == [0, 0, 1]


def test_error_reduction_weighs_tables_equally_whatever_their_runs():
    rows = [("a", 1, 80, 90), ("a", 2, 80, 90), ("b", 1, 60, 56), ("b", 2, 10, np.nan)]
    frame = pd.DataFrame(rows, columns=["dataset", "repeat", "MD", "MF"]).melt(["dataset", "repeat"], None, "method")
    frame = frame.rename(columns={"value": "accuracy"}).assign(scenario=5, learner="NB", origin="stand-in")
    gains = Analysis2017(results(tables=1, runs=1, keep=lambda _: frame)).gains(["NB"], ["MF"])
    assert gains.reduction()["MF"] == pytest.approx(100 * (73 - 70) / 30)
    assert gains.points()["MF"].to_dict() == {"a": 10, "b": -4}


def test_results_like_the_papers_support_every_claim():
    assert outcomes(results()) == [Outcome.SUPPORTED] * 10


@pytest.mark.parametrize("gain", [lambda *cell: -as_the_paper_says(*cell), lambda *_: 0])
def test_the_opposite_results_support_none_and_neither_does_no_effect(gain):
    assert set(outcomes(results(gain))) == {Outcome.CONTRADICTED, Outcome.PARTLY_CONTRADICTED}


def test_one_run_decides_nothing():
    assert outcomes(results(tables=3, runs=1)) == [Outcome.UNDECIDED] * 10


def test_a_lead_within_the_noise_is_too_close_to_call():
    def noisy(rows):
        return rows.assign(accuracy=rows.accuracy + np.random.default_rng(0).normal(size=len(rows)))

    def close(learner, method, rate):
        return 3 if (learner, method) == ("LR", "MIEM") else 0.01 * (method == "MIEM")

    report = build(results(close, tables=4, runs=3, keep=noisy))
    assert [found.outcome for found in report.claims[0].findings[:3]] == ["supported", *["too close to call"] * 2]
    assert "it is supported for LR; too close to call for TAN" in report.answer[0]


def test_two_tables_decide_nothing():
    assert outcomes(results(tables=2)) == [Outcome.UNDECIDED] * 10


def test_the_page_has_the_papers_outputs_and_names_what_is_missing(tmp_path):
    def ragged(rows):
        failed = (rows.dataset == "t3") & (rows.method == "MIEM") & (rows.scenario == 50)
        rows.loc[failed, ["accuracy", "status"]] = np.nan, "Amelia failed: singular"
        return rows[(rows.dataset != "t2") | (rows.repeat == 1)]

    page = write_outputs(build(results(tables=4, runs=3, keep=ragged)), tmp_path).read_text()
    assert {path.stem for path in tmp_path.glob("figures/*.svg")} == {"figure-3", "figure-4", "figure-5"}
    for said in ("were not available to us", "Left out as incomplete: t3 (stand-in)", "Amelia failed: singular"):
        assert said in page
    three, four, five, six = (
        list(csv.reader((tmp_path / f"tables/table-{number}.csv").read_text().splitlines())) for number in range(3, 7)
    )
    assert ["SVM", "MIEM", *["75.0"] * 5, "66.7"] in three
    assert ["t1 (stand-in)", "SVM", "-0.10*", "-1.00*", "+0.24*", "+2.00*"] in four
    assert ["t2 (stand-in)", "SVM", "-0.10", "-0.99", "+0.24", "+1.98"] in four
    assert five[8][:3] == ["t1 (stand-in)", "SVM", "better: MILR, MIEM; worse: MF, HD"]
    assert five[-1][:3] == ["t2 (stand-in)", "all", "fewer than 3 runs"]
    assert six[1] == ["t0 (stand-in)", *["NB, SVM"] * 4, "SVM", "SVM"]
    assert six[4][-1] == "SVM?"


@pytest.mark.parametrize("query", ["scenario == 0", "method == 'MF'", "method == 'MD'", "scenario < 0"])
def test_a_partial_run_still_has_a_page(query, tmp_path):
    report = build(results(tables=3, runs=1, keep=lambda rows: rows.query(query)))
    assert {claim.outcome for claim in report.claims} == {Outcome.UNDECIDED}
    assert write_outputs(report, tmp_path).exists()

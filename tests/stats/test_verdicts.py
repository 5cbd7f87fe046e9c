import numpy as np
import pytest
from pytest import approx
from scipy import stats
from verdict_simulation import acceptance, sample

from mie_replica.stats.claims import Asserts, Basis, Observation, Outcome, check
from mie_replica.stats.intervals import friedman_interval, mean_intervals
from mie_replica.stats.ranks import UndefinedError, friedman
from mie_replica.stats.verdicts import OurValue, Tally, judge


@pytest.mark.parametrize(
    ("printed", "ours", "verdict"),
    [
        ("82.13", OurValue(82.1429, repeatable=True), "exact"),
        ("82.13", OurValue(82.146, repeatable=True), "differs"),
        ("91.4", OurValue(91.5, repeatable=True), "exact"),
        ("91.40", OurValue(91.5, repeatable=True), "differs"),
        ("75.32", OurValue(75.32, (75, 76)), "consistent"),
        ("75.32", OurValue(75.6, (75.33, 76), repeatable=True), "differs"),
        ("0.00", OurValue(0.003, (0.001, 0.01)), "consistent"),
        ("0.01", OurValue(1e-9, (1e-10, 1e-8)), "differs"),
        ("6.33E-07", OurValue(1e-9, (1e-10, 1e-8)), "differs"),
        ("75.32", OurValue(75.32, repeatable=True, obstacles=("other work",)), "not comparable"),
        ("75.32", OurValue(obstacles=("failed",)), "not run"),
    ],
)
def test_verdicts(printed, ours, verdict):
    assert judge(printed, ours).verdict == verdict


def test_chance_is_reckoned_over_intervals_alone():
    ours = [OurValue(1, (0, 2))] * 39 + [OurValue(9, (8, 10)), OurValue(9, repeatable=True), OurValue()]
    counted = Tally([judge("1.0", estimate) for estimate in ours])
    assert (counted.intervals, counted.outside, counted.by_chance, counted.counts["differs"]) == (40, 1, approx(2), 2)


@pytest.mark.parametrize("repeats", [3, 5])
def test_one_tables_interval_is_students_prediction_interval(repeats):
    values = np.random.default_rng(0).normal(size=repeats)
    expected = stats.t.interval(0.95, repeats - 1, values.mean(), values.std(ddof=1) * np.sqrt(1 / repeats + 1 / 5))
    assert mean_intervals(sample(values[None, :, None]), 5) == [approx(expected)]


def test_without_spread_the_interval_closes_on_our_value():
    scores = np.random.default_rng(0).integers(0, 4, (20, 7)).astype(float)
    steady = sample(np.repeat(scores[:, None], 5, axis=1))
    assert friedman_interval(steady, 5) == approx((friedman(scores).p,) * 2)


def test_the_rule_accepts_an_honest_rerun_about_as_often_as_it_says():
    assert acceptance(200) == approx(dict.fromkeys(["accuracy", "rank", "p", "RF"], 0.95), abs=0.045)


def test_the_rule_rejects_a_planted_shift():
    accepted = acceptance(40, shift=2)
    assert accepted["accuracy"] == accepted["rank"] == 0
    assert max(accepted["p"], accepted["RF"]) < 0.7


def outcome(*observations):
    return check("1", "It is so", map(str, range(len(observations))), lambda at: observations[int(at)]).outcome


def seen(holds, tables=20, asserts=Asserts.ORDER):
    return Observation(holds, "", Basis(tuple(map(str, range(tables))), ("fewer",) * (tables < 20), 20), asserts)


@pytest.mark.parametrize(
    ("holds", "tables", "asserts", "expected"),
    [
        (True, 10, Asserts.ORDER, "supported"),
        (False, 10, Asserts.ORDER, "not supported"),
        (True, 4, Asserts.ORDER, "undecided"),
        (True, 10, Asserts.DIFFERENCE, "supported"),
        (False, 10, Asserts.DIFFERENCE, "undecided"),
        (False, 20, Asserts.DIFFERENCE, "not supported"),
        (True, 10, Asserts.NO_DIFFERENCE, "undecided"),
        (True, 20, Asserts.NO_DIFFERENCE, "supported"),
        (False, 10, Asserts.NO_DIFFERENCE, "not supported"),
    ],
)
def test_a_smaller_run_concludes_nothing_from_silence(holds, tables, asserts, expected):
    assert outcome(seen(holds, tables, asserts)) == expected


def test_a_claim_needs_all_its_parts():
    assert outcome(seen(True), seen(True, 2)) is Outcome.UNDECIDED
    assert outcome(seen(False), seen(True, 2), seen(True)) is Outcome.CONTRADICTED


def test_an_undefined_statistic_leaves_a_claim_undecided_with_its_reason():
    def observe(_):
        raise UndefinedError("all tie")

    [finding] = check("1", "It is so", ["NB"], observe).findings
    assert (finding.outcome, finding.evidence) == (Outcome.UNDECIDED, "Not tested: all tie.")

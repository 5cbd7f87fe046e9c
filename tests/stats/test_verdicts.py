from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from verdict_simulation import acceptance, sample

from mie_replica.stats.claims import Asserts, Observation, Outcome, Support, check
from mie_replica.stats.correlation import correlated_normals, correlations
from mie_replica.stats.intervals import friedman_interval, mean_intervals
from mie_replica.stats.ranks import UndefinedError, friedman
from mie_replica.stats.samples import Errors, Sample
from mie_replica.stats.verdicts import OurValue, judge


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


@pytest.mark.parametrize("repeats", [3, 5])
def test_one_datasets_interval_is_students_prediction_interval(repeats):
    values = np.random.default_rng(0).normal(size=repeats)
    expected = stats.t.interval(0.95, repeats - 1, values.mean(), values.std(ddof=1) * np.sqrt(1 / repeats + 1 / 5))
    assert mean_intervals(sample(values[None, :, None]), 5) == [approx(expected)]


@pytest.mark.parametrize("repeats", [3, 5])
def test_one_datasets_redraws_follow_students_interval(repeats):
    values = np.random.default_rng(0).normal(size=repeats)
    low, high = stats.t.interval(0.95, repeats - 1, values.mean(), stats.sem(values))
    redrawn = sample(values[None, :, None]).redrawn[1:]
    assert np.mean((low < redrawn) & (redrawn < high)) == approx(0.95, abs=0.025)


def test_a_single_repeat_is_as_noisy_as_the_noisiest_datasets():
    calm, noisy = np.random.default_rng(0).normal(size=(2, 5, 1)) * [[[0.1]], [[3]]]
    redrawn = Sample({"calm": calm, "noisy": noisy, "once": np.zeros((1, 1))}).redrawn[1:, :, 0]
    spreads = stats.iqr(redrawn, axis=0)
    assert spreads[2] == approx(np.sqrt(5) * spreads[1], rel=0.25) and spreads[0] < spreads[1] / 10
    assert len(Sample({"once": np.zeros((1, 1))}).redrawn) == 1


@pytest.mark.parametrize(("correlation", "expected"), [(0, 2 * np.sqrt(5) / 20), (1, 2 * 5 / 20)])
def test_the_estimates_error_enters_a_mean_with_its_correlation(correlation, expected):
    draws = np.zeros((4000, 20, 1))
    draws[:, :5, 0] = 2 * correlated_normals([np.where(np.eye(5), 1.0, correlation)], len(draws))
    steady = replace(sample(np.full((20, 5, 1), 70.0)), errors=Errors(draws, freedom=6))
    [(low, high)] = mean_intervals(steady, 5)
    assert (high - low) / 2 == approx(stats.t.ppf(0.975, 6) * expected, rel=0.05)


def test_correlations_are_recovered_from_a_grid_with_holes():
    first, second = np.array([[1, 0.6], [0.6, 1]]), np.array([[1, -0.3, 0], [-0.3, 1, 0.5], [0, 0.5, 1]])
    errors = correlated_normals([first, second], 5000)
    errors[np.random.default_rng(1).random(errors.shape) < 0.3] = np.nan
    assert correlations(errors, 1) == approx(first, abs=0.04) and correlations(errors, 2) == approx(second, abs=0.04)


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


def seen(holds, datasets=20, asserts=Asserts.ORDER):
    return Observation(holds, "", Support(tuple(map(str, range(datasets))), ("fewer",) * (datasets < 20), 20), asserts)


@pytest.mark.parametrize(
    ("holds", "datasets", "asserts", "expected"),
    [
        (True, 10, Asserts.ORDER, "supported"),
        (False, 10, Asserts.ORDER, "contradicted"),
        (True, 4, Asserts.ORDER, "undecided"),
        (True, 10, Asserts.DIFFERENCE, "supported"),
        (False, 10, Asserts.DIFFERENCE, "undecided"),
        (False, 20, Asserts.DIFFERENCE, "contradicted"),
        (True, 10, Asserts.NO_DIFFERENCE, "undecided"),
        (True, 20, Asserts.NO_DIFFERENCE, "supported"),
        (False, 10, Asserts.NO_DIFFERENCE, "contradicted"),
    ],
)
def test_a_smaller_run_concludes_nothing_from_silence(holds, datasets, asserts, expected):
    assert outcome(seen(holds, datasets, asserts)) == expected


def test_a_claim_needs_all_its_parts():
    assert outcome(seen(True), seen(True, 2)) is Outcome.PARTLY_SUPPORTED
    assert outcome(seen(False), seen(True, 2)) is Outcome.CONTRADICTED
    assert outcome(seen(False), seen(True, 2), seen(True)) is Outcome.PARTLY_CONTRADICTED


@pytest.mark.parametrize(
    ("ours", "agreeing", "expected"),
    [
        (True, 39, "supported"),
        (True, 38, "too close to call"),
        (False, 38, "too close to call"),
        (False, 39, "contradicted"),
        (True, 0, "too close to call"),
    ],
)
def test_an_outcome_needs_nearly_all_redraws(ours, agreeing, expected):
    assert outcome(seen(np.array([ours] * (1 + agreeing) + [not ours] * (40 - agreeing)))) == expected


def test_without_a_redraw_nothing_is_decided():
    assert outcome(seen(np.array([False]))) is Outcome.UNDECIDED


def test_an_undefined_statistic_leaves_a_claim_undecided_with_its_reason():
    def observe(_):
        raise UndefinedError("all tie")

    [finding] = check("1", "It is so", ["NB"], observe).findings
    assert (finding.outcome, finding.evidence) == (Outcome.UNDECIDED, "Not tested: all tie.")

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mie_replica.stats.folds import FoldCounts, holm, p_of_gain
from mie_replica.stats.gains import ACCURACY, compare

ROWS = np.full((1, 5, 2), [600.0, 200.0])


def score(shares, balanced=False):
    return FoldCounts(ROWS * np.reshape(shares, (1, 5, -1)), ROWS, balanced)


def test_the_interval_is_nadeau_and_bengios():
    shares = np.array([0.70, 0.82, 0.75, 0.78, 0.66])
    expected = stats.t.interval(0.95, 4, shares.mean(), shares.std(ddof=1) * np.sqrt(1 / 5 + 1 / 4))
    assert score(shares).interval() == pytest.approx(expected)


@pytest.mark.parametrize("share", [0.8, 1.0])
def test_folds_that_agree_get_wilsons_interval(share):
    expected = stats.binomtest(round(4000 * share), 4000).proportion_ci(method="wilson")
    assert score([share] * 5).interval() == pytest.approx(expected)


def test_balanced_accuracy_and_the_majority_class():
    recalls = [[0.9, 0.5]] * 5
    assert (score(recalls).value, score(recalls, balanced=True).value) == pytest.approx((0.8, 0.7))
    assert (score(recalls).majority().value, score(recalls, True).majority().value) == pytest.approx((0.75, 0.5))


def test_one_more_row_in_every_fold_is_no_certain_gain():
    assert p_of_gain(score([0.8 + 1 / 800] * 5), score([0.8] * 5)) > 0.04


def test_holms_adjustment():
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def simulated(random, chances):
    def by_fold(chance):
        return json.dumps([[random.binomial(100, chance, 2).tolist(), [100, 100]] for _ in range(5)])

    rows = [(0, 1, method, learner, by_fold(chance)) for (method, learner), chance in chances.items()]
    results = pd.DataFrame(rows, columns=["scenario", "repeat", "method", "learner", "by_fold"])
    return compare(results, ACCURACY, {"stack on MI": "stack"}).set_index(["method", "learner"])


def test_equal_methods_are_seldom_found_to_differ():
    random = np.random.default_rng(0)
    chances = {(method, learner): 0.8 for method in ("SI", *"abcdef") for learner in "vwxyz"}
    assert sum(simulated(random, chances)["p_same_learner"].min() < 0.05 for _ in range(40)) <= 2


def test_beating_a_weak_learner_is_not_beating_the_best():
    chances = {("SI", "weak"): 0.55, ("SI", "strong"): 0.9, ("stack", "weak"): 0.9}
    stack = simulated(np.random.default_rng(0), chances).loc["stack", "weak"]
    assert stack["p_same_learner"] < 0.05 < stack["p_every_learner"]


@pytest.mark.parametrize(("control", "credited"), [(0.9, False), (0.7, True), (0.4, True)])
def test_imputation_is_credited_only_with_what_it_adds_to_the_control(control, credited):
    chances = {("SI", "NB"): 0.7, ("stack", "NB"): control, ("stack on MI", "NB"): 0.9}
    stack = simulated(np.random.default_rng(0), chances).loc["stack on MI", "NB"]
    assert (stack["control"], stack["p_same_learner"] < 0.05) == ("stack", credited)


def test_beating_only_a_control_that_does_harm_is_no_gain():
    chances = {("SI", "NB"): 0.9, ("stack", "NB"): 0.6, ("stack on MI", "NB"): 0.9}
    assert simulated(np.random.default_rng(0), chances).loc["stack on MI", "NB"]["p_same_learner"] > 0.05


def test_the_parts_of_a_test_set_get_students_interval():
    shares = np.array([0.70, 0.82, 0.75, 0.78, 0.66])
    parts = FoldCounts(ROWS * shares.reshape(1, 5, 1), ROWS, cross_validated=False)
    assert parts.interval() == pytest.approx(stats.t.interval(0.95, 4, shares.mean(), stats.sem(shares)))

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from mie_replica.stats.ranks import UndefinedError, friedman, friedman_p, mean_ranks, nemenyi
from mie_replica.stats.wilcoxon import finner, scmamp_wilcoxon, textbook_wilcoxon

DEMSAR, HERRERA, GARCIA = "demsar-2006-table6", "garcia-herrera-2008", "garcia-2010"


@pytest.fixture
def read(reference_data):
    return lambda name: pd.read_csv(reference_data / "statistics" / f"{name}.csv", index_col=0)


@pytest.mark.parametrize(
    ("name", "ranks", "plain", "corrected", "f", "f_p", "critical"),
    [
        (DEMSAR, [3.142857, 2, 2.928571, 1.928571], 9.857143, 10.952381, 3.986667, 0.014352, 1.253559),
        (HERRERA, [2.1, 3.25, 2.2, 4.333333, 3.116667], 39.647, 39.912752, 14.309, 1.593e-09, 1.113609),
        (GARCIA, [1.7708, 2.4792, 2.4792, 3.2708], 16.225, 16.361345, 6.691, 4.970003e-04, 0.957422),
    ],
)
def test_rank_tests_give_the_reference_values(read, name, ranks, plain, corrected, f, f_p, critical):
    scores = read(name).to_numpy()
    test = friedman(scores)
    assert mean_ranks(scores) == approx(ranks, abs=5e-5)
    assert (test.plain_chi_square, test.iman_davenport) == approx((plain, f), abs=5e-4)
    assert test.chi_square == approx(corrected, abs=1e-6)
    assert test.iman_davenport_p == approx(f_p, rel=5e-4)
    assert nemenyi(scores).critical_difference == approx(critical, abs=1e-6)


def test_demsars_own_figures_follow_once_his_hidden_order_is_restored(read):
    scores = read(DEMSAR)
    scores.loc["voting", "C4.5+cf"] = 0.9751
    test = friedman(scores.to_numpy())
    assert (test.plain_chi_square, test.iman_davenport) == approx((9.278571, 3.686313))
    assert nemenyi(scores.to_numpy(), alpha=0.1).critical_difference == approx(1.118060)
    pair = scmamp_wilcoxon(scores[["C4.5+m", "C4.5"]].to_numpy())
    assert (pair.statistic, pair.p, pair.better) == (12, approx(0.005504, abs=1e-6), True)


@pytest.mark.parametrize(
    ("name", "statistics", "p"),
    [
        (HERRERA, [96.5, 203, 21, 47.5], [0.00257663, 0.2720031, 6.800554e-06, 7.086121e-05]),
        (GARCIA, [64, 55.5, 18.5], [0.007002349, 0.003466974, 8.59322e-05]),
    ],
)
def test_scmamps_wilcoxon_gives_the_reference_values(read, name, statistics, p):
    scores = read(name).to_numpy()
    tests = [scmamp_wilcoxon(scores[:, [other, 0]]) for other in range(1, scores.shape[1])]
    assert [test.statistic for test in tests] == statistics
    assert [test.p for test in tests] == approx(p, rel=1e-5)


@pytest.mark.parametrize(
    ("raw", "adjusted"),
    [
        ([0.004848763, 0.8064959, 4.486991e-08, 0.012763008], [0.009674015, 0.8064959, 1.794796e-07, 0.01698104]),
        ([0.08958006, 0.10904686, 0.07133929, 0.7090122], [0.2562478, 0.2562478, 0.2562478, 0.7090122]),
        ([0.007002349, 0.003466974, 8.59322e-05], [0.007002349, 0.005195951, 0.0002577744]),
    ],
)
def test_finner_gives_the_reference_values(raw, adjusted):
    assert finner(np.array(raw)) == approx(adjusted, rel=1e-6)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_finner_keeps_the_order_and_lies_between_raw_and_bonferroni(raw):
    adjusted = list(finner(np.sort(raw)))
    assert adjusted == sorted(adjusted)
    assert all(p - 1e-12 <= q <= min(1, p * len(raw)) + 1e-12 for p, q in zip(sorted(raw), adjusted, strict=True))


def test_textbook_wilcoxon_has_two_tails_and_drops_zeros():
    pairs = np.column_stack([[0, 0, 1, 2, 3, 4, 5, 6], np.zeros(8)])
    test = textbook_wilcoxon(pairs)
    assert (test.p, test.better) == (approx(2 / 2**6), True)
    assert not textbook_wilcoxon(pairs[:, ::-1]).better


def test_identical_samples_show_no_difference():
    assert scmamp_wilcoxon(np.ones((9, 2))).p == 0.5
    assert textbook_wilcoxon(np.ones((9, 2))).p == 1


def test_nemenyi_separates_exactly_the_pairs_beyond_the_critical_difference():
    scores = np.random.default_rng(0).normal(size=(15, 5)) + np.arange(5) / 2
    test, ranks = nemenyi(scores), mean_ranks(scores)
    apart = np.abs(ranks[:, None] - ranks) > test.critical_difference
    assert apart.any() and ((test.p < 0.05) == apart).all()


def test_the_noise_of_summation_breaks_no_tie():
    assert list(mean_ranks(np.array([[0.1 + 0.2, 0.3]]))) == [1.5, 1.5]


def test_full_agreement_has_a_p_value():
    assert friedman(np.tile([1.0, 2, 3], (7, 1))).iman_davenport_p == 0


@pytest.mark.parametrize(
    ("scores", "reason"),
    [([[1, 2, 3]], "2 or more datasets"), ([[1, 2]] * 3, "3 or more methods"), ([[1, 1, 1]] * 3, "tie"),
     ([[1, 2, np.nan]] * 3, "a score for every method")],
)  # fmt: skip
def test_an_undefined_test_gives_its_reason(scores, reason):
    with pytest.raises(UndefinedError, match=reason):
        friedman(np.array(scores, dtype=float))


def test_many_tests_at_once_equal_each_alone_and_scipys():
    many = np.random.default_rng(0).integers(0, 6, (30, 12, 4)).astype(float)
    assert friedman_p(many) == approx([stats.friedmanchisquare(*scores.T).pvalue for scores in many])
    p = scmamp_wilcoxon(many[..., :2]).p
    assert p == approx([scmamp_wilcoxon(scores[:, :2]).p for scores in many])
    assert finner(p.reshape(10, 3))[:, 1] == approx(finner(p[1::3]))

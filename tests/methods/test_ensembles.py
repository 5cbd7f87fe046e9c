from collections import Counter

import numpy as np
import pytest

from mie_replica.data.table import Column, Table
from mie_replica.methods.combiners import UNCLASSIFIED, level_one, likeliest, majority_vote, mean_probability
from mie_replica.methods.dissimilarity import gower

CLASS = Column("class", ("a", "b", "c"))


def sure_of(labels):
    """The probabilities of a model that is certain of these labels."""
    return (np.array(labels)[:, None] == np.arange(4)).astype(float)


def test_a_vote_goes_to_the_commonest_label_and_a_tie_to_the_first_class():
    ballots = np.random.default_rng(0).integers(4, size=(5, 300))
    for row, winner in zip(ballots.T, likeliest(majority_vote(list(map(sure_of, ballots)))), strict=True):
        counts = Counter(row)
        assert winner == min(label for label in counts if counts[label] == max(counts.values()))


def test_a_model_that_gives_no_label_has_no_vote():
    ballots = [sure_of([UNCLASSIFIED, UNCLASSIFIED])] * 2 + [sure_of([2, UNCLASSIFIED])]
    assert likeliest(majority_vote(ballots)).tolist() == [2, UNCLASSIFIED]


def test_one_sure_model_outweighs_two_unsure_ones_in_the_mean():
    assert likeliest(mean_probability([np.array([[0.6, 0.4]])] * 2 + [np.array([[0.0, 1.0]])])).tolist() == [1]


def test_level_one_holds_labels_and_class_but_no_feature():
    rows = Table(np.array([[7.5, 0], [8.5, 2]]), (Column("x"), CLASS))
    table = level_one([sure_of([1, UNCLASSIFIED]), sure_of([0, 2])], rows)
    np.testing.assert_array_equal(table.values, [[1, 0, 0], [np.nan, 2, 2]])
    assert {column.levels for column in table.columns} == {CLASS.levels}


def test_gower_on_a_worked_example():
    truth = Table(np.array([[0.0, 0, 0], [2, 1, 1], [4, 2, 2], [6, 0, 0]]), (Column("x"), CLASS, CLASS))
    imputed = truth.with_values(np.array([[3.0, 0, 0], [2, 1, 1], [4, 0, 2], [np.nan, 1, 0]]))
    # x has a mean absolute deviation of 2. The last row is compared on one feature.
    assert gower(truth, imputed) == pytest.approx((1.5 / 2 + 0 + 1 / 2 + 1 / 1) / 4)


def test_gower_ignores_the_unit_of_a_column():
    random = np.random.default_rng(1)
    truth, imputed = (Table(random.normal(size=(30, 3)), (Column("x"), Column("y"), CLASS)) for _ in range(2))
    rescaled = (table.with_values(table.values * [1e6, 1e-3, 1] + 5) for table in (truth, imputed))
    assert gower(*rescaled) == pytest.approx(gower(truth, imputed))
    assert gower(truth, truth) == 0

"""Recoding, the filling of new rows, and the pooling of probabilities."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from mie_replica.data.table import Column, Table
from mie_replica.methods.combiners import majority_vote, pooled
from mie_replica.model.filling import Filler, Rule
from mie_replica.model.recoding import Coding


@pytest.mark.parametrize("scale", [1e-200, 1e-9, 1, 1e22, 1e200])
def test_recoded_numbers_are_standard_and_come_back_exactly(scale):
    cells = scale * np.random.default_rng(0).lognormal(size=50)
    coding = Coding.of(cells, Column("x"))
    recoded = coding.apply(cells)
    assert (np.quantile(recoded, 0.5, method="lower"), recoded.std()) == pytest.approx((0, 1))
    assert (coding.undo(recoded, cells) == cells).all()


def test_new_rows_get_a_ridge_regression_on_whatever_they_have():
    random = np.random.default_rng(0)
    train = random.normal(size=(40, 4)) @ random.normal(size=(4, 4))
    new = np.where(random.random((30, 4)) < 0.4, np.nan, train[:30] + 1)
    columns = tuple(map(Column, "abcd"))
    filled = Filler.of([Table(train, columns)], Rule.REGRESSION).fill(Table(new, columns)).values
    for row, gaps, result in zip(new, np.isnan(new), filled, strict=True):
        assert (result[~gaps] == row[~gaps]).all()
        if gaps.any() and not gaps.all():
            reference = Ridge(alpha=40 * (4 / 40) ** 2).fit(train[:, ~gaps], train[:, gaps]).predict([row[~gaps]])
            assert result[gaps] == pytest.approx(reference.ravel())


def test_a_level_is_filled_from_the_numbers_beside_it():
    train = Table(
        np.array([[-1, 0], [-1.2, 0], [-0.9, 0], [1, 1], [1.1, 1]] * 9), (Column("x"), Column("c", ("0", "1")))
    )
    new = train.with_values(np.array([[-1, np.nan], [1, np.nan]]))
    assert Filler.of([train], Rule.REGRESSION).fill(new).values[:, 1].tolist() == [0, 1]
    assert Filler.of([train], Rule.TYPICAL).fill(new).values[:, 1].tolist() == [0, 0]
    assert Filler.of([train], Rule.LEAVE).fill(new).gaps[:, 1].all()


def test_the_likeliest_class_is_the_majority_vote():
    members = np.random.default_rng(0).dirichlet(np.ones(3), size=(5, 500))
    probabilities = pooled(list(members), majority_vote)
    assert (probabilities.argmax(axis=1) == majority_vote(list(members)).argmax(axis=1)).all()
    assert probabilities.sum(axis=1) == pytest.approx(1)

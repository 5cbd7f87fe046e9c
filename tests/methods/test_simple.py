"""The mean or mode, and the sequential hot deck, against examples worked by hand."""

import numpy as np

from mie_replica.data.table import Column, Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import HotDeck, MeanOrMode

_ = np.nan
NUMBER, CATEGORY = Column("number"), Column("category", ("a", "b", "c"))


def filled(imputer, column, cells):
    """Beside a complete column, which must not matter."""
    table = Table(np.column_stack([cells, np.arange(len(cells))]).astype(float), (column, NUMBER))
    return imputer(table, 0, Attempt()).values[:, 0].tolist()


def test_a_number_takes_the_mean():
    assert filled(MeanOrMode(), NUMBER, [1, _, 1, 7]) == [1, 3, 1, 7]


def test_a_category_takes_the_mode():
    assert filled(MeanOrMode(), CATEGORY, [0, 2, _, 2]) == [0, 2, 2, 2]


def test_of_tied_modes_the_first_level_wins_not_the_first_seen():
    assert filled(MeanOrMode(), CATEGORY, [2, 2, 1, 1, 0, _]) == [2, 2, 1, 1, 0, 1]


def test_the_hot_deck_repeats_the_last_observed_value():
    assert filled(HotDeck(), CATEGORY, [1, _, _, 0, _, 2]) == [1, 1, 1, 0, 0, 2]


def test_the_hot_deck_fills_leading_gaps_from_the_end():
    assert filled(HotDeck(), NUMBER, [_, _, 4, 9, _]) == [9, 9, 4, 9, 9]


def test_an_empty_column_stays_empty():
    for imputer in MeanOrMode(), HotDeck():
        assert np.isnan(filled(imputer, CATEGORY, [_, _])).all()

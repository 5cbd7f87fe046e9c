"""SMO builds the same machine with java/'s linear kernel as with Weka's own, whatever its other options."""

from dataclasses import replace

import numpy as np
import pytest

from mie_replica.bridges import weka
from mie_replica.data.table import Column, Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.learners import LEARNERS


def noisy_table(rows, numeric, nominal, classes):
    random = np.random.default_rng(0)
    cells = np.column_stack([random.normal(size=(rows, numeric)), random.integers(3, size=(rows, nominal))])
    labels = (cells[:, 0] + random.normal(size=rows)).round() % classes
    cells[random.random(cells.shape) < 0.05] = np.nan
    columns = [Column(f"x{j}", None if j < numeric else tuple("abc")) for j in range(numeric + nominal)]
    return Table(np.column_stack([cells, labels]), (*columns, Column("class", tuple("pqr"[:classes]))))


def assert_same_machine(table, *options):
    smo = replace(LEARNERS["SMO"], options=options)
    stock, tuned = (weka.probabilities(smo.fit(table, Attempt(stock)), table) for stock in (True, False))
    np.testing.assert_array_equal(stock, tuned)


@pytest.mark.parametrize("options", ["", "-C 10", "-N 1", "-N 2", "-V 3"])
@pytest.mark.parametrize(("numeric", "nominal"), [(4, 0), (3, 3), (0, 3), (0, 50)])
def test_other_options(numeric, nominal, options):
    # With -M the probabilities show every bit of the machine's output, and not only its sign.
    assert_same_machine(noisy_table(120, numeric, nominal, classes=3), "-M", *options.split())


def test_more_support_vectors_than_the_cache_has_slots():
    assert_same_machine(noisy_table(7000, numeric=2, nominal=0, classes=2), "-M")

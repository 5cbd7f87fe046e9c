"""The bridge asks a forest's trees one after another, and gets what the forest itself says of each row."""

import numpy as np
import pytest

from mie_replica.bridges import weka
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.learners import LEARNERS
from mie_replica.methods.missingness import mcar_mask
from mie_replica.studies.mie2020.datasets import DATASETS


@pytest.mark.parametrize("dataset", ["flags", "ecoli"])
def test_a_forests_probabilities_are_its_own_to_the_last_bit(dataset):
    complete = DATASETS[dataset].load()
    table = complete.with_values(np.where(mcar_mask(complete, 0.5, 0.3, seed=1), np.nan, complete.values))
    forest = LEARNERS["RF"].fit(table.rows(np.arange(0, len(table), 2)), Attempt())
    own = [list(forest.distributionForInstance(row)) for row in weka.instances(table)]
    assert weka.probabilities(forest, table).tolist() == own

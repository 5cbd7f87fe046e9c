"""What the report says of a difference in Table 2 is so."""

import numpy as np
import pytest

from mie_replica.bridges import weka
from mie_replica.data.table import Column, Table
from mie_replica.methods.learners import LEARNERS
from mie_replica.studies.mie2020.causes import explanation
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.published import COMPLETE_TABLE, Key, published


def accuracy(learner, train, test):
    model = weka.fit(LEARNERS[learner].classname, (), train)
    return f"{100 * np.mean(weka.probabilities(model, test).argmax(axis=1) == test.labels):.2f}"


def thirds(table):
    return tuple(map(table.rows, weka.three_fold_split(table, shuffle=True)))


def with_sorted_classes(table):
    levels, places = np.unique(table.classes, return_inverse=True)
    values = np.column_stack([table.values[:, :-1], places[table.labels]])
    return Table(values, (*table.columns[:-1], Column("class", tuple(levels.tolist()))))


@pytest.mark.parametrize("learner", ["NB", "PART"])
def test_the_papers_lsvt_accuracies_are_on_the_training_rows(reference_data, learner):
    key = Key(COMPLETE_TABLE, dataset="lsvt", learner=learner)
    train, _ = thirds(DATASETS[key.dataset].load(reference_data / "uci"))
    assert accuracy(learner, train, train) == published()[key].value
    assert "training rows" in explanation(key)


@pytest.mark.parametrize("learner", ["J48", "SMO"])
def test_the_papers_epileptic_seizure_accuracies_have_the_classes_sorted(reference_data, learner):
    key = Key(COMPLETE_TABLE, dataset="epileptic_seizure", learner=learner)
    table = with_sorted_classes(DATASETS[key.dataset].load(reference_data / "uci"))
    assert accuracy(learner, *thirds(table)) == published()[key].value
    assert "sorted" in explanation(key)

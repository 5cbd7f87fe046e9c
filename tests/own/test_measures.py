"""What `evaluate` reports beyond accuracy, on which rows, and how much it tries."""

import json

import numpy as np
import pandas as pd
import pytest
from commands import flowing, mie
from own_tables import ORDINARY, as_file, patients
from sklearn import metrics

from mie_replica.data.reader import ReadOptions
from mie_replica.data.table import Column, Table
from mie_replica.errors import InputError
from mie_replica.methods import measures
from mie_replica.model.labelled import Labelled
from mie_replica.stats.folds import FoldCounts
from mie_replica.studies.evaluation.budget import CPU_MINUTES, minutes_for_one_pass, within_budget
from mie_replica.studies.evaluation.protocol import STUDY
from mie_replica.studies.evaluation.request import request_for


@pytest.mark.parametrize("folds", [1, 5])
@pytest.mark.parametrize("classes", [2, 4])
def test_the_measures_are_scikit_learns(classes, folds):
    random = np.random.default_rng(0)
    labels = random.choice(classes, 200, p=random.dirichlet([3] * classes))
    votes = random.integers(1, 4, (200, classes)) + np.eye(classes)[labels]
    chances = votes / votes.sum(axis=1, keepdims=True)
    rows = Table(labels[:, None].astype(float), (Column("y", tuple("abcd"[:classes])),))
    whole = measures.Tested(rows, chances.argmax(axis=1), chances)
    tested = [whole.part(part) for part in np.split(np.arange(200), folds)]

    expected = metrics.roc_auc_score(labels, chances[:, 1] if classes == 2 else chances, multi_class="ovo")
    counts = np.array([json.loads(measures.auc_by_fold(tested))])
    assert measures.auc(tested) == pytest.approx(expected)
    assert FoldCounts(counts[:, :, 0], counts[:, :, 1], balanced=True).value == pytest.approx(expected)
    assert measures.brier(tested) == pytest.approx(((chances - np.eye(classes)[labels]) ** 2).sum() / 400)
    matrix = metrics.confusion_matrix(labels, whole.predicted)
    assert json.loads(measures.confusion(tested)) == [[*pair, matrix[*pair]] for pair in np.argwhere(matrix).tolist()]


def test_a_test_set_is_scored_as_a_model_would_predict_it_and_a_rare_class_leads_with_auc(tmp_path):
    frame = patients(400)
    frame = frame[(frame["outcome"] == "well") | (frame.index % 6 == 0)]
    train, test = as_file(frame[:150], tmp_path), as_file(frame[150:], tmp_path, "test")
    choices = ("--target", "outcome", "--methods", "SI", "--learners", "NB", "--jobs", 1)
    printed = flowing(mie("evaluate", train, *choices, "--test", test, "--out", tmp_path / "out").stdout)
    assert printed.index("AUC is highest") < printed.index("rows of class") < printed.index("Accuracy is highest")
    assert "Confusion matrix of SI with NB" in (tmp_path / "out" / "report.html").read_text()
    assert "All are identical" in mie("verify", tmp_path / "out").stdout

    mie("fit", train, "--target", "outcome", "--method", "SI", "--learner", "NB", "--out", tmp_path / "model.mie")
    chances = [float(line.split(",")[2]) for line in mie("predict", tmp_path / "model.mie", test).stdout.split()[1:]]
    expected = metrics.roc_auc_score(frame["outcome"][150:], chances)
    assert pd.read_csv(tmp_path / "out" / "results.csv")["auc"][0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("change", "words"),
    [({}, "Both files have rows whose patient_id"), ({"outcome": "maybe"}, "lack"), ({"outcome": "no"}, "two classes")],
)
def test_a_test_set_that_would_mislead_is_refused(change, words, tmp_path):
    path = ORDINARY / "long_format.csv"
    with pytest.raises(InputError, match=words):
        Labelled.read(path, ReadOptions(), "outcome", None).with_test_set(
            as_file(pd.read_csv(path).assign(**change), tmp_path)
        )


@pytest.mark.parametrize(("rows", "narrowed"), [(200, False), (12_000, True)])
def test_the_default_selection_is_estimated_to_fit_its_time(rows, narrowed, tmp_path):
    request = request_for(as_file(patients(rows), tmp_path), STUDY.select("quick", target="outcome"), tmp_path / "out")
    chosen, notes = within_budget(request, ["methods", "learners"])
    assert minutes_for_one_pass(chosen) <= CPU_MINUTES
    assert bool(notes) == narrowed
    assert within_budget(request, []) == (request, [])

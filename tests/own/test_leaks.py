"""No held-out row or label shapes a prediction."""

import numpy as np
import pytest
from own_tables import cross_validated, patients

from mie_replica.data.reader import read_table
from mie_replica.engine.graph import Source
from mie_replica.experiment.learning import Fold
from mie_replica.model.groups import Groups
from mie_replica.model.imputation import impute
from mie_replica.model.model import fit
from mie_replica.model.recoding import features_of
from mie_replica.model.training import METHODS, OwnTraining, imputing, named, on_all_rows
from mie_replica.stats.gains import ACCURACY, compare
from mie_replica.studies.mie2020.grid import LEARNERS

TRAINING_ROWS = 60


def held_out_predictions(frame, workers):
    """As one fold of `evaluate` has them: the whole file is read, and then its last rows are held out."""
    table = read_table(frame, target="outcome").table
    train, test = (Source.of(table.rows(part)) for part in np.split(np.arange(len(table)), [TRAINING_ROWS]))
    training = OwnTraining(train, test, on_all_rows(train, seed=0).protocol, {}, groups=Groups(train))
    chosen = {(method, learner): named(method, learner) for method in METHODS for learner in LEARNERS}
    folds = {key: Fold(training.deciding(*pair), train, test) for key, pair in chosen.items()}
    inputs = workers.compute([model for fold in folds.values() for model in fold.models], "")
    tested = {key: fold.tested(chosen[key][0].combiner.pooling, inputs) for key, fold in folds.items()}
    return {key: np.array(table.classes)[each.predicted].tolist() for key, each in tested.items()}


@pytest.fixture(scope="module")
def predictions(workers):
    return held_out_predictions(patients(), workers)


def test_held_out_labels_and_other_held_out_rows_change_no_prediction(predictions, workers):
    frame = patients()
    frame.loc[TRAINING_ROWS:, "outcome"] = np.resize(["a new class", "well", "ill"], len(frame) - TRAINING_ROWS)
    frame.loc[85:, ["age", "smoker"]] = [1e6, "a new level"]
    changed = held_out_predictions(frame, workers)
    assert {key: labels[:-5] for key, labels in changed.items()} == {k: v[:-5] for k, v in predictions.items()}
    assert changed != predictions


@pytest.mark.parametrize(
    ("method", "learner"), [("MD", "J48"), ("SI", "NB"), ("RFI", "PART"), ("MICE_Hom", "RF"), ("EMB_SE", "SMO")]
)
def test_a_fitted_model_predicts_what_was_evaluated(method, learner, predictions, workers):
    table = read_table(patients(), target="outcome").table
    train, test = (table.rows(part) for part in np.split(np.arange(len(table)), [TRAINING_ROWS]))
    probabilities = fit(train, *named(method, learner), workers, 0).probabilities(features_of(test), workers)
    assert np.array(table.classes)[probabilities.argmax(axis=1)].tolist() == predictions[method, learner]


def test_imputers_do_not_see_the_target(workers):
    frames = patients(), patients().assign(outcome=patients(seed=1)["outcome"])
    [first], [second] = (
        impute(read_table(f, target="outcome"), imputing("MICE", 1), 0, workers).tables() for f in frames
    )
    assert (first.values == second.values).all()


def test_on_random_labels_no_method_beats_chance(workers):
    frame = patients(200, gap_rate=0.3).assign(outcome=np.random.default_rng(1).permutation(["a", "b"] * 100))
    results = cross_validated(read_table(frame, target="outcome").table, workers, folds=3)
    scores = compare(results, ACCURACY, {})
    assert len(scores) == 45
    assert scores["score"].max() < 50 + 3 * 3.54  # Standard deviations of 200 coin tosses.
    assert scores["p_majority"].min() > 0.05

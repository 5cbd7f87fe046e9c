"""Datasets on which a careless classifier gives a confident wrong answer."""

import numpy as np
import pandas as pd
import pytest
from own_tables import ORDINARY, as_file, cross_validated, ordinary, patients

from mie_replica.data.reader import ReadOptions, read_table
from mie_replica.engine.graph import in_order
from mie_replica.errors import InputError
from mie_replica.model.groups import fold_numbers, group_numbers, originals, source_of
from mie_replica.model.labelled import Labelled
from mie_replica.model.model import fit
from mie_replica.model.recoding import features_of
from mie_replica.model.tasks import OutOfFold
from mie_replica.model.training import named, on_all_rows
from mie_replica.stats.gains import ACCURACY, compare
from mie_replica.studies.evaluation.answer import answer
from mie_replica.studies.evaluation.protocol import CONTROLS

SEEDS = range(3)


def read(path, target, group=None, **options):
    return Labelled.read(path, ReadOptions(**options), target, group)


def accuracy(labelled, workers, method="SI", learner="RF"):
    return cross_validated(labelled.table, workers, methods=method, learners=learner, settings=["m=2"])["accuracy"][0]


def visits(seed, name, people=60):
    """Shuffled visits, with a label that is random by person."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(people, 3)).round(2), columns=["height", "weight", "score"])
    frame[name] = [f"P{number}" for number in range(people)] if seed % 2 else np.arange(people) * 7
    frame["outcome"] = random.choice(["yes", "no"], people)
    frame = frame.loc[frame.index.repeat(random.integers(2, 7, people))].sample(frac=1, random_state=seed)
    return frame.assign(pulse=random.normal(size=len(frame)).round(2))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("name", "target"), [("long_format", "outcome"), ("noise_dup", "y"), ("sorted_row", "y")])
def test_random_labels_score_about_chance(name, target, seed, workers, tmp_path):
    labelled = read(ordinary(name, seed, tmp_path, keep_order=seed == 1), target)
    assert not {"patient_id", "row"} & {column.name for column in labelled.table.columns}
    assert 25 < accuracy(labelled, workers) < 68


@pytest.mark.parametrize(("seed", "name"), list(enumerate(["id", "Subject", "caseID", "ID_person"])))
def test_an_identifier_groups_rows_even_when_it_is_ignored(seed, name, tmp_path):
    path = as_file(visits(seed, name), tmp_path)
    for labelled in (read(path, "outcome"), read(path, "outcome", ignore=(name,))):
        assert (labelled.group, labelled.group_count) == (name, 60)


@pytest.mark.parametrize("seed", range(4))
def test_a_column_that_only_behaves_as_an_identifier_is_asked_about(seed, tmp_path):
    path = as_file(visits(seed, "who"), tmp_path)
    with pytest.raises(InputError, match=r"--group 'who'.*--group none"):
        read(path, "outcome")
    assert read(path, "outcome", "WHO").group_count == 60
    assert "who" not in [column.name for column in read(path, "outcome", "who").table.columns]
    assert read(path, "outcome", "none").group is None


def test_two_identifiers_are_asked_about(tmp_path):
    frame = visits(0, "patient_id")
    with pytest.raises(InputError, match="'patient_id', 'clinic_id'"):
        read(as_file(frame.assign(clinic_id=frame["patient_id"] % 13), tmp_path), "outcome")


@pytest.mark.parametrize(("sites", "words"), [(2, "each occur in two groups"), (4, "4 groups, too few for 5 folds")])
def test_too_few_groups_are_refused(sites, words, tmp_path):
    frame = patients().assign(site=np.arange(90) % sites, outcome=np.arange(90) % 2)
    with pytest.raises(InputError, match=words):
        read(as_file(frame, tmp_path), "outcome", "site").check_folds(5)


def test_a_measurement_and_what_follows_from_it_are_no_groups(tmp_path):
    frame = patients(400, gap_rate=0).round({"age": 0})
    frame = frame.assign(born=2020 - frame["age"], band=frame["age"] // 5, outcome=frame["age"] > 55)
    labelled = read(as_file(frame.sort_values("age"), tmp_path), "outcome")
    assert (labelled.group, len(labelled.table.columns)) == (None, 7)


def test_equal_rows_among_a_few_categories_are_no_copies():
    features = np.random.default_rng(0).integers(2, size=(200, 4)).astype(float)
    assert (originals(features) == np.arange(200)).all()
    assert (originals(np.tile(features[:, :2], 10)) == np.arange(200)).all()


def test_folds_are_stratified():
    labels = np.repeat([0, 1, 2], [83, 12, 5])
    assert np.ptp(pd.crosstab(labels, fold_numbers(np.arange(100), labels, 5, seed=0)).to_numpy(), axis=1).max() == 1


def test_a_stacks_inner_folds_keep_groups_together(workers):
    table = read(ORDINARY / "long_format.csv", "outcome").table
    tasks = in_order(on_all_rows(source_of(table), 0).deciding(*named("SI_SE", "NB")))
    [folds] = {task.folds for task in tasks if isinstance(task, OutOfFold)}
    parts, groups = workers.compute([folds], "").outputs[folds.key].arrays, group_numbers(table)
    assert all(len(parts[f"test {k}"]) == 24 for k in range(5))
    assert not any(set(groups[parts[f"train {k}"]]) & set(groups[parts[f"test {k}"]]) for k in range(5))


@pytest.mark.parametrize("learner", ["J48", "PART"])
@pytest.mark.parametrize("huge", [99999, -1e9, 1e20])
def test_one_huge_value_blinds_no_tree(huge, learner, workers):
    frame = pd.read_csv(ORDINARY / "outlier_99999.csv").replace(99999, huge)
    table = read_table(frame, ReadOptions(missing=("",)), "y").table
    assert cross_validated(table, workers, methods="SI", learners=learner)["accuracy"][0] > 98
    new = features_of(table).with_values(pd.read_csv(ORDINARY / "outlier_new.csv").to_numpy(float))
    likeliest = fit(table, *named("MICE_Hom", learner), workers).probabilities(new, workers).argmax(axis=1)
    assert [table.classes[label] for label in likeliest] == ["well", "ill"]


@pytest.mark.parametrize(("seed", "method"), list(enumerate(["MICE_Hom", "EMB_Hom", "MD"])))
def test_missing_values_that_tell_the_class_are_seen(seed, method, workers, tmp_path):
    assert accuracy(read(ordinary("informative", seed, tmp_path), "y"), workers, method) > 97


@pytest.mark.parametrize("seed", range(2))
def test_a_stacks_gain_is_not_credited_to_imputation(seed, workers):
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(240, 2)).round(2), columns=["a", "b"])
    frame["y"] = frame["a"] * frame["b"] > 0
    frame.loc[0, "a"] = np.nan
    choices = {"methods": "MICE_SE", "learners": "NB", "settings": ["m=1"]}
    scores = compare(cross_validated(read_table(frame, target="y").table, workers, **choices), ACCURACY, CONTROLS)
    said = " ".join(answer(ACCURACY, scores))
    assert "by itself, on those means? Yes, against the same learner: SI_SE with NB" in said
    assert "beat filling in means (SI)? No gain is shown" in said


@pytest.mark.parametrize("step", [1, 0.5])
def test_a_score_is_no_target_unless_the_user_insists(step, tmp_path):
    path = as_file(patients(200).assign(outcome=np.arange(200) % 50 * step), tmp_path)
    with pytest.raises(InputError, match=r"50 different numbers.*not quantities.*--nominal 'outcome'"):
        read(path, "outcome")
    assert len(read(path, "outcome", nominal=("outcome",)).table.classes) == 50


@pytest.mark.parametrize("seed", SEEDS)
def test_smo_is_not_confident_about_noise(seed, workers):
    noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(400, 40)).round(2)).assign(y=["a", "b"] * 200)
    train, new = (read_table(noise, target="y").table.rows(part) for part in np.split(np.arange(400), [100]))
    assert fit(train, *named("SI", "SMO"), workers).probabilities(features_of(new), workers).max(axis=1).mean() < 0.62


def test_a_tied_vote_goes_by_mean_probability():
    pooling = named("MICE_Hom", "RF")[0].combiner.pooling
    assert pooling([np.array([[0.6, 0.4]]), np.array([[0.1, 0.9]])]).argmax() == 1

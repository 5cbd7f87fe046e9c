import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from own_tables import patients

from mie_replica.bridges import weka
from mie_replica.data.reader import ReadOptions, read_table
from mie_replica.errors import InputError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.learners import BASE_LEARNERS, LEARNERS
from mie_replica.model import model_file
from mie_replica.model.model import fit
from mie_replica.model.prediction import predict
from mie_replica.model.recoding import Recoding, features_of
from mie_replica.model.training import named, with_probabilities

CALIBRATED_SMO = with_probabilities(LEARNERS["SMO"])


@pytest.fixture(scope="module")
def saved(workers, tmp_path_factory):
    reading = read_table(patients(), ReadOptions(missing=("-999",)), "outcome")
    path = tmp_path_factory.mktemp("model") / "model.mie"
    model_file.save(reading.schema, fit(reading.table, *named("EMB_Hom", "NB"), workers), path)
    return path


@pytest.fixture
def predicted(workers, tmp_path):
    def run(model, frame):
        frame.to_csv(tmp_path / "new.csv", index=False)
        notes = predict(model, tmp_path / "new.csv", ReadOptions(), workers, out := io.StringIO())
        return out.getvalue().splitlines(), " ".join(notes)

    return run


def altered(path, copy, name, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return copy


def serialised(thing):
    sink = weka.java("java.io.ByteArrayOutputStream")()
    with weka.java("java.io.ObjectOutputStream")(sink) as out:
        out.writeObject(thing)
    return bytes(sink.toByteArray())


@pytest.mark.parametrize("learner", [*map(LEARNERS.get, BASE_LEARNERS), CALIBRATED_SMO])
def test_a_saved_learner_predicts_the_same_without_any_row(learner):
    table = read_table(patients(), target="outcome").table
    table = Recoding.of(table).apply(table)
    model = learner.fit(table, Attempt())
    kept = weka.save(model)
    assert (weka.probabilities(weka.load(kept), table) == weka.probabilities(model, table)).all()
    assert b"DenseInstance" not in kept
    assert learner != CALIBRATED_SMO or b"DenseInstance" in serialised(model)


def test_columns_match_by_name_and_the_target_is_passed_over(saved, predicted):
    new = patients(20, seed=1)
    lines, notes = predicted(saved, new)
    assert (lines[0], len(lines), notes) == ("prediction,p(ill),p(well)", 21, "")
    assert predicted(saved, new[new.columns[::-1]].assign(outcome="?", extra=1))[0] == lines
    with pytest.raises(InputError, match="no column 'sugar'"):
        predicted(saved, new.drop(columns="sugar"))


def test_an_unseen_level_is_a_reported_gap(saved, predicted):
    lines, notes = predicted(saved, patients(4).assign(smoker="pipe"))
    assert "smoker (4)" in notes
    assert lines == predicted(saved, patients(4).assign(smoker=None))[0]


def test_the_model_remembers_what_marks_a_gap(saved, predicted):
    lines, notes = predicted(saved, patients(4).assign(age=-999))
    assert "no usable value in any row: age" in notes
    assert lines == predicted(saved, patients(4).assign(age=None))[0]


def test_rows_are_predicted_alike_in_blocks(saved, predicted, monkeypatch):
    def numbers():
        return np.loadtxt(predicted(saved, patients(7))[0][1:], delimiter=",", usecols=(1, 2))

    whole = numbers()
    monkeypatch.setattr("mie_replica.model.model.ROWS_AT_ONCE", 3)
    assert numbers() == pytest.approx(whole)


@pytest.mark.parametrize("empty", [[0], [2, 3], [5]])
def test_a_row_of_nothing_but_gaps_keeps_its_place(empty, saved, predicted):
    new = patients(6, gap_rate=0)
    new.loc[empty, new.columns[:-1]] = np.nan
    lines, notes = predicted(saved, new.drop(columns="outcome"))
    assert lines == predicted(saved, new)[0]
    assert "no value at all were kept" in notes


@pytest.mark.parametrize(
    "foreign",
    [
        lambda: weka.java("weka.classifiers.lazy.IBk")(),
        lambda: weka.java("weka.core.SerializedObject")(weka.java("java.util.Date")()),
    ],
)
def test_a_class_that_is_not_on_the_list_is_refused(foreign, saved, predicted, tmp_path):
    content = serialised(foreign())
    with pytest.raises(Exception, match="REJECTED"):
        weka.load(content)
    with pytest.raises(InputError, match="other than our Weka models"):
        predicted(altered(saved, tmp_path / "other.mie", "deciding-0.weka", lambda _: content), patients(3))


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 3}, "another version"), ({"codings": []}, "damaged"), ({"deciding": 6}, "damaged")],
)
def test_a_changed_document_is_refused(change, message, saved, tmp_path):
    copy = altered(saved, tmp_path / "m", model_file.DOCUMENT, lambda old: json.dumps(json.loads(old) | change))
    with pytest.raises(InputError, match=message):
        model_file.load(copy)


def test_a_file_that_is_cut_short_is_refused(saved, tmp_path):
    (tmp_path / "m").write_bytes(saved.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        model_file.load(tmp_path / "m")


def test_a_model_keeps_its_rule_for_tied_votes(workers, tmp_path):
    reading = read_table(patients(gap_rate=0.4), target="outcome")
    found = {}
    for rule in ("first", "probability"):
        fitted = fit(reading.table, *named("EMB_Hom", "J48", {"m": "2", "ties": rule}), workers)
        model_file.save(reading.schema, fitted, tmp_path / rule)
        found[rule] = model_file.load(tmp_path / rule)[1].probabilities(features_of(reading.table), workers)
    tied = found["first"][:, 0] == 0.5
    assert tied.any() and (found["probability"][tied].argmax(axis=1) == 1).any()


@pytest.mark.parametrize("options", [(), ("-M", "5"), ("-N", "3"), ("-depth", "1")])
def test_a_saved_forest_is_flat_and_gives_wekas_probabilities_to_the_last_bit(options):
    ward = np.random.default_rng(0).choice(list("abcdefghijkl"), 300)
    table = read_table(patients(300).assign(ward=ward, third=ward < "e"), target="smoker").table
    table = table.rows(~table.gaps[:, -1])
    forest = replace(LEARNERS["RF"], options=options).fit(table.rows(np.arange(100)), Attempt())
    kept = weka.save(forest)
    assert b"RandomTree" not in kept
    assert (weka.probabilities(weka.load(kept), table) == weka.probabilities(forest, table)).all()

"""`predict` gives one line for each row, from that row alone, with today's models and with released ones."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from random_datasets import WRITERS, options_for, random_dataset, written

from mie_replica.data.reader import ReadOptions, read_table
from mie_replica.model import model_file
from mie_replica.model.checks import labelled_rows
from mie_replica.model.model import fit
from mie_replica.model.prediction import predict
from mie_replica.model.training import named

TESTS = Path(__file__).parents[1]
RELEASED = TESTS / "released-models"
DEFAULTS = ReadOptions()


def fitted(table, folder, workers, options=DEFAULTS):
    reading = read_table(table, options, target=-1)
    model = fit(labelled_rows(reading.table), *named("SI", "NB"), workers)
    model_file.save(reading.schema, model, folder / "model.mie")
    return folder / "model.mie"


def predicted(model, table, workers, options=DEFAULTS):
    predict(model, table, options, workers, out := io.StringIO())
    return out.getvalue().splitlines()


@pytest.mark.parametrize(("seed", "name"), list(enumerate(WRITERS)))
def test_a_rows_prediction_alone_is_its_prediction_among_others(seed, name, tmp_path, workers):
    frame = random_dataset(seed)[-15:].replace('"big', 'big"' if name == "unquoted.tsv" else '"big')
    options = replace(options_for(name), missing=("", "NaN"), date_format="%d/%m/%Y")
    model = fitted(written(frame, tmp_path, name), tmp_path, workers, options)
    options, new = options_for(name), frame.drop(columns="label")
    together = predicted(model, written(new, tmp_path, name), workers, options)[1:]
    alone = [predicted(model, written(new.iloc[[k]], tmp_path, name), workers, options)[1] for k in range(len(new))]
    assert together == alone


def test_rows_that_say_total_each_get_a_line(tmp_path, workers):
    model = fitted(TESTS / "ordinary" / "knees_mixed.csv", tmp_path, workers)
    assert len(predicted(model, TESTS / "ordinary" / "knees_new.csv", workers)) == 1 + 3
    (tmp_path / "sums.csv").write_text("surgery,age,bmi\npartial,30,15\npartial,40,16\ntotal,70,31\n")
    assert len(predicted(model, tmp_path / "sums.csv", workers)) == 1 + 3


@pytest.mark.parametrize("name", ["vote", "stack"])
def test_a_model_of_format_1_gives_its_predictions(name, workers):
    expected = (RELEASED / f"{name}-predictions.csv").read_text().splitlines()
    assert predicted(RELEASED / f"{name}.mie", RELEASED / "new.csv", workers) == expected


def test_format_1s_dataset_is_read_as_it_was():
    schema, _ = model_file.load(RELEASED / "vote.mie")
    assert read_table(RELEASED / "patients.csv", target="outcome").schema == schema


def test_format_1_keeps_the_century_that_it_was_fitted_with(tmp_path):
    with zipfile.ZipFile(RELEASED / "vote.mie") as old, zipfile.ZipFile(tmp_path / "model.mie", "w") as new:
        assert json.loads(old.read(model_file.DOCUMENT))["format"] == 1
        for member in old.namelist():
            new.writestr(member, old.read(member).replace(b"%Y-%m-%d", b"%d/%m/%y"))
    schema, _ = model_file.load(tmp_path / "model.mie")
    assert [field.last_year for field in schema.fields if field.kind == "date"] == [2068]

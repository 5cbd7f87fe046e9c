"""--set: what it changes, how that is labelled, and what it never touches."""

import shutil

import numpy as np
import pandas as pd
import pytest
from commands import ROOT, mie
from hypothesis import given, settings
from hypothesis import strategies as st
from own_tables import patients
from planning import plan

from mie_replica.data.table import Column, Table
from mie_replica.experiment.partitions import Stratified
from mie_replica.experiment.settings import SETTINGS
from mie_replica.studies.mie2020.grid import METHODS

PART = ("--datasets", "ecoli", "--scenarios", "0,12", "--methods", "SI,MICE_Hom", "--learners", "J48,NB", "--jobs", 1)


def sheet(folder, name="results"):
    return pd.read_csv(folder / f"{name}.csv", keep_default_na=False)


def planned(*changes, **choices):
    rows = plan(**{"datasets": "ecoli", "scenarios": "0,7"} | choices, settings=changes).rows
    return pd.DataFrame(row.known | {"task": row.key} for row in rows if row.sheet == "results")


@pytest.mark.parametrize(
    ("change", "methods"),
    [
        ("m=3", METHODS[3:]),
        ("seed=1", METHODS),
        ("split=0.7", ("complete", *METHODS)),
        ("ties=probability", ("MICE_Hom", "EMB_Hom")),
        ("mice.iterations=5", ("MICE_Hom", "MICE_SE")),
        *((f"missforest.{text}", ("RFI",)) for text in ("trees=10", "iterations=2", "backend=ranger")),
        *((f"amelia.{text}", ("EMB_Hom", "EMB_SE")) for text in ("ridge=0.05", "iterations=9")),
    ],
)
def test_a_setting_changes_and_labels_exactly_the_rows_that_rest_on_it(change, methods):
    papers, changed = planned(), planned(change)
    assert (changed.task != papers.task).tolist() == changed.method.isin(methods).tolist()
    assert changed.settings.tolist() == np.where(changed.method.isin(methods), change, "").tolist()


def test_a_learners_options_count_in_every_stack_and_each_row_names_only_its_own_settings():
    labels = planned("j48 = -C  0.1", "M=03").groupby(["method", "learner"]).settings.first()
    assert (labels["SI", "NB"], labels["SI", "J48"], labels["EMB_Hom", "NB"]) == ("", "J48=-C 0.1", "m=3")
    assert labels["EMB_SE", "NB"] == labels["EMB_Hom", "J48"] == "m=3; J48=-C 0.1"


def test_the_values_that_the_help_and_the_manual_give_are_the_papers():
    printed, page = mie("replicate", "--help").stdout, (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    for key, setting in SETTINGS.items():
        assert f"{key}={setting.paper}" in printed
        assert f"`{key}`" in page and setting.paper in next(row for row in page.splitlines() if f"`{key}`" in row)
    papers = [f"{key}={setting.paper}" for key, setting in SETTINGS.items() if key != "split"]
    assert planned(*papers).equals(planned())


def test_ranger_is_a_spelling_of_a_setting_for_some_datasets():
    both = {"datasets": "ecoli,flags", "methods": "RFI"}
    spelt, direct = planned(ranger="Ecoli", **both), planned("missforest.backend=ranger", **both)
    assert spelt.query("dataset == 'ecoli'").equals(direct.query("dataset == 'ecoli'"))
    assert set(spelt.query("dataset == 'flags'").settings) == {""}


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(st.integers(0, 3), min_size=2, max_size=200), st.floats(0.05, 0.95), st.integers(0, 9))
def test_a_split_has_each_row_once_and_each_class_in_proportion(labels, share, seed):
    table = Table(np.array(labels, float)[:, None], (Column("class", tuple("abcd")),))
    train, test = Stratified(share, seed).positions(table)
    assert sorted([*train, *test]) == list(range(len(table))) and len(train) and len(test)
    assert abs(len(train) - share * len(table)) < 1
    expected = np.bincount(labels, minlength=4) * len(train) / len(table)
    assert np.abs(np.bincount(table.labels[train], minlength=4) - expected).max() <= 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--set", "m"), "KEY=VALUE"),
        (("--set", "mice.iteration=5"), "did you mean mice.iterations?"),
        (("--set", "m=0"), "from 1 to 1,000"),
        (("--set", "split=70"), "from 0.05 to 0.95"),
        (("--set", "split=nan"), "from 0.05 to 0.95"),
        (("--set", "amelia.ridge=0.1,0.01"), "rising order"),
        (("--set", "ties=last"), "first or probability"),
        (("--set", "m=2", "--set", "m=3"), "two values"),
        (("--set", "J48=-C '0.1"), "Weka's options"),
        (("--set", "J48=-C 7"), "Confidence has to be"),
        (("--set", "NB=-Z"), "Illegal options"),
        (("--study", "2017", "--set", "split=0.7"), "leave --set split out"),
        (("--study", "audit", "--set", "m=3"), "leave --set"),
    ],
)
def test_a_bad_setting_is_refused_before_any_work(quickly, tmp_path, arguments, words):
    assert words in quickly("replicate", *arguments, "--out", tmp_path / "out", status=2)
    assert not any(tmp_path.iterdir())


@pytest.fixture(scope="module")
def what_if(tmp_path_factory):
    folder = tmp_path_factory.mktemp("what-if")
    return folder, " ".join(
        mie("replicate", *PART, "--set", "m=1", "--set", "J48=-M 20", "--out", folder).stdout.split()
    )


def test_changed_rows_earn_no_verdict_and_are_set_against_the_shipped_ones(what_if):
    folder, printed = what_if
    table_2 = sheet(folder, "comparison").query("dataset == 'ecoli'").set_index("learner")
    assert table_2.verdict[["J48", "NB"]].tolist() == ["not comparable", "exact"]
    assert table_2.note["J48"] == "changed settings: J48=-M 20"
    cell = "dataset == 'ecoli' and scenario == 12 and repeat == 1 and method == 'SI' and learner == 'J48'"
    ours, shipped = (float(sheet(each).query(cell).accuracy.item()) for each in (folder, ROOT / "results/2020"))
    change = f"{ours - shipped:+.2f}".replace("-", "−")
    assert (
        "J48=-M 20: 2 scores with no verdict. Against the paper's settings, on 2 of them, accuracy changes by −"
        in printed
    )
    assert "include the scores with J48=-M 20; m=1." in printed
    assert pd.read_csv(folder / "tables/table-settings-1.csv").set_index("Method").Change["SI"] == change
    for name in ("tables/table-10.csv", "tables/table-10.tex", "report.html"):
        assert "ncludes changed settings" in (folder / name).read_text(encoding="utf-8")


def test_no_row_of_other_settings_is_overwritten_and_the_papers_get_their_verdicts(what_if, tmp_path):
    folder = shutil.copytree(what_if[0], tmp_path / "copy")
    before = sheet(folder)
    mie("replicate", *PART, "--out", folder)
    after = sheet(folder)
    assert after[: len(before)].equals(before) and len(after) == len(before) + (before.settings != "").sum()
    assert set(sheet(folder, "comparison").query("dataset == 'ecoli' and learner == 'J48'").verdict) == {"exact"}
    assert "ncludes changed settings" not in (folder / "tables/table-10.csv").read_text(encoding="utf-8")
    assert "All are identical" in mie("verify", folder, "--sample", 8).stdout


def test_the_papers_stated_split_is_70_to_30(quickly, tmp_path):
    quickly("replicate", *PART[:2], "--scenarios", 0, "--learners", "NB", "--set", "split=.70", "--out", tmp_path)
    assert sheet(tmp_path, "datasets")[["train_rows", "test_rows", "settings"]].values.tolist() == [
        [235, 101, "split=0.7"]
    ]


def test_a_setting_that_changes_nothing_is_named(quickly, tmp_path):
    assert "mice.iterations=3 changes nothing" in quickly("plan", "--methods", "SI", "--set", "mice.iterations=3")
    assert "changes nothing" not in quickly("plan", "--set", "mice.iterations=3", "--out", tmp_path)


def test_evaluate_and_fit_take_settings(tmp_path):
    patients().to_csv(table := tmp_path / "patients.csv", index=False)
    command = (
        "evaluate",
        table,
        "--target",
        "outcome",
        "--methods",
        "SI",
        "--learners",
        "J48",
        "--out",
        tmp_path / "out",
    )
    mie(*command)
    assert "J48=-M 60: 1 score with no verdict. Against" in " ".join(mie(*command, "--set", "J48=-M 60").stdout.split())
    tree, stump = sheet(tmp_path / "out").accuracy
    assert stump < 60 < tree  # No leaf of 60 rows can be split off 72.

    fit = ("fit", table, "--target", "outcome", "--method", "EMB_Hom", "--out", model := tmp_path / "model.mie")
    assert "Settings: m=2; J48=-M 60" in mie(*fit, "--learner", "J48", "--set", "J48=-M 60", "--set", "m=2").stdout
    assert len(set(mie("predict", model, table).stdout.splitlines()[1:])) == 1
    kernel = "SMO=-K weka.classifiers.functions.supportVector.RBFKernel"
    assert "a model file cannot hold" in mie(*fit, "--learner", "SMO", "--set", kernel, status=2).stderr

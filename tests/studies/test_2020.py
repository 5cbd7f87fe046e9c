import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import accuracies, mie, refusal
from planning import plan

from mie_replica.engine.store import Store
from mie_replica.experiment.learning import CrossValidate, Prediction
from mie_replica.experiment.views import Impute, Rows
from mie_replica.studies import mie2020
from mie_replica.studies.mie2020.datasets import DATASETS

LARGE = ("connect4", "forest_cover", "epileptic_seizure", "har", "isolet")
SMALL_RUN = ("--datasets", "post_operative,ecoli", "--scenarios", "0,7")


@pytest.fixture(scope="module")
def small_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "out"
    return folder, mie("replicate", *SMALL_RUN, "--jobs", 2, "--out", folder)


@pytest.fixture
def copy_of_run(small_run, tmp_path):
    return Path(shutil.copytree(small_run[0], tmp_path / "copy"))


@pytest.mark.parametrize("bundled", [True, False], ids=["the bundled ten", "five more"])
def test_table_2_is_reproduced_on_the_15_smaller_datasets(request, bundled, tmp_path):
    names = [name for name, entry in DATASETS.items() if name not in LARGE and entry.bundled == bundled]
    files = () if bundled else ("--data-dir", request.getfixturevalue("reference_data") / "uci")
    mie("replicate", "--datasets", ",".join(names), "--scenarios", 0, *files, "--out", tmp_path)
    ours = accuracies(tmp_path).groupby(["dataset", "learner"]).agg(["mean", "std"])
    published = pd.read_csv(Path(mie2020.__file__).with_name("published.csv")).query("table == 2")
    both = ours.join(published.set_index(["dataset", "learner"]))
    missed = both[((both["mean"] - both.value).abs() > 0.015) | ((both["std"] - both.sd).abs() > 0.015)]
    assert len(both) == (50 if bundled else 25)
    assert set(missed.index) <= {
        *(("lsvt", "NB"), ("lsvt", "PART"), ("hill_valley", "SMO")),
        *(("abalone", "RF"), ("statlog", "RF"), ("lsvt", "RF")),
    }


def test_a_run_gives_every_method_and_learner_and_table_2(small_run):
    folder, done = small_run
    results, imputations = (pd.read_csv(folder / f"{name}.csv") for name in ("results", "imputations"))
    assert set(results.status) == set(imputations.status) == {"ok"}
    assert results.groupby("scenario").size().to_dict() == {0: 2 * (4 + 5), 7: 2 * 7 * 5}
    assert len(imputations) == imputations.seed.nunique() == 2 * 12
    assert (imputations.dissimilarity > 0).all()
    assert imputations.query("imputer == 'MICE'").groupby("dataset").dissimilarity.nunique().min() > 1
    assert "10 exact" in done.stdout and len(done.stdout.splitlines()) < 15
    assert "82.14" in (folder / "tables/table-02.csv").read_text()
    assert json.loads((folder / "record.json").read_text())["versions"]["Weka"] == "3.9.3"


def test_results_depend_neither_on_the_workers_nor_on_what_else_is_selected(small_run, tmp_path):
    part = ("--datasets", "ECOLI", "--scenarios", 7, "--methods", "emb_se,MICE_Hom,rfi", "--learners", "rf,SMO")
    mie("replicate", *part, "--jobs", 1, "--out", tmp_path)
    alone = accuracies(tmp_path)
    assert len(alone) == 6
    assert alone.equals(accuracies(small_run[0]).loc[alone.index])


def test_stock_calls_give_the_same_results(small_run, tmp_path):
    mie("replicate", "--datasets", "post_operative", "--scenarios", 7, "--stock", "--out", tmp_path)
    stock = accuracies(tmp_path)
    assert len(stock) == 35
    assert stock.equals(accuracies(small_run[0]).loc[stock.index])


def test_a_users_own_r_java_and_locale_change_nothing(small_run, tmp_path):
    (tmp_path / ".Rprofile").write_text("quit(status = 9)\n")
    theirs = dict.fromkeys(("R_HOME", "R_LIBS", "JAVA_HOME", "CLASSPATH", "WEKA_HOME"), str(tmp_path))
    theirs |= {"R_PROFILE_USER": str(tmp_path / ".Rprofile"), "LC_ALL": "de_DE.UTF-8"}
    theirs |= dict.fromkeys(("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"), "-XX:+NoSuchOption")
    part = ("--datasets", "ecoli", "--scenarios", 7, "--methods", "EMB_Hom", "--learners", "RF")
    mie("replicate", *part, cwd=tmp_path, **theirs)
    found = accuracies(tmp_path / "mie-results" / "2020")
    assert found.equals(accuracies(small_run[0]).loc[found.index])


def test_a_second_run_computes_nothing_and_a_narrower_one_loses_nothing(small_run, copy_of_run):
    def written():
        return {path: path.stat().st_mtime_ns for path in copy_of_run.glob("tasks/*/*")}

    before = written()
    mie("replicate", "--datasets", "ecoli", "--scenarios", 7, "--out", copy_of_run)
    assert written() == before
    assert (copy_of_run / "results.csv").read_bytes() == (small_run[0] / "results.csv").read_bytes()
    assert f"{len(before)} tasks, {len(before)} done" in mie("plan", *SMALL_RUN, "--out", copy_of_run).stdout


def test_verify_accepts_an_honest_run(small_run):
    assert "All are identical" in mie("verify", small_run[0], "--sample", 20).stdout


@pytest.mark.parametrize(("machine", "verdict"), [(None, "Changed result"), ("another CPU", "Different machine")])
def test_verify_names_a_changed_cell(copy_of_run, machine, verdict):
    store = Store.inside(copy_of_run, stock=False)
    for task in plan(datasets="post_operative,ecoli", scenarios="7").tasks:
        if task.name == "MeanOrMode":
            output = store.load(task.key)
            cells = output.arrays["cells"].copy()
            cells[2] = np.nextafter(cells[2], np.inf)
            store.save(task, replace(output, arrays={"cells": cells}, machine=machine or output.machine))
    printed = mie("verify", copy_of_run, "--sample", 20, status=1).stdout
    assert f"{verdict}. MeanOrMode" in printed
    assert "scenario 7, repeat 1, imputer SI" in printed
    assert "number 3" in printed


def test_verify_notices_an_edited_score(copy_of_run):
    results = pd.read_csv(copy_of_run / "results.csv")
    results.loc[3, "accuracy"] += 1
    results.to_csv(copy_of_run / "results.csv", index=False)
    assert "learner SMO) says" in mie("verify", copy_of_run, "--sample", 1, status=1).stdout


def test_a_stack_has_all_25_models_whichever_learners_are_selected():
    (stack,) = (
        t
        for t in plan(datasets="ecoli", scenarios="7", methods="EMB_SE", learners="NB").tasks
        if isinstance(t, CrossValidate)
    )
    assert len({(model.learner.name, model.train.key) for model in stack.train.models}) == 25


def parts_behind(node):
    """Which of the split's parts a view's rows or labels come from."""
    if isinstance(node, Rows):
        return {node.part}
    reads = [node.train] if isinstance(node, Prediction) else [*getattr(node, "models", ()), node.of]
    return set().union(*map(parts_behind, reads))


@pytest.mark.parametrize(("protocol", "seen"), [("sound", {"train"}), ("published", {"train", "test"})])
def test_only_the_published_protocol_learns_from_test_rows(protocol, seen):
    tasks = list(plan(datasets="spect", scenarios="7", protocol=protocol).tasks)
    assert set().union(*(parts_behind(task) for task in tasks if isinstance(task, Prediction | Impute))) == seen
    assert {task.sees_class for task in tasks if isinstance(task, Impute)} == {protocol == "published"}


def test_the_sound_protocol_runs_and_is_compared_with_nothing(tmp_path):
    part = ("--datasets", "spect", "--scenarios", "0,12", "--methods", "SI,MICE_SE", "--learners", "NB")
    mie("replicate", *part, "--protocol", "sound", "--out", tmp_path)
    assert accuracies(tmp_path).between(50, 100).sum() == 3
    assert set(pd.read_csv(tmp_path / "comparison.csv").verdict) == {"not comparable", "not run"}
    assert "protocol sound, not published" in refusal("replicate", *part, "--out", tmp_path)


def test_different_tasks_have_different_keys_and_a_wider_plan_keeps_them():
    tasks = plan(repeats=(1, 2)).tasks
    keys = {task.key for task in tasks}
    assert len(keys) == len(tasks)
    assert keys > {task.key for task in plan().tasks}


def test_verify_notices_a_score_without_a_task(copy_of_run):
    with (copy_of_run / "results.csv").open("a") as sheet:
        sheet.write("flags,0,1,complete,NB,85.71,ok,0.1,,made-up\n")
    assert (
        "Unsupported result. results.csv (dataset flags" in mie("verify", copy_of_run, "--sample", 1, status=1).stdout
    )


def test_a_report_spares_a_users_edited_table(copy_of_run):
    mine = copy_of_run / "tables" / "table-02-edited.tex"
    mine.write_text("mine")
    mie("report", copy_of_run)
    assert mine.read_text() == "mine"

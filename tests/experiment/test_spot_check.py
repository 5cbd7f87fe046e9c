"""Each replication checks its own faster paths against the plain calls."""

import json
from dataclasses import replace

import pytest
from commands import mie
from planning import plan

from mie_replica.engine.costs import cost
from mie_replica.engine.graph import Output
from mie_replica.engine.spot_check import TUNED_PATHS, choose
from mie_replica.engine.store import Store

# A tuned path that goes wrong, in the workers alone.
FAULT = """
from mie_replica.methods.learners import Learner
Learner.tuned = lambda learner, train: learner.with_default("-C", "1e-6") if learner.name == "SMO" else learner
"""
PART = (
    "--datasets",
    "ecoli",
    "--scenarios",
    "0,1",
    "--methods",
    "MD,SI",
    "--learners",
    "SMO",
    "--repeats",
    5,
    "--jobs",
    1,
)


def test_an_honest_run_says_what_was_checked(tmp_path):
    assert "plain calls gave the same results in" in " ".join(mie("replicate", *PART, "--out", tmp_path).stdout.split())
    [run] = json.loads((tmp_path / "record.json").read_text())["runs"]
    assert run["spot_check"]["tasks"]["SMO"] >= 1


def test_a_tuned_path_that_differs_fails_the_run_and_marks_its_report(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FAULT)
    printed = mie("replicate", *PART, "--out", tmp_path / "out", status=1, PYTHONPATH=str(tmp_path)).stdout
    assert "Spot check FAILED" in printed and "Spot check FAILED" in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize("study", ["2020", "2017"])
def test_every_tuned_path_is_chosen_within_3_percent_of_the_time(study):
    summaries = {task: Output(seconds=cost(task).seconds) for task in plan(study).tasks}
    chosen = choose(list(summaries), summaries)
    assert {path for path, tasks in chosen.items() if tasks} == {
        task.work.kind for task in summaries
    } & TUNED_PATHS.keys()
    plain = sum(TUNED_PATHS[path] * summaries[task].seconds for path, tasks in chosen.items() for task in tasks)
    assert plain < 0.03 * sum(output.seconds for output in summaries.values())


@pytest.fixture(scope="module")
def imputed_by_amelia(tmp_path_factory):
    choices = {"datasets": "connectionist_bench", "scenarios": "7", "methods": "EMB_Hom", "learners": "NB"}
    folder = tmp_path_factory.mktemp("amelia")
    mie(
        "replicate",
        *(word for name, text in choices.items() for word in (f"--{name}", text)),
        "--set",
        "m=1",
        "--out",
        folder,
    )
    [task] = (task for task in plan(**choices, settings=["m=1"]).tasks if task.name == "Amelia")
    return folder, task


def test_verify_allows_amelia_its_rounding_and_no_more(imputed_by_amelia, quickly):
    folder, task = imputed_by_amelia
    store = Store.inside(folder, stock=False)
    assert "All are identical" in quickly("verify", folder, "--all")
    honest = store.load(task.key)
    for output, said in (
        (replace(honest, arrays={"cells": honest.arrays["cells"] + 1e-5}), "cells differ"),
        (replace(honest, facts={**honest.facts, "EM iterations": 1}), "EM iterations was stored as 1"),
    ):
        store.save(task, output)
        assert said in " ".join(quickly("verify", folder, "--all", status=1).split())

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from commands import accuracies, mie, refusal
from planning import plan

from mie_replica.engine.store import Store
from mie_replica.results.reuse import reuse
from mie_replica.studies.catalogue import write_report

PART = ("--datasets", "post_operative", "--scenarios", "7", "--methods", "SI,MICE_Hom", "--learners", "NB")


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """A replication, and then an audit, each in its usual folder."""
    home = tmp_path_factory.mktemp("audit")
    mie("replicate", *PART, cwd=home)
    return home / "mie-results", mie("audit", *PART, "--controls", "Imputation, mechanism", cwd=home)


def test_the_audit_takes_the_replications_tasks_and_adds_its_columns(audited):
    folder, done = audited
    assert f"Took {len(Store.inside(folder / '2020', False).keys())} finished tasks" in done.stderr
    results = pd.read_csv(folder / "audit/results.csv")
    assert set(results.query("method == 'MICE_Hom'").mechanism) == {"authors", "MAR", "MNAR"}
    unchanged = results.query("mechanism == 'authors' and protocol == 'published'").set_index("method").accuracy
    assert accuracies(folder / "2020").tolist() == unchanged[["MICE_Hom", "SI"]].tolist()
    assert "Against ordinary bagging on SI, a vote on MI differs by" in " ".join(done.stdout.split())
    assert (folder / "audit/figures/figure-1.pdf").exists()


def test_an_audit_is_verified_merged_and_planned_like_any_study(audited, tmp_path):
    folder = audited[0] / "audit"
    assert "All are identical" in mie("verify", folder, "--sample", 12).stdout
    mie("merge", folder, "--out", tmp_path)
    assert (tmp_path / "comparison.csv").read_bytes() == (folder / "comparison.csv").read_bytes()
    count = len(Store.inside(folder, False).keys())
    printed = mie("plan", "--study", "audit", *PART, "--controls", "imputation,mechanism", "--out", folder).stdout
    assert f"{count} tasks, {count} done" in printed


@pytest.mark.parametrize("kept", ["repeat < 0", "method == 'SI'", "mechanism == 'MAR'"])
def test_a_report_needs_no_complete_contrast(audited, tmp_path, kept):
    folder = Path(shutil.copytree(audited[0] / "audit", tmp_path / "audit"))
    pd.read_csv(folder / "results.csv").query(kept).to_csv(folder / "results.csv", index=False)
    write_report(folder)
    assert "no pair of scores" in (folder / "report.html").read_text()


def test_a_fit_is_not_reused_where_the_imputation_under_it_came_out_otherwise(audited, tmp_path):
    tasks = plan("2020", datasets="post_operative", scenarios="7", methods="SI", learners="NB").tasks
    source, target = Store.inside(audited[0] / "2020", False), Store(tmp_path)
    (imputation,) = (task for task in tasks if task.name == "MeanOrMode")
    output = source.load(imputation.key)
    target.save(imputation, replace(output, arrays={"cells": output.arrays["cells"] + 1}))
    reuse(tasks, source, target)
    assert {task.name for task in tasks if task.key in target.keys()} == {"Divide", "Mask", "MeanOrMode"}  # noqa: SIM118


@pytest.mark.parametrize(("protocol", "controls"), [("published", "imputation,forest"), ("sound", "labels")])
def test_an_unchanged_arm_is_the_2020_studys_own_task(protocol, controls):
    methods = "MD,SI,MICE_Hom,EMB_Hom,MICE_SE,EMB_SE" + ",RFI" * (protocol == "published")
    theirs = plan("2020", datasets="spect", scenarios="12", methods=methods, protocol=protocol).tasks
    ours = plan("audit", datasets="spect", scenarios="12", controls=controls).tasks
    assert {task.key for task in theirs} < {task.key for task in ours}


def test_no_task_is_planned_twice_and_m_copies_are_m_copies():
    whole = plan("audit", datasets="spect,ecoli")
    assert len({task.key for task in whole.tasks}) == len(whole.tasks)
    results = [row for row in whole.rows if row.sheet == "results" and row.known["protocol"] == "published"]
    for row in results:
        stacked = row.known["method"].endswith("_SE")
        models = row.tasks[0].train.models if stacked else row.tasks[:-1]
        assert len({model.train.key for model in models}) == row.known["m"]
    assert {row.known["m"] for row in results} == {1, 2, 3, 5, 10, 20}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("audit", "--controls", "label"), "did you mean labels?"),
        (("audit", "--controls", "targets", "--datasets", "ecoli"), "No control applies"),
        (("audit", "--study", "2017"), "2020"),
        (("audit", "--reuse", "."), "record.json"),
        (("plan", "--controls", "labels"), "The 2020 study has no controls"),
    ],
)
def test_wrong_input_gets_one_line(tmp_path, arguments, words):
    assert words in refusal(*arguments, cwd=tmp_path)
    assert not list(tmp_path.iterdir())

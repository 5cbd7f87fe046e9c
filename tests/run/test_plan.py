"""The cost of the whole paper, and the way round what is out of reach."""

import io

import pandas as pd
from commands import mie
from own_tables import patients
from run.toys import task_files

from mie_replica.engine import machine

FOREST = ("--datasets", "forest_cover", "--scenarios", 9, "--methods", "RFI", "--learners", "NB")


def test_the_whole_paper_is_costed_by_table_and_method(tmp_path):
    printed = mie("plan", "--preset", "full", "--csv", "--out", tmp_path).stdout
    costs = pd.read_csv(io.StringIO(printed)).set_index(["dataset", "method"])
    assert len(costs.index.unique("dataset")) == 20 and (costs.cpu_hours > 0).all()
    assert costs.cpu_hours["isolet", "imputing by MICE"] > 100 * costs.cpu_hours["ecoli", "imputing by MICE"]


def test_what_is_out_of_reach_is_said_first_with_the_way_round(tmp_path, quickly):
    planned = quickly("plan", *FOREST, "--out", tmp_path / "out")
    run_without_data = mie("replicate", *FOREST, "--out", tmp_path / "out", "--data-dir", tmp_path, status=2)
    for printed in (planned, run_without_data.stderr):
        assert "Out of reach: imputing by RFI on forest_cover" in printed and "--ranger forest_cover" in printed
    assert "--ranger" not in quickly("plan", *FOREST, "--ranger", "forest_cover", "--out", tmp_path / "out")
    assert "Out of reach" not in quickly("plan", "--preset", "bundled", "--out", tmp_path / "out")


def test_a_shortage_of_memory_is_said_first(tmp_path, quickly, monkeypatch):
    monkeypatch.setattr(machine, "memory", lambda: 1 << 28)
    assert "Short of memory: tasks on forest_cover" in quickly("plan", *FOREST, "--out", tmp_path)


def test_an_evaluation_is_planned_as_it_is_run(tmp_path, quickly):
    patients().to_csv(table := tmp_path / "patients.csv", index=False)
    choices = ("--target", "outcome", "--methods", "SI", "--learners", "NB", "--folds", 3, "--out", tmp_path / "out")
    command = ("plan", "--study", "evaluate", "--datasets", table, *choices)
    assert " 0 done" in quickly(*command)
    quickly("evaluate", table, *choices)
    count = len(task_files(tmp_path / "out"))
    assert f"{count} tasks, {count} done" in quickly(*command)
    assert "name its file in --datasets" in quickly("plan", "--study", "evaluate", status=2)
    assert "takes no --folds" in quickly("plan", "--folds", 3, status=2)

import json
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest
from commands import mie
from run.toys import TINY, substance, task_files

from mie_replica.engine.graph import Output
from mie_replica.engine.store import Store


@pytest.fixture(scope="module")
def other_machine(tmp_path_factory):
    """Shares scenario 12 with the undisturbed run, and adds scenario 2."""
    folder = tmp_path_factory.mktemp("other")
    mie("replicate", *TINY, "--scenarios", "2,12", "--out", ".", "--jobs", 1, cwd=folder)
    return folder


def rewrite(folder, change):
    """Changes one stored fit."""
    store = Store.inside(folder, stock=False)
    key = next(key for key, path in sorted(task_files(folder).items()) if b'"task": "NB"' in path.read_bytes())
    store.save(SimpleNamespace(key=key, name="NB"), change(store.load(key)))
    return key


def edit_first_result(folder, **cells):
    results = pd.read_csv(folder / "results.csv", dtype=str)
    results.loc[0, list(cells)] = list(cells.values())
    results.to_csv(folder / "results.csv", index=False)


def test_folders_merge_into_what_one_machine_would_have_made(undisturbed, other_machine, copy, tmp_path, quickly):
    (first, selection), out = undisturbed, tmp_path / "deep" / "merged"
    mie("merge", first, other_machine, "--out", out, MIE_HOME=str(tmp_path / "no-toolchain"))
    assert (out / "report.html").exists() and not (tmp_path / "no-toolchain").exists()
    quickly("replicate", *TINY, "--scenarios", 2, "--out", copy, "--jobs", 1)
    assert substance(out) == substance(copy)

    assert "Copied 0 tasks" in quickly("merge", other_machine, out, first, "--out", out)
    runs = json.loads((out / "record.json").read_text())["runs"]
    assert len(runs) == 2 and other_machine in [(out / run["started_in"]).resolve() for run in runs]
    assert "left: 0 s" in quickly("plan", *selection, "--out", out)


@pytest.mark.parametrize("failed_first", [True, False])
def test_a_number_takes_a_failures_place(undisturbed, copy, tmp_path, quickly, failed_first):
    rewrite(copy, lambda output: Output(status="NB failed: timed out"))
    edit_first_result(copy, accuracy="", status="NB failed: timed out")
    folders = (copy, undisturbed[0]) if failed_first else (undisturbed[0], copy)
    quickly("merge", *folders, "--out", tmp_path / "out")
    assert substance(tmp_path / "out") == substance(undisturbed[0])


def test_a_run_that_was_killed_gives_its_whole_tasks(undisturbed, copy, tmp_path, quickly):
    for sheet in copy.glob("*.csv"):
        sheet.unlink()
    next(iter(task_files(copy).values())).write_bytes(b"{")
    quickly("merge", copy, "--out", tmp_path / "out")
    assert len(task_files(tmp_path / "out")) == len(task_files(undisturbed[0])) - 1


@pytest.mark.parametrize("name", ["study", "protocol"])
def test_other_studies_or_protocols_are_refused_by_name(undisturbed, copy, tmp_path, quickly, name):
    record = json.loads((copy / "record.json").read_text())
    record[name] = "other"
    (copy / "record.json").write_text(json.dumps(record))
    line = quickly("merge", undisturbed[0], copy, "--out", tmp_path / "out", status=2)
    assert f"has {name} " in line and str(copy) in line and not (tmp_path / "out").exists()


def test_folders_that_disagree_are_refused_and_nothing_changes(undisturbed, copy, tmp_path, quickly):
    out = shutil.copytree(undisturbed[0], tmp_path / "out")
    key = rewrite(
        copy,
        lambda output: replace(output, arrays={"probabilities": output.arrays["probabilities"] / 2}, machine="Z80"),
    )
    line = quickly("merge", copy, "--out", out, status=2)
    assert key in line and "Z80" in line
    edit_first_result(copy, accuracy="1.5")
    assert "accuracy differs for dataset post_operative" in quickly("merge", copy, "--out", out, status=2)
    assert substance(out) == substance(undisturbed[0])


def test_rows_of_other_code_or_settings_are_merged_apart(undisturbed, copy, other_machine, tmp_path, quickly):
    edit_first_result(copy, accuracy="1.5", task="from other code")
    quickly("replicate", *TINY, "--scenarios", 1, "--set", "NB=-K", "--out", tmp_path / "kernel", "--jobs", 1)
    quickly("merge", copy, other_machine, tmp_path / "kernel", "--out", tmp_path / "out")
    results = pd.read_csv(tmp_path / "out/results.csv")
    assert results.query("status != 'ok'")[["accuracy", "status"]].values.tolist() == [[1.5, "stale"]]
    assert results.settings.value_counts().to_dict() == {"NB=-K": 2}
    quickly("merge", undisturbed[0], "--out", tmp_path / "out")
    assert set(pd.read_csv(tmp_path / "out/results.csv").status) == {"ok"}


def test_a_folder_without_results_is_refused(undisturbed, tmp_path, quickly):
    assert "record.json" in quickly("merge", undisturbed[0], tmp_path, "--out", tmp_path / "out", status=2)

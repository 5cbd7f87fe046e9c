"""A row says which task it came from, and a number of other code never passes for today's."""

import json
import re
import shutil
import subprocess
from importlib.metadata import version

import pandas as pd
import pytest
from commands import ROOT, mie
from planning import plan
from run.toys import task_files

from mie_replica.engine import graph
from mie_replica.experiment import planner
from mie_replica.methods import missingness
from mie_replica.methods.imputers import MeanOrMode
from mie_replica.results.sheets import read_results
from mie_replica.studies.catalogue import write_report
from mie_replica.toolchain.lock import versions

PART = ("--datasets", "post_operative", "--methods", "MD,SI", "--learners", "NB", "--jobs", 1)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    mie("replicate", *PART, "--scenarios", "1,12", "--out", folder)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


@pytest.fixture
def changing(monkeypatch):
    """A monkeypatch whose changes reach the keys."""
    graph.revision.cache_clear()
    yield monkeypatch
    graph.revision.cache_clear()


def statuses(folder):
    return read_results(folder).results.set_index(["scenario", "method"]).status.to_dict()


def keys():
    graph.revision.cache_clear()
    return {
        row.known["method"]: row.key for row in plan(datasets="ecoli", scenarios="0,7").rows if row.sheet == "results"
    }


def test_each_row_names_its_task_and_each_run_its_release(original):
    results = read_results(original)
    for sheet in (results.results, results.imputations, results.gaps, results.datasets):
        assert set(sheet.task) <= task_files(original).keys() and len(sheet)
    [run] = results.record["runs"]
    assert run["version"] == version("mie-replica")
    head = subprocess.run(["git", "-C", ROOT, "rev-parse", "HEAD"], capture_output=True, text=True).stdout.strip()
    assert run["commit"].removesuffix("-dirty") == (head or "unknown")


def test_keys_follow_numpy_and_what_a_mask_recipe_does(changing):
    before = keys()
    changing.setitem(versions(), "NumPy", "1.0")
    assert [method for method, key in keys().items() if key == before[method]] == ["complete"]
    changing.undo()

    def published_mask(*arguments):
        return missingness.published_mask(*arguments)[::-1]

    changing.setattr(planner, "published_mask", published_mask)
    assert [method for method, key in keys().items() if key == before[method]] == ["complete"]


def test_a_narrower_run_after_a_change_names_what_it_left_stale(folder, quickly, changing):
    changing.setattr(MeanOrMode, "version", 99)
    assert "Stale: 2 of these scores" in quickly("report", folder)
    quickly("replicate", *PART, "--scenarios", 1, "--out", folder)
    assert statuses(folder) == {(1, "MD"): "ok", (1, "SI"): "ok", (12, "MD"): "ok", (12, "SI"): "stale"}
    write_report(folder)
    assert "Stale, and left out: 1 score" in (folder / "report.html").read_text(encoding="utf-8")
    replicated = pd.read_csv(folder / "comparison.csv").query("table == 11").dropna(subset="replicated")
    assert set(zip(replicated.scenario, replicated.method, strict=True)) == {("1", "MD"), ("1", "SI"), ("12", "MD")}
    quickly("replicate", *PART, "--scenarios", 12, "--out", folder)
    assert set(statuses(folder).values()) == {"ok"}


def test_a_failed_recomputation_takes_the_old_numbers_place(folder, quickly, changing):
    changing.setattr(MeanOrMode, "version", 99)
    quickly("replicate", *PART, "--scenarios", "1,12", "--timeout", 0.001, "--out", folder, status=1)
    results = read_results(folder).results.query("method == 'SI' and scenario == 12")
    assert results.status.str.contains("timed out").all() and results.accuracy.isna().all()


def test_an_edited_task_file_is_named_and_computed_again(original, folder, quickly):
    path = task_files(folder)[read_results(folder).results.task[0]]
    path.write_bytes(re.sub(rb'"accuracy": \d', b'"accuracy": 9', path.read_bytes()))
    assert f"Damaged task. {path}" in quickly("verify", folder, "--sample", 1, status=1)
    quickly("replicate", *PART, "--scenarios", "1,12", "--out", folder)
    assert read_results(folder).results.accuracy.equals(read_results(original).results.accuracy)
    assert b'"accuracy": 9' not in path.read_bytes()


def test_a_folder_without_tasks_is_extended_and_verified_without_redoing_it(folder, quickly):
    shutil.rmtree(folder / "tasks")
    before = (folder / "results.csv").read_text()
    assert "left: 0 s" in quickly("plan", *PART, "--scenarios", "1,12", "--out", folder)
    quickly("replicate", *PART, "--scenarios", "1,12", "--out", folder)
    assert not task_files(folder)
    quickly("replicate", *PART, "--scenarios", 1, "--repeats", "3-4", "--out", folder)
    assert (folder / "results.csv").read_text().startswith(before)
    assert read_results(folder).results.repeat.tolist() == [1] * 4 + [3, 3, 4, 4]
    assert "4 scores that have no stored task, computed 4 again" in quickly("verify", folder)
    (folder / "results.csv").write_text(re.sub(r"NB,\d", "NB,9", (folder / "results.csv").read_text(), count=1))
    assert "Changed result. results.csv" in quickly("verify", folder, status=1)


@pytest.mark.parametrize("name", ["run-2020", "evaluation"])
def test_a_folder_of_format_1_reports_merges_and_extends_with_every_score_kept(name, tmp_path):
    home = shutil.copytree(ROOT / "tests/released", tmp_path / "released")
    stored = pd.read_csv(home / name / "results.csv", dtype=str)
    [run] = json.loads((home / name / "record.json").read_text())["runs"]
    mie("report", name, cwd=home)
    assert (home / name / "report.html").exists()
    mie("merge", name, "--out", "merged", cwd=home)
    mie(*run["command"].split()[1:], "--methods", "MD", cwd=home)
    for folder in ("merged", name):
        now = pd.read_csv(home / folder / "results.csv", dtype=str)
        assert now[: len(stored)][stored.columns].equals(stored)
        if name == "evaluation":
            assert set(now.settings[: len(stored)]) == {"defaults=0.2"}
        assert now.task[now.settings.isna()].str.len().eq(32).all()
        assert json.loads((home / folder / "record.json").read_text())["format"] == 2
    assert set(now[len(stored) :].method) == {"MD"}
    if name == "evaluation":  # Today's defaults give rows of their own, beside the stored ones.
        mie(*run["command"].split()[1:], cwd=home)
        now = pd.read_csv(home / name / "results.csv", dtype=str)
        assert now[: len(stored)][stored.columns].equals(stored) and (now.method == "MICE_Hom").sum() == 2
    else:  # Today's code still gives what was stored.
        assert "All are identical" in mie("verify", name, "--all", cwd=home).stdout


def test_a_departure_and_a_seed_of_format_1_become_settings(tmp_path, quickly):
    home = shutil.copytree(ROOT / "tests/released", tmp_path / "released")
    results = pd.read_csv(path := home / "run-2020/results.csv")
    results.assign(departure=["RFI grew its forests with ranger."] + [""] * (len(results) - 1)).to_csv(
        path, index=False
    )
    assert read_results(path.parent).results.settings[:2].tolist() == ["missforest.backend=ranger", ""]
    record = home / "evaluation/record.json"
    record.write_text(record.read_text().replace('-2-0"', '-2--7"'))
    assert set(read_results(record.parent).results.settings) == {"defaults=0.2; seed=-7"}
    quickly("merge", record.parent, "--out", tmp_path / "merged")
    assert set(read_results(tmp_path / "merged").results.status) == {"ok"}


def test_a_row_of_format_1_on_an_unconverged_chain_is_stale(tmp_path, quickly):
    folder = shutil.copytree(ROOT / "tests/released/run-2020", tmp_path / "old")
    copies = pd.read_csv(folder / "imputations.csv")
    copies.loc[copies.eval("imputer == 'EMB' and copy == 2"), "notes"] += " | EM did not converge"
    copies.to_csv(folder / "imputations.csv", index=False)
    quickly("merge", folder, "--out", tmp_path / "new")
    assert [method for (_, method), status in statuses(tmp_path / "new").items() if status == "stale"] == ["EMB_Hom"]


def test_rows_of_format_1_from_other_packages_are_stale(tmp_path, quickly):
    folder = shutil.copytree(ROOT / "tests/released/run-2020", tmp_path / "old")
    (folder / "record.json").write_text((folder / "record.json").read_text().replace('"3.9.3"', '"3.8.0"'))
    quickly("merge", folder, "--out", tmp_path / "new")
    assert set(statuses(tmp_path / "new").values()) == {"stale"}

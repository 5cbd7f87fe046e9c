"""The cost of the whole paper, and the way round what is out of reach."""

import io
import json
import resource

import pandas as pd
from commands import mie

from mie_replica.engine import machine
from mie_replica.results.sheets import read_rows

FOREST = ("--datasets", "forest_cover", "--scenarios", 9, "--methods", "RFI", "--learners", "NB")


def test_the_whole_paper_is_costed_by_table_and_method_in_under_5_seconds(tmp_path):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = mie("plan", "--preset", "full", "--csv", "--out", tmp_path).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime < 5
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


def test_ranger_is_recorded_wherever_it_counts_and_never_mixed(tmp_path, quickly):
    command = ("replicate", "--datasets", "post_operative", "--scenarios", 1, "--learners", "NB", "--out", tmp_path)
    mie(*command, "--methods", "SI,RFI", "--ranger", "Post_Operative", "--jobs", 1)
    for sheet, column in (("results", "method"), ("imputations", "imputer")):
        departures = read_rows(tmp_path, sheet).set_index(column).departure
        assert departures["SI"] == "" and "ranger" in departures["RFI"]
    assert json.loads((tmp_path / "record.json").read_text())["runs"][0]["departures"] == [departures["RFI"]]
    verdicts = pd.read_csv(tmp_path / "comparison.csv").dropna(subset="replicated")
    notes = verdicts[verdicts.method == "RFI"].note
    assert len(notes) and notes.str.contains("ranger").all()
    assert "ranger, not" in (tmp_path / "report.html").read_text()

    before = (tmp_path / "results.csv").read_text()
    assert "RFI on post_operative with a departure" in quickly(*command, "--methods", "RFI", status=2)
    quickly(*command, "--methods", "SI")
    assert (tmp_path / "results.csv").read_text() == before
    assert "--ranger changes only" in quickly(*command, "--methods", "SI", "--ranger", "post_operative", status=2)

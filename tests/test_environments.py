"""Other systems, and the odd corners of an ordinary one."""

import os

import pandas as pd
import pytest
from commands import ROOT, mie, refusal

from mie_replica import toolchain
from mie_replica.engine.doctor import examine
from mie_replica.engine.executors.process import Process
from mie_replica.toolchain.paths import FINISHED, Toolchain

TABLE = ROOT / "tests" / "awkward" / "one_feature.csv"
LATIN_1 = os.fsdecode("café".encode("latin-1"))
AS_ON_A_MAC = """
import os, pathlib, platform
from mie_replica.engine import machine
from mie_replica.toolchain import environment
platform.system, platform.machine, platform.libc_ver = lambda: "Darwin", lambda: "arm64", lambda: ("", "")
machine.MEMBERSHIP = environment.CPU_INFO = pathlib.Path("/absent")
del os.sched_getaffinity
"""


@pytest.fixture
def mac(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(AS_ON_A_MAC)
    return {"PYTHONPATH": str(tmp_path), "MIE_HOME": str(tmp_path / "home"), "cwd": tmp_path}


@pytest.fixture(scope="module")
def odd_names(tmp_path_factory):
    """The folder and the output of an evaluation with Latin-1 file names, and escape codes in a column's name."""
    out = tmp_path_factory.mktemp("names") / LATIN_1
    pd.read_csv(TABLE).assign(**{"\x1b]0;title\x07\x9b2J": 1}).to_csv(table := out.with_suffix(".csv"), index=False)
    quick = ("--methods", "MD,SI", "--learners", "NB", "--folds", 2, "--jobs", 1)
    return out, mie("evaluate", table, "--target", "label", *quick, "--out", out, COLUMNS="300")


@pytest.mark.parametrize(
    "command",
    [
        ("doctor",),
        ("replicate", "--datasets", "ecoli"),
        ("fit", TABLE, "--target", "label", "--out", "model"),
    ],
    ids=lambda command: command[0],
)
def test_on_another_system_a_command_that_needs_the_toolchain_points_to_the_container(mac, command):
    assert "this is Darwin arm64; use the container, as docs/container.md shows" in refusal(*command, **mac)


def test_on_another_system_plan_and_report_work(mac, odd_names):
    assert "Estimated time left" in mie("plan", **mac).stdout
    folder, _ = odd_names
    (folder / "report.html").unlink()
    mie("report", folder, **mac)
    assert (folder / "report.html").exists()


def test_mice_runs_through_a_link_beside_a_latin_1_variable_and_with_warnings_as_errors(monkeypatch, tmp_path):
    toolchain.ensure()
    (tmp_path / "link").symlink_to(toolchain.home())
    monkeypatch.setenv("MIE_HOME", str(tmp_path / "link"))
    monkeypatch.setenv("FAVOURITE", LATIN_1)
    monkeypatch.setenv("PYTHONWARNINGS", "error")
    with Process() as process:
        assert process.call(examine, "mice")[1] == "filled 10 of 10 missing values"


def test_a_toolchain_that_was_moved_gets_one_line(tmp_path):
    moved = Toolchain(tmp_path / toolchain.ensure().root.name)
    (moved.r_home / "bin").mkdir(parents=True)
    (moved.r_home / "bin" / "R").write_text(f"#!/bin/sh\nR_HOME_DIR={tmp_path}/before\n")
    (moved.prefix / FINISHED).touch()
    assert f"set up as {tmp_path}/before, and that path is gone" in refusal("doctor", MIE_HOME=str(tmp_path))


def test_names_that_are_not_utf_8_or_hold_escape_codes_are_spelled_out(odd_names):
    out, done = odd_names
    assert r"\x1b]0;title\x07\x9b2J" in done.stdout and r"caf\xe9/report.html" in done.stdout
    assert not {"\x1b", "\x07", "\x9b"} & set(done.stdout + done.stderr)
    assert set(pd.read_csv(out / "results.csv")["dataset"]) == {"caf?"}
    assert r"caf\xe9\x1b" in refusal("impute", f"{LATIN_1}\x1b", "--imputer", "si", "--out", out / "copies")

"""What a long run meets, from the command line."""

import json
import os
import random
import resource
import shutil
import signal
import time
from pathlib import Path

import pytest
from commands import MIE, mie, refusal
from run.toys import TINY, alive, started, substance, task_files, wait_until

from mie_replica.engine.files import UNFINISHED
from mie_replica.results import runner
from mie_replica.results.folder import Folder


def stamps(folder):
    return {key: path.stat().st_mtime_ns for key, path in task_files(folder).items()}


def test_a_run_killed_at_20_random_moments_equals_an_undisturbed_one(undisturbed, tmp_path):
    (reference, selection), out, dice = undisturbed, tmp_path / "out", random.Random(7)
    command, tasks, kept = ("replicate", *selection, "--out", out, "--jobs", 1), len(task_files(reference)), {}
    # Some kills fall on the start, most among the tasks, and the last ones on the sheets and the report.
    for count in sorted(dice.randint(-tasks // 4, tasks + tasks // 4) for _ in range(20)):
        with started(*command) as run:
            wait_until(lambda: len(task_files(out)) >= min(count, tasks))  # noqa: B023
            time.sleep(dice.random() * (0.01 if 0 < count < tasks else 1))
            run.kill()
            assert run.wait() == -signal.SIGKILL
        assert stamps(out).items() >= kept.items()
        kept = stamps(out)
    mie(*command)
    assert substance(out) == substance(reference)
    assert (out / "report.html").exists() and not list(out.rglob(f"*{UNFINISHED}"))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_a_run_shows_in_plan_keeps_others_out_and_stops_with_all_its_processes(tmp_path, quickly, ending):
    selection = ("--datasets", "abalone", "--scenarios", "0,12", "--methods", "RFI", "--learners", "SMO,RF")
    selection += ("--repeats", 1, "--out", tmp_path / "out")
    (scratch := tmp_path / "scratch").mkdir()

    def loaded(library):
        return any(library in Path(f"/proc/{child.pid}/maps").read_text() for child in run.children())

    with started("replicate", *selection, "--jobs", 2, TMPDIR=str(scratch)) as run:
        wait_until(lambda: loaded("libjvm.so") and loaded("randomForest.so"))
        assert "A run is in progress" in quickly("plan", *selection)
        assert "Another run is writing" in quickly("replicate", *selection, status=2)
        everyone, done = [run.pid, *(child.pid for child in run.children(recursive=True))], stamps(tmp_path / "out")
        os.killpg(run.pid, ending)
        wait_until(lambda: not any(map(alive, everyone)), seconds=3)
        if ending == signal.SIGINT:
            assert run.wait() == 130 and "Finished work is kept" in run.stderr.read()
    assert done and stamps(tmp_path / "out").items() >= done.items()
    assert not list(scratch.iterdir())
    assert "in progress" not in quickly("plan", *selection)


def test_a_full_disk_is_named_and_the_run_resumes(undisturbed, tmp_path, quickly):
    reference, selection = undisturbed
    command = ("replicate", *selection, "--out", tmp_path, "--jobs", 1)
    with started(*command) as run:
        wait_until(lambda: len(task_files(tmp_path)) > 1)
        run.rlimit(resource.RLIMIT_FSIZE, (100, 100))
        (line,) = run.stderr.read().splitlines()
        assert run.wait() == 2 and "File too large" in line and str(tmp_path) in line
    done = stamps(tmp_path)
    assert done and not list(tmp_path.rglob(f"*{UNFINISHED}"))
    quickly(*command)
    assert substance(tmp_path) == substance(reference) and stamps(tmp_path).items() >= done.items()


def test_truncated_files_are_made_again_and_no_others(undisturbed, copy, quickly):
    reference, selection = undisturbed
    before, cut = stamps(copy), sorted(task_files(copy))[::40]
    for path in map(task_files(copy).get, cut):
        os.truncate(path, path.stat().st_size // 2)
    assert f"{len(before) - len(cut)} done" in quickly("plan", *selection, "--out", copy)
    quickly("replicate", *selection, "--out", copy, "--jobs", 1)
    assert substance(copy) == substance(reference)
    assert sorted(key for key, stamp in stamps(copy).items() if stamp != before[key]) == cut


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.rpartition(",ok")[0],
        lambda text: text.replace(",", ";"),
        lambda text: text + text.splitlines()[-1],
        lambda text: text.replace(",ok,", "n.a.,ok,", 1),
    ],
)
def test_a_damaged_sheet_is_named_and_left_alone(undisturbed, copy, quickly, tmp_path, damage):
    reference, selection = undisturbed
    sheet = copy / "results.csv"
    sheet.write_text(damaged := damage(sheet.read_text()))
    for command in (
        ("replicate", *selection, "--out", copy),
        ("report", copy),
        ("merge", copy, "--out", tmp_path / "m"),
    ):
        assert f"Cannot read {sheet}" in quickly(*command, status=2)
    assert sheet.read_text() == damaged
    sheet.unlink()
    quickly("replicate", *selection, "--out", copy)
    assert substance(copy) == substance(reference)


def test_a_sheet_keeps_a_users_column_and_sheds_blank_rows(undisturbed, copy, quickly):
    sheet = copy / "results.csv"
    header, *lines = sheet.read_text().splitlines()
    sheet.write_text("\n".join([f"{header},remark", *(f"{line},seen" for line in lines), ",,,,,,,,,,"]))
    quickly("replicate", *undisturbed[1], "--out", copy)
    assert sheet.read_text().splitlines()[1:] == [f"{line},seen" for line in lines]


def test_a_time_out_is_recorded_and_stays_until_it_is_retried(undisturbed, copy, quickly):
    reference, selection = undisturbed
    named = {path: json.loads(path.read_bytes().partition(b"\n")[0])["task"] for path in task_files(copy).values()}
    next(path for path, name in named.items() if name == "Score").unlink()
    command = ("replicate", *selection, "--out", copy, "--jobs", 1)
    assert "results failed" in quickly(*command, "--stock", "--timeout", 0.001, status=1)
    assert "timed out" not in (copy / "results.csv").read_text(), "a failure of the same task took a number's place"
    (copy / "results.csv").unlink()
    assert "1 results failed" in quickly(*command, "--timeout", 0.001, status=1)
    quickly(*command, status=1)
    assert ",,Score failed: timed out" in (copy / "results.csv").read_text()
    assert "1 results have failed" in quickly("plan", *selection, "--out", copy)
    quickly(*command, "--retry-failed")
    assert substance(copy) == substance(reference)


def test_a_long_run_writes_its_sheets_as_it_goes(tmp_path, quickly, monkeypatch):
    monkeypatch.setattr(runner, "SECONDS_BETWEEN_SHEETS", 0)
    counts, save = set(), Folder.save_sheets

    def counting(folder):
        counts.add(len(folder.sheet("results")))
        save(folder)

    monkeypatch.setattr(Folder, "save_sheets", counting)
    quickly("replicate", *TINY, "--scenarios", 1, "--out", tmp_path, "--jobs", 1)
    assert counts == {0, 1, 2}


@pytest.mark.parametrize(
    ("name", "text"), [("thesis.tex", "mine"), ("record.json", '{"format": 1}'), ("record.json", "[")]
)
def test_a_folder_that_holds_something_else_is_left_alone(tmp_path, quickly, name, text):
    (tmp_path / name).write_text(text)
    assert str(tmp_path) in quickly("replicate", *TINY, "--out", tmp_path, status=2)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: text}


def test_a_folder_of_another_protocol_is_refused_by_name(copy, quickly):
    assert "protocol published, not sound" in quickly("replicate", "--protocol", "sound", "--out", copy, status=2)


@pytest.mark.parametrize("command", ["report", "verify"])
def test_a_record_with_an_empty_run_is_named(copy, quickly, command):
    record = json.loads((copy / "record.json").read_text())
    (copy / "record.json").write_text(json.dumps(record | {"runs": [{}]}))
    assert "no readable record.json" in quickly(command, copy, status=2)


def test_an_unwritable_folder_is_named(tmp_path):
    # Root may write anywhere, until it gives that up.
    wrapper = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ("env",)
    if not shutil.which(wrapper[0]):
        pytest.skip("as root, this needs setpriv")
    tmp_path.chmod(0o555)
    line = refusal(*wrapper[1:], MIE, "replicate", *TINY, "--out", tmp_path / "out", program=wrapper[0])
    assert f"Permission denied: {tmp_path}" in line

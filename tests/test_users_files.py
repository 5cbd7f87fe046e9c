"""No command loses a user's file, opens it to others, or leaves their rows lying about."""

import os
import signal
import socket
import stat
import subprocess
import sys
import zipfile

import pytest
from commands import MIE, ROOT
from run.toys import started, wait_until

from mie_replica.data.reader import read_table
from mie_replica.engine.files import write_atomically
from mie_replica.engine.scratch import MARK, Scratch
from mie_replica.errors import InputError
from mie_replica.model import model_file
from mie_replica.model.imputation import check_room, write_copies

TABLE = ROOT / "tests" / "awkward" / "one_feature.csv"
FIRST, SECOND = (read_table(path).sheet for path in (TABLE, TABLE.with_name("no_missing.csv")))


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_copies_replace_an_earlier_set_and_stay_as_private(tmp_path):
    (copy,) = write_copies([FIRST], tmp_path)
    copy.chmod(0o600)
    for _ in range(2):
        check_room(tmp_path, 2, TABLE)
        assert write_copies([SECOND, FIRST], tmp_path)[0] == copy
    assert read_table(copy).sheet.header == SECOND.header
    assert mode(copy) == 0o600


@pytest.mark.parametrize("earlier_copies", [0, 1], ids=["the user's own", "edited"])
def test_a_file_that_impute_did_not_write_is_kept(tmp_path, earlier_copies):
    write_copies([FIRST] * earlier_copies, tmp_path)
    (mine := tmp_path / "imputed-1.csv").write_text("my work")
    with pytest.raises(InputError, match="move or delete it"):
        check_room(tmp_path, 1, TABLE)
    with pytest.raises(InputError, match="move or delete it"):
        write_copies([FIRST], tmp_path)
    assert mine.read_text() == "my work"


def test_a_read_only_copy_or_model_is_kept(tmp_path):
    (copy,) = write_copies([FIRST], tmp_path)
    with zipfile.ZipFile(model := tmp_path / "model", "w") as archive:
        archive.writestr(model_file.DOCUMENT, "{}")
    for path in (copy, model):
        path.chmod(0o444)
    with pytest.raises(InputError, match="is read-only"):
        check_room(tmp_path, 1, TABLE)
    with pytest.raises(InputError, match="is read-only"):
        model_file.check_room(model)


def test_a_replaced_file_keeps_its_mode_and_group(tmp_path):
    (path := tmp_path / "model").touch()
    group = 4321 if os.geteuid() == 0 else max([os.getegid(), *os.getgroups()])
    os.chown(path, -1, group)
    path.chmod(0o640)
    write_atomically(path, b"new")
    assert (path.read_bytes(), mode(path), path.stat().st_gid) == (b"new", 0o640, group)


def test_only_what_a_dead_process_of_this_machine_left_is_swept(tmp_path, monkeypatch):
    code = "from mie_replica.engine.scratch import Scratch; held = Scratch(); print(held.path, flush=True); input()"
    options = {"env": os.environ | {"TMPDIR": str(tmp_path)}, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    (tmp_path / "mie-notes").mkdir()
    with subprocess.Popen([sys.executable, "-c", code], text=True, **options) as other, Scratch(tmp_path) as ours:
        theirs = tmp_path / other.stdout.readline().strip()
        Scratch(tmp_path).remove()
        assert theirs.exists() and mode(theirs) == 0o700
        other.kill()
        other.wait()
        with monkeypatch.context() as elsewhere:
            elsewhere.setattr(socket, "gethostname", lambda: "another-node")
            Scratch(tmp_path).remove()
        assert theirs.exists()
        Scratch(tmp_path).remove()
        assert set(tmp_path.iterdir()) == {ours, tmp_path / "mie-notes"}


def long_imputation(folder):
    return ("impute", TABLE, "--imputer", "mice", "-m", "1000", "--jobs", "1", "--out", folder / "out")


def has_stored_fills(scratch):
    return any(scratch.glob("*/??/*")) and len(list(scratch.glob(f"*/{MARK}"))) == 2


def test_a_closed_terminal_leaves_nothing_behind(tmp_path):
    window, terminal = os.openpty()
    command = ["env", "--default-signal=HUP", "setsid", "--ctty", MIE, *long_imputation(tmp_path)]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}, **streams) as run:
        os.close(terminal)
        try:
            wait_until(lambda: has_stored_fills(tmp_path))
        finally:
            os.close(window)
    assert run.returncode != 0
    assert not list(tmp_path.iterdir())


def test_under_nohup_a_closed_terminal_does_not_stop_the_run(tmp_path):
    with started("--ignore-signal=HUP", MIE, *long_imputation(tmp_path), program="env", TMPDIR=str(tmp_path)) as run:
        wait_until(lambda: has_stored_fills(tmp_path))
        run.send_signal(signal.SIGHUP)
        stored = len(list(tmp_path.glob("*/??/*")))
        wait_until(lambda: run.poll() is not None or len(list(tmp_path.glob("*/??/*"))) > stored + 5)
        assert run.poll() in (None, 0)

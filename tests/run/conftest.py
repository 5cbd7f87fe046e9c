import shutil
import signal
import sys

import pytest
from commands import mie
from run.toys import TINY

from mie_replica import cli
from mie_replica.cli import running, study


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """A local run, and the selection that it ran."""
    folder, selection = tmp_path_factory.mktemp("undisturbed"), (*TINY, "--scenarios", "1,4,7,12", "--repeats", 5)
    mie("replicate", *selection, "--out", folder, "--jobs", 1)
    return folder, selection


@pytest.fixture
def copy(undisturbed, tmp_path):
    return shutil.copytree(undisturbed[0], tmp_path / "copy")


@pytest.fixture
def quickly(monkeypatch, capsys):
    """Runs `mie` in this process and without its report, which saves seconds. Gives what it printed."""
    for module in (running, study):
        monkeypatch.setattr(module, "report_on", lambda folder: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["mie", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        out, err = capsys.readouterr()
        assert (ending.value.code or 0) == status, err
        assert status != 2 or (not out and err.count("\n") == 1)
        return out + err

    return run

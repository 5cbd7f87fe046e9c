import os
import signal
import sys
from pathlib import Path

import pytest
from commands import program
from playwright.sync_api import sync_playwright

from mie_replica import cli
from mie_replica.cli import running, study


@pytest.fixture(scope="session")
def reference_data():
    """The folder of files that may not be redistributed: the UCI originals, the author's files, reference tables."""
    folder = os.environ.get("MIE_REFERENCE_DATA")
    if not folder:
        pytest.skip("set MIE_REFERENCE_DATA to the folder of reference files (docs/architecture.md)")
    return Path(folder)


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


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def chromium(playwright):
    return playwright.chromium.launch(executable_path=program("chromium"))

"""The product and its reference programs, run as a user would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from mie_replica import toolchain
from mie_replica.toolchain.environment import run

ROOT = Path(__file__).parents[1]
MIE = Path(sys.executable).with_name("mie")


def mie(*arguments, status=0, cwd=None, program=MIE, **variables):
    done = subprocess.run(
        [program, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, env=os.environ | variables
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def refusal(*arguments, **options):
    """The one line that a refused command prints."""
    done = mie(*arguments, status=2, **options)
    assert not done.stdout
    *progress, line = done.stderr.splitlines()
    assert all(each.startswith("Setting up") for each in progress)
    return line


def weka_command_line(*arguments):
    tools = toolchain.ensure()
    opens = "--add-opens=java.base/java.lang=ALL-UNNAMED"
    return run(tools, tools.java_home / "bin" / "java", opens, "-cp", ":".join(tools.class_path[1:]), *arguments)


def accuracies(folder):
    results = pd.read_csv(folder / "results.csv")
    return results.set_index(["dataset", "scenario", "repeat", "method", "learner"]).accuracy.sort_index()


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def flowing(text):
    return " ".join(text.split())

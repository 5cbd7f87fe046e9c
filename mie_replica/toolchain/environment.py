"""The environment that R and Java run in. Nothing of the user's own R, Java or locale gets through."""

import os
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from mie_replica.toolchain.paths import Toolchain

# PYTHONWARNINGS could turn the warnings that rpy2 gives at every start into errors.
THE_USERS_OWN = ("R_", "RPY2_", "JAVA_", "_JAVA_", "JDK_", "CLASSPATH", "WEKA_", "LC_", "LANG", "PYTHONWARNINGS")
CPU_INFO = Path("/proc/cpuinfo")


def cpu_info() -> str:
    """Empty on any system but Linux."""
    return CPU_INFO.read_text() if CPU_INFO.exists() else ""


def passes(name: str, value: str) -> bool:
    """rpy2 reads every variable back from R, and stops at one that is not UTF-8."""
    try:
        os.fsencode(name + value).decode()
    except UnicodeDecodeError:
        return False
    return not name.startswith(THE_USERS_OWN)


def environment(tools: Toolchain) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if passes(name, value)}
    if "avx2" in cpu_info():
        # The BLAS kernel decides which donors mice picks. One kernel for most processors keeps machines in step.
        kept.setdefault("OPENBLAS_CORETYPE", "Haswell")
    return kept | {
        **dict.fromkeys(("R_PROFILE", "R_PROFILE_USER", "R_ENVIRON_USER"), os.devnull),
        **dict.fromkeys(("R_LIBS_USER", "R_LIBS_SITE"), str(tools.r_home / "library")),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1"),
        "R_HOME": str(tools.r_home_as_installed()),
        "RPY2_CFFI_MODE": "ABI",
        "JAVA_HOME": str(tools.java_home),
        "WEKA_HOME": str(tools.weka_jar.parent),
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
    }


def enter(tools: Toolchain) -> None:
    """Makes this process one that can embed R and Java."""
    wanted = environment(tools)
    for name in os.environ.keys() - wanted.keys():
        del os.environ[name]
    os.environ.update(wanted)
    if str(tools.rpy2) not in sys.path:
        sys.path.insert(0, str(tools.rpy2))


def run(tools: Toolchain, *command: str | Path, without: Collection[str] = ()) -> str:
    """A program's standard output. Raises CalledProcessError, which holds its standard error."""
    wanted = {name: value for name, value in environment(tools).items() if name not in without}
    return subprocess.run(
        command, env=wanted, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=True
    ).stdout

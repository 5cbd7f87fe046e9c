"""Sets the toolchain up, part by part. A finished part is marked, so that an interrupted set-up resumes."""

import platform
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from rich.console import Console
from rich.status import Status

from mie_replica.errors import InputError
from mie_replica.toolchain.environment import run
from mie_replica.toolchain.lock import OLDEST_GLIBC, locked
from mie_replica.toolchain.paths import Toolchain, java_sources, toolchain


def install_r_and_java(tools: Toolchain, status: Status) -> None:
    from mie_replica.toolchain.conda import install_packages

    total = len(locked()["conda"])
    counts = iter(range(1, total + 1))
    install_packages(tools.prefix, tools.root.parent / "cache", lambda: status.update(f"{next(counts)} of {total}"))


def pip(tools: Toolchain, part: str, *arguments: str | Path) -> None:
    """Runs pip on one locked source archive, so that it comes from the index that the user has set."""
    requirement = tools.root / f"{part}.txt"
    requirement.write_text("{requirement} --hash=sha256:{sha256}\n".format(**locked()[part]))
    run(tools, sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-build-isolation", "-r", requirement)


def install_rpy2(tools: Toolchain, _: Status) -> None:
    # Not from pip's cache, which may hold a build against another R.
    pip(tools, "rpy2", "install", "--no-cache-dir", "--no-user", "--target", tools.rpy2)


def install_weka(tools: Toolchain, _: Status) -> None:
    with TemporaryDirectory() as scratch:
        pip(tools, "weka", "download", "--dest", scratch)
        with tarfile.open(next(Path(scratch).iterdir())) as archive:
            jar = archive.extractfile(locked()["weka"]["member"])
            assert jar
            tools.weka_jar.write_bytes(jar.read())


def compile_java(tools: Toolchain, _: Status) -> None:
    run(tools, tools.java_home / "bin" / "javac", "-cp", tools.weka_jar, "-d", tools.classes, *java_sources())


def unfinished(tools: Toolchain) -> list[tuple[str, Path, Callable[[Toolchain, Status], None]]]:
    parts = [
        ("R, its packages and Java", tools.prefix, install_r_and_java),
        ("rpy2", tools.rpy2, install_rpy2),
        ("Weka", tools.weka_jar.parent, install_weka),
        ("the Java side", tools.classes, compile_java),
    ]
    return [(name, folder, install) for name, folder, install in parts if not (folder / "finished").exists()]


def check_platform(tools: Toolchain) -> None:
    here = (platform.system(), platform.machine(), platform.libc_ver()[0])
    if here != ("Linux", "x86_64", "glibc"):
        raise InputError(
            f"The locked R and Java need x86-64 Linux with glibc {OLDEST_GLIBC} or later, and this is "
            f"{' '.join(here).strip()}; use such a machine or container. `mie report` works anywhere."
        )
    if any(character.isspace() for character in str(tools.root)):
        raise InputError(f"R cannot run from a path with spaces ({tools.root}); set MIE_HOME to a folder without any.")


def cause(error: Exception) -> str:
    if isinstance(error, subprocess.CalledProcessError):
        lines = error.stderr.strip().splitlines() or [str(error)]
        return str(next((line for line in lines if "error" in line.lower()), lines[-1]))
    return " ".join(str(error).split())


def ensure() -> Toolchain:
    """The toolchain, set up first where it has to be."""
    tools = toolchain()
    if not unfinished(tools):
        return tools
    check_platform(tools)
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    try:
        tools.root.mkdir(parents=True, exist_ok=True)
        # One lock for every toolchain in this home, as they share the package cache.
        with console.status("Waiting for another set-up") as status, FileLock(tools.root.parent / "setup.lock"):
            for name, folder, install in unfinished(tools):
                console.print(f"Setting up {name} in {tools.root}")
                status.update("")
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                install(tools, status)
                (folder / "finished").touch()
    except OSError as error:
        raise InputError(
            f"Cannot set up in {tools.root} ({error}); set MIE_HOME to a folder with 3 GB free."
        ) from error
    except Exception as error:  # rattler's errors share no base class
        raise InputError(f"Set-up stopped ({cause(error)}); check the network, then run `mie setup`.") from error
    return tools

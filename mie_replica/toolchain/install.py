"""Sets the toolchain up, part by part. A finished part is marked, so that an interrupted set-up resumes."""

import shutil
import subprocess
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from rich.console import Console
from rich.status import Status

from mie_replica.errors import InputError
from mie_replica.toolchain.archives import SOURCE_PARTS, Archives, pip
from mie_replica.toolchain.conda import install_packages
from mie_replica.toolchain.environment import run
from mie_replica.toolchain.lock import locked
from mie_replica.toolchain.paths import FINISHED, Toolchain, java_sources


def install_r_and_java(tools: Toolchain, archives: Archives, status: Status) -> None:
    install_packages(archives.conda_packages(status.update), tools.prefix, tools.cache / "packages", status.update)


def install_rpy2(tools: Toolchain, archives: Archives, _: Status) -> None:
    # Not from pip's cache, which may hold a build against another R.
    pip("install", "--no-index", "--no-cache-dir", "--no-user", "--target", tools.rpy2, archives.source("rpy2"))


def install_weka(tools: Toolchain, archives: Archives, _: Status) -> None:
    with tarfile.open(archives.source("weka")) as archive:
        jar = archive.extractfile(locked()["weka"]["member"])
        assert jar
        tools.weka_jar.write_bytes(jar.read())


def compile_java(tools: Toolchain, *_: object) -> None:
    run(tools, tools.java_home / "bin" / "javac", "-cp", tools.weka_jar, "-d", tools.classes, *java_sources())


def cause(error: Exception) -> str:
    if isinstance(error, subprocess.CalledProcessError):
        lines = error.stderr.strip().splitlines() or [str(error)]
        return str(next((line for line in lines if "error" in line.lower()), lines[-1])).strip()
    return " ".join(str(error).split())


@contextmanager
def failures_named(folder: Path, when_unwritable: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot set up in {folder} ({error}); {when_unwritable}.") from error
    except Exception as error:  # rattler's errors share no base class
        raise InputError(
            f"Set-up stopped ({cause(error)}); check the network and the free disk space, then run this again."
        ) from error


def standard_error() -> Console:
    return Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


def install(tools: Toolchain, fetched: Path | None) -> None:
    archives = Archives(fetched.absolute(), offline=True) if fetched else Archives(tools.cache / "archives")
    parts: dict[Path, tuple[str, Callable[[Toolchain, Archives, Status], None]]] = {
        tools.prefix: ("R, its packages and Java", install_r_and_java),
        tools.rpy2: ("rpy2", install_rpy2),
        tools.weka_jar.parent: ("Weka", install_weka),
        tools.classes: ("our Java classes", compile_java),
    }
    console = standard_error()
    with failures_named(tools.root, "set MIE_HOME to a folder with 3 GB free"):
        tools.root.mkdir(parents=True, exist_ok=True)
        # One lock for every toolchain in this home, as they share the cache.
        with console.status("Waiting for another set-up") as status, FileLock(tools.root.parent / "setup.lock"):
            for folder in tools.unfinished():
                name, install_part = parts[folder]
                console.print(f"Setting up {name} in {tools.root}")
                status.update("")
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                install_part(tools, archives, status)
                (folder / FINISHED).touch()


def fetch_all(folder: Path) -> None:
    """Gathers what a machine without a network needs for its set-up, and installs nothing."""
    archives = Archives(folder.absolute())
    with failures_named(folder, "choose a folder with 1 GB free"), standard_error().status("Fetching") as status:
        archives.conda_packages(status.update)
        for part in SOURCE_PARTS:
            archives.source(part)

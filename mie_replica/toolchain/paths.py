"""Where the toolchain lives."""

import os
import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from mie_replica.toolchain.lock import digest, lock_id

PACKAGE = Path(__file__).parents[1]
WRAPPER_JARS = ("python-weka-wrapper.jar", "mtj.jar", "core.jar", "arpack_combined.jar")
FINISHED = "finished"


def home() -> Path:
    return Path(os.environ.get("MIE_HOME") or platformdirs.user_cache_dir("mie-replica")).expanduser().absolute()


def sources(name: str) -> Path:
    """`r/`, `java/` or `results/`: inside the package in a wheel, beside it in a checkout."""
    bundled = PACKAGE / "bundled"
    return (bundled if bundled.is_dir() else PACKAGE.parent) / name


@cache
def java_sources() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in sorted(sources("java").rglob("*.java"))}


@dataclass(frozen=True)
class Toolchain:
    root: Path

    def unfinished(self) -> list[Path]:
        """The folders of the parts that are still to be set up, in order."""
        parts = (self.prefix, self.rpy2, self.weka_jar.parent, self.classes)
        return [folder for folder in parts if not (folder / FINISHED).exists()]

    @property
    def cache(self) -> Path:
        return self.root.parent / "cache"

    @property
    def prefix(self) -> Path:
        return self.root / "conda"

    @property
    def r_home(self) -> Path:
        return self.prefix / "lib" / "R"

    def r_home_as_installed(self) -> Path:
        """R knows its folder by the path that set-up used, and objects to any other, such as one through a link."""
        launcher = self.r_home / "bin" / "R"
        named = re.search(rb"^R_HOME_DIR=(.+)", launcher.read_bytes(), re.MULTILINE) if launcher.exists() else None
        return Path(os.fsdecode(named[1])) if named else self.r_home

    @property
    def java_home(self) -> Path:
        return self.prefix / "lib" / "jvm"

    @property
    def rpy2(self) -> Path:
        return self.root / "rpy2"

    @property
    def weka_jar(self) -> Path:
        return self.root / "weka" / "weka.jar"

    @property
    def classes(self) -> Path:
        return self.root / f"classes-{digest(*java_sources().values())}"

    @property
    def class_path(self) -> list[str]:
        """Ours, the locked Weka, and the wrapper's helpers without the later Weka that it bundles."""
        wrapper = find_spec("weka")
        assert wrapper and wrapper.origin
        helpers = [Path(wrapper.origin).with_name("lib") / jar for jar in WRAPPER_JARS]
        return [str(path) for path in (self.classes, self.weka_jar, *helpers)]


def toolchain() -> Toolchain:
    return Toolchain(home() / f"toolchain-{lock_id()}")

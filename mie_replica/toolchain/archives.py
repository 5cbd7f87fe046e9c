"""The locked packages as files in a folder. They are fetched by name, as a channel's index drops old builds."""

import json
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pooch

from mie_replica.errors import InputError
from mie_replica.toolchain.environment import run
from mie_replica.toolchain.fetching import FetchError, fetch
from mie_replica.toolchain.lock import ARCHIVES_FILE, locked
from mie_replica.toolchain.mirror import users_mirror
from mie_replica.toolchain.paths import toolchain

PARALLEL_DOWNLOADS = 6
SOURCE_PARTS = ("rpy2", "weka")


def conda_checksums() -> dict[str, str]:
    """By each archive's path in the channel."""
    paths = json.loads(ARCHIVES_FILE.read_bytes())
    return {paths[name]: package["sha256"] for name, package in locked()["conda"].items()}


@dataclass(frozen=True)
class Archives:
    """Gives verified files, and first fetches those that the folder lacks. An `offline` folder is only read."""

    folder: Path
    offline: bool = False

    def lacks(self, name: str, sha256: str) -> bool:
        path = self.folder / name
        if path.is_file() and pooch.file_hash(path) == sha256:
            return False
        if self.offline:
            raise InputError(
                f"{path} is missing or damaged; run `mie setup --fetch DIR` on a machine with a network and this "
                "version of mie-replica, and copy all of DIR here."
            )
        return True

    def conda_packages(self, tell: Callable[[str], None]) -> list[Path]:
        checksums = conda_checksums()
        if wanted := {name: sha256 for name, sha256 in checksums.items() if self.lacks(name, sha256)}:
            self.fetch_from_channel(wanted, tell)
        return [self.folder / name for name in checksums]

    def fetch_from_channel(self, checksums: dict[str, str], tell: Callable[[str], None]) -> None:
        mirror = users_mirror()

        def fetch_one(name: str) -> None:
            try:
                fetch(f"{mirror.url}/{name}", self.folder / name, checksums[name], **mirror.request_options)
            except FetchError as error:
                raise InputError(
                    f"Cannot download {name} from {urlsplit(mirror.url).hostname or 'the mirror'}: {error}, or name "
                    "another mirror in CONDA_CHANNEL_ALIAS. `mie setup --help` shows how to do without a network."
                ) from error

        # Unlike an executor, this pool does not hold up Ctrl-C until its downloads end.
        with ThreadPool(PARALLEL_DOWNLOADS) as pool:
            for count, _ in enumerate(pool.imap_unordered(fetch_one, checksums), start=1):
                tell(f"Fetched {count} of {len(checksums)}")

    def source(self, part: str) -> Path:
        """A Python package's source archive. pip fetches it, so that it comes from the index that the user has set."""
        requirement, sha256 = locked()[part]["requirement"], locked()[part]["sha256"]
        name = f"{requirement.replace('==', '-')}.tar.gz"
        if self.lacks(name, sha256):
            self.folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.folder) as scratch:
                (pinned := Path(scratch, "requirement.txt")).write_text(f"{requirement} --hash=sha256:{sha256}\n")
                pip("download", "--dest", scratch, "-r", pinned, without=["R_HOME"])  # This machine may have no R.
                next(Path(scratch).glob("*.tar.gz")).replace(self.folder / name)
        return self.folder / name


def pip(*arguments: str | Path, without: Collection[str] = ()) -> None:
    run(toolchain(), sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-build-isolation", without=without)

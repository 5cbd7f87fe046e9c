"""Private temporary folders, which may hold a user's rows. What a killed run leaves, the next one removes."""

import os
import shutil
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

# The lock ends with its process, however that ends. The mark is made once the lock is held.
LOCK, MARK = ".lock", ".claimed"


def prefix() -> str:
    """Some shared file systems keep each machine's locks apart, so a machine judges only its own folders."""
    return f"mie-scratch@{socket.gethostname()}@"


def sweep(parent: Path) -> None:
    for folder in parent.glob(f"{prefix()}*"):
        with suppress(OSError):  # It is in use, or has just gone.
            ours = not folder.is_symlink() and (os.name != "posix" or folder.stat().st_uid == os.geteuid())
            if ours and (folder / MARK).exists():
                with FileLock(folder / LOCK, blocking=False):
                    pass  # Nobody claims a folder twice, and NFS cannot remove one that has an open file.
                shutil.rmtree(folder)


class Scratch:
    def __init__(self, inside: Path | None = None) -> None:
        parent = (inside or Path(tempfile.gettempdir())).absolute()
        sweep(parent)
        self.path = Path(tempfile.mkdtemp(prefix=prefix(), dir=parent))
        self.lock = FileLock(self.path / LOCK, thread_local=False)
        self.lock.acquire()
        (self.path / MARK).touch()

    def remove(self) -> None:
        self.lock.release()
        shutil.rmtree(self.path, ignore_errors=True)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.remove()

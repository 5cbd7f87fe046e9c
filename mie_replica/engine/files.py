"""Writing that leaves either the old file or the whole new one."""

import os
import stat
from pathlib import Path

from mie_replica.errors import InputError

UNFINISHED = ".mie-draft"


def refuse_read_only(path: Path) -> None:
    """Renaming would replace such a file all the same. The superuser may write anything, so the mode counts too."""
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
        raise InputError(f"{path} is read-only; make it writable, or choose another --out.")


def inherit_access(draft: Path, replaced: Path) -> None:
    """Whoever could not read the old file cannot read the new one."""
    if not replaced.exists():
        return
    old, new = replaced.stat(), draft.stat()
    mode = old.st_mode
    if old.st_gid != new.st_gid:
        try:
            os.chown(draft, -1, old.st_gid)
        except OSError:  # Not one of this user's groups, so its rights would go to another.
            mode &= ~stat.S_IRWXG
    if mode != new.st_mode:
        draft.chmod(stat.S_IMODE(mode))


def write_atomically(path: Path, content: bytes, durable: bool = True) -> None:
    """Only a file whose reader notices damage can do without `durable`, which guards against a power cut."""
    draft = path.with_name(f"{path.name}.{os.getpid()}{UNFINISHED}")
    try:
        with draft.open("wb") as file:
            inherit_access(draft, path)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # A failed write names no file by itself.
    finally:
        draft.unlink(missing_ok=True)

"""Writing that leaves either the old file or the whole new one."""

import os
from pathlib import Path

UNFINISHED = ".mie-draft"


def write_atomically(path: Path, content: bytes, durable: bool = True) -> None:
    """Only a file whose reader notices damage can do without `durable`, which guards against a power cut."""
    draft = path.with_name(f"{path.name}.{os.getpid()}{UNFINISHED}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # A failed write names no file by itself.
    finally:
        draft.unlink(missing_ok=True)

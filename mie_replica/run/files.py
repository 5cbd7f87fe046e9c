"""Writing that leaves either the old file or the whole new one."""

import os
from pathlib import Path

UNFINISHED = ".unfinished"


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.{os.getpid()}{UNFINISHED}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

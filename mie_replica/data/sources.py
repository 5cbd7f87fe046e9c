"""Published data files, and the check that a copy is the real one."""

import hashlib
import io
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from mie_replica.errors import InputError


@dataclass(frozen=True)
class DataFile:
    """One file. `url` gives it, or an archive that holds it. `sheets` are the parts of a workbook that matter."""

    name: str
    sha256: str
    url: str
    sheets: tuple[str, ...] = ()

    def checksum(self, content: bytes) -> str:
        """Saving a workbook again changes its bytes, so its checksum is of its values."""
        if self.sheets:
            cells = (cell for sheet in self.sheets for row in sheet_rows(content, sheet) for cell in row)
            content = ",".join(
                f"{cell:.12g}" if isinstance(cell, int | float) else str(cell) for cell in cells
            ).encode()
        return hashlib.sha256(content).hexdigest()

    def matches(self, content: bytes) -> bool:
        try:
            return self.checksum(content) == self.sha256
        except CalamineError:
            return False

    def find(self, folder: Path) -> Path | None:
        return next((path for path in (folder / self.name, folder / f"{self.name}.xz") if path.is_file()), None)

    def read(self, folder: Path) -> bytes:
        """The verified content of the copy in `folder`."""
        path = self.find(folder) or folder / self.name
        advice = f"Replace it with the original from {self.url}"
        try:
            content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Put the original from {self.url} there") from error
        except lzma.LZMAError as error:
            raise InputError(f"{path} is corrupt: it does not unpack. {advice}") from error
        if not self.matches(content):
            raise InputError(f"{path} is corrupt: its checksum is not the original's. {advice}")
        return content


def sheet_rows(workbook: bytes, sheet: str) -> list[list[Any]]:
    """The rows below a sheet's header."""
    opened = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
    return opened.get_sheet_by_name(sheet, load_merged_cells=False).to_python()[1:]

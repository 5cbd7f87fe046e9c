"""Measure the sheets of an .xlsx file. Calamine would first make room for every cell up to the farthest one."""

import re
import zipfile
from collections.abc import Collection
from pathlib import Path
from string import ascii_uppercase
from xml.etree import ElementTree

from mie_replica.data.options import check_bytes, check_size
from mie_replica.data.sheet import quoted
from mie_replica.errors import InputError

FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]+)"[^>]*+(?<!/)>(?!</)')
SHARED_TEXT = re.compile(rb' t="s"[^>]*>\s*<(?:\w+:)?v>([0-9]+)<')
END_OF_TEXT = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


def check_sheets(path: Path, names: Collection[str]) -> None:
    with zipfile.ZipFile(path) as archive:
        members = {Path(member).name: member for member in archive.namelist()}
        shared = archive.read(members["sharedStrings.xml"]) if "sharedStrings.xml" in members else b""
        lengths = dict(enumerate(map(len, END_OF_TEXT.split(shared))))
        links = ElementTree.fromstring(archive.read(members["workbook.xml.rels"]))
        files = {link.get("Id"): Path(link.get("Target", "")).name for link in links}
        for sheet in ElementTree.fromstring(archive.read(members["workbook.xml"])).iterfind(".//{*}sheet"):
            if sheet.get("name") in names:
                link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
                content = archive.read(members[files[link]])
                _check_extent(sheet.get("name", ""), content)
                check_bytes(sum(lengths.get(int(match[1]), 0) for match in SHARED_TEXT.finditer(content)))


def _check_extent(name: str, content: bytes) -> None:
    last_cells = {cell[1]: cell for cell in FILLED_CELL.finditer(content)}
    last_rows = {column.decode(): int(cell[2]) for column, cell in last_cells.items()}
    if not last_rows:
        return
    lowest, rightmost = max(last_rows, key=last_rows.__getitem__), max(last_rows, key=_column_number)
    try:
        check_size(last_rows[lowest] - 1, _column_number(rightmost))
    except InputError as error:
        farthest = " and ".join(f"{column}{last_rows[column]}" for column in dict.fromkeys((lowest, rightmost)))
        raise InputError(f"Sheet {quoted(name)} reaches {farthest}. Delete any stray cell there. {error}") from error


def _column_number(letters: str) -> int:
    return sum((ascii_uppercase.index(letter) + 1) * int(26**place) for place, letter in enumerate(reversed(letters)))

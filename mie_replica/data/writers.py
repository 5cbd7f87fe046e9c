"""A Table as CSV or ARFF, with numbers that read back to the last bit."""

import csv
import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from mie_replica.data.table import Table

ARFF_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def write_csv(table: Table, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(column.name for column in table.columns)
        writer.writerows(_rows(table, gap="", quote=str))


def write_arff(table: Table, path: Path, relation: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"@relation {arff_text(relation)}\n\n")
        for column in table.columns:
            kind = "numeric" if column.levels is None else "{" + ",".join(map(arff_text, column.levels)) + "}"
            file.write(f"@attribute {arff_text(column.name)} {kind}\n")
        file.write("\n@data\n")
        file.writelines(",".join(row) + "\n" for row in _rows(table, gap="?", quote=arff_text))


def number_text(value: float) -> str:
    """The shortest text that reads back as this number; a whole number has no decimal point."""
    return repr(value).removesuffix(".0")


def _rows(table: Table, gap: str, quote: Callable[[str], str]) -> Iterator[list[str]]:
    spellings = [None if column.levels is None else list(map(quote, column.levels)) for column in table.columns]
    for row in table.values:
        yield [
            gap if math.isnan(value) else number_text(value) if levels is None else levels[int(value)]
            for value, levels in zip(row.tolist(), spellings, strict=True)
        ]


def arff_text(text: str) -> str:
    return text if re.fullmatch(r"[\w.+-]+", text, re.ASCII) else f"'{text.translate(str.maketrans(ARFF_ESCAPES))}'"

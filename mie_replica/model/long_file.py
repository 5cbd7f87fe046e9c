"""The dataset and all of its completed copies in one file, as `mice::as.mids` takes them."""

import csv
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from mie_replica.data.reader import Reading, Sheet
from mie_replica.data.sheet import Texts
from mie_replica.data.table import Table
from mie_replica.data.writers import number_text


def plain_cells(reading: Reading, sheet: Sheet, table: Table) -> Texts:
    """Bare numbers, one spelling for each level, and nothing for a missing value, whatever the file's own habits."""
    cells, positions = sheet.cells.copy(), {column.name: j for j, column in enumerate(table.columns)}
    for position, field in enumerate(reading.schema.fields):
        if field.name not in positions:
            cells[np.isin(cells[:, position], field.markers), position] = ""
            continue
        values = table.values[:, positions[field.name]]
        gaps = np.isnan(values)
        cells[gaps, position] = ""
        if field.kind in ("numeric", "nominal"):
            spell = number_text if field.kind == "numeric" else field.spell
            cells[~gaps, position] = list(map(spell, values[~gaps].tolist()))
    return cells


def write_long_file(reading: Reading, copies: Iterable[tuple[Sheet, Table]], path: Path) -> None:
    """Copy 0 is the dataset as given."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([".imp", ".id", *reading.sheet.names])
        for number, (sheet, table) in enumerate(chain([(reading.sheet, reading.table)], copies)):
            rows = enumerate(plain_cells(reading, sheet, table).tolist(), start=1)
            writer.writerows([number, row, *cells] for row, cells in rows)

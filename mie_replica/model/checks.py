"""What is checked before any work starts, and what the owner of a table should hear about it."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from mie_replica.data.columns.identifiers import FEW
from mie_replica.data.columns.inference import nominal_positions
from mie_replica.data.columns.numbers import is_number
from mie_replica.data.reader import Reading, ReadOptions
from mie_replica.data.sheet import quoted
from mie_replica.data.table import Table
from mie_replica.engine.graph import Output
from mie_replica.errors import InputError
from mie_replica.methods.imputers.columns import varies
from mie_replica.model.guards import about


def labelled_rows(table: Table, rows_per_class: int = 1) -> Table:
    """The rows that have a class. Two classes must have `rows_per_class` of them."""
    rows, target = table.rows(~table.gaps[:, -1]), quoted(table.columns[-1].name)
    sizes = np.bincount(rows.labels)
    if len(sizes) < 2:
        raise InputError(f"The target {target} has one class only, {quoted(rows.classes[0])}. Learning needs two.")
    if len(sizes) > max(FEW, len(rows) / 2):
        raise InputError(
            f"The target {target} has {len(sizes):,} different values in {len(rows):,} rows, so it does not hold "
            "classes. Name another column, or group its values."
        )
    if np.sum(sizes >= rows_per_class) < 2:
        raise InputError(f"The target {target} needs two classes of {rows_per_class} rows or more. Add rows.")
    return rows


def check_classes(reading: Reading, options: ReadOptions) -> None:
    """A score or a count would become classes that have no order."""
    sheet, target, classes = reading.sheet, str(reading.schema.target), reading.table.classes
    insisted = sheet.position(target) in nominal_positions(sheet, options)
    if len(classes) > FEW and all(map(is_number, classes)) and not insisted:
        raise InputError(
            f"The target {quoted(target)} holds {len(classes):,} different numbers, but these methods predict "
            f"classes, not quantities. Group its values, or pass --nominal {quoted(target)} if each is a class."
        )


def writable_start(folder: Path) -> Path:
    """As much of the folder's path as exists. To find it closed only after the work would lose that work."""
    start = next(part for part in (folder, *folder.absolute().parents) if part.exists())
    if not (start.is_dir() and os.access(start, os.W_OK)):
        raise InputError(f"{start} is not a folder that can be written to; choose another --out.")
    return start


def remarks(reading: Reading, small_class: int = 2) -> list[str]:
    """What holds whichever method is used."""
    table, count = reading.table, len(reading.schema.features)
    features = table.select(range(count))
    found = reading.notes()
    ignored = [f"{field.name} ({field.reason})" for field in reading.schema.fields if field.kind == "ignored"]
    if ignored:
        found.append(f"Columns left as they are, and out of every model: {', '.join(ignored)}")
    found += about(
        features, ~varies(features.values), "Only one value, so it fills any missing cell and predicts nothing"
    )
    dates = np.array([field.kind == "date" for field in reading.schema.features])
    found += about(features, dates, "Dates, modelled as numbers")
    if not features.gaps.any():
        found.append("Nothing is missing in the features")
    if reading.schema.target is not None:
        if unlabelled := int(table.gaps[:, -1].sum()):
            found.append(f"Rows with no {reading.schema.target}, not used for training or scoring: {unlabelled:,}")
        sizes = np.bincount(table.rows(~table.gaps[:, -1]).labels)
        if rare := [name for name, size in zip(table.classes, sizes, strict=True) if size < small_class]:
            found.append(f"Classes with fewer than {small_class} rows: {quoted(rare)[1:-1]}")
    return found


def imputers_notes(outputs: Iterable[Output]) -> list[str]:
    notes = (note for output in outputs for note in output.facts.get("notes", "").split(" | ") if note)
    return [note[0].upper() + note[1:] for note in dict.fromkeys(notes)]

"""`mie predict`: a line of output for each row of the table."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import TextIO

import numpy as np

from mie_replica.data.reader import ReadOptions, read_sheet
from mie_replica.errors import InputError, MethodError
from mie_replica.model import model_file
from mie_replica.model.computing import Workers
from mie_replica.model.guards import about

UNREADABLE = ("java.io.", "java.lang.ClassNotFoundException", "java.lang.ClassCastException")


def unseen_levels(counts: Mapping[str, int]) -> list[str]:
    cells = ", ".join(f"{name} ({count:,})" for name, count in counts.items())
    return [f"Cells with a level that the model has not seen, taken as missing: {cells}"] if counts else []


def predict(path: Path, table: Path, options: ReadOptions, workers: Workers, out: TextIO) -> list[str]:
    """Writes the predictions, and returns what the user should know about them."""
    schema, model = model_file.load(path)
    levels = {level for field in schema.fields for level in field.levels}
    sheet = read_sheet(table, options, levels).with_empty_rows()
    features, counts = schema.encode(sheet, options)
    # A level may be in the schema, and yet only in rows that had no label to learn from.
    lost = model.recoding.new_rows(features).gaps[:, :-1] & ~features.gaps
    for column, count in zip(features.columns, lost.sum(axis=0).tolist(), strict=True):
        counts |= {column.name: counts.get(column.name, 0) + count} if count else {}
    try:
        probabilities = model.probabilities(features, workers)
    except MethodError as error:
        if any(cause in str(error) for cause in UNREADABLE):
            raise InputError(
                f"{path} holds something other than our Weka models, and was not used. Fit again."
            ) from error
        raise
    classes = schema.modelled[-1].levels
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["prediction", *(f"p({name})" for name in classes)])
    writer.writerows([classes[int(np.argmax(row))], *row.tolist()] for row in probabilities)
    empty = about(features, np.asarray(features.gaps.all(axis=0)), "Columns with no usable value in any row")
    return [*sheet.notes, *unseen_levels(counts), *empty]

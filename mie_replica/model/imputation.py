"""`mie impute`: completed copies of a table, spelled as the table is."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mie_replica.data.reader import Reading, Sheet
from mie_replica.data.table import Table
from mie_replica.engine.files import inherit_access, refuse_read_only, write_atomically
from mie_replica.engine.graph import Output, Source
from mie_replica.engine.scratch import Scratch
from mie_replica.errors import InputError
from mie_replica.model.checks import imputers_notes, writable_start
from mie_replica.model.computing import Workers
from mie_replica.model.guards import about
from mie_replica.model.recoding import Coding, with_class
from mie_replica.model.training import IMPUTING, on_all_rows

COPY = re.compile(r"imputed-([0-9]+)\.csv")
# Beside the copies: their checksums, by which a later run knows them from the user's own files.
RECEIPT = ".mie-copies"


@dataclass(frozen=True)
class Imputation:
    reading: Reading
    features: Table
    outputs: list[Output]

    def tables(self) -> Iterator[Table]:
        codings = list(map(Coding.of, self.features.values.T, self.features.columns))
        gaps = self.features.gaps
        for output in self.outputs:
            values = self.features.with_gaps_filled(output.arrays["cells"]).values
            for j in np.flatnonzero(gaps.any(axis=0)).tolist():
                original = self.features.values[:, j]
                values[gaps[:, j], j] = codings[j].undo(values[gaps[:, j], j], original)
                if self.reading.schema.features[j].kind == "date":  # The calendar has ends.
                    values[:, j] = values[:, j].clip(np.nanmin(original), np.nanmax(original))
            yield self.features.with_values(values)

    def sheets(self) -> Iterator[Sheet]:
        return map(self.reading.completed, self.tables())

    def notes(self) -> list[str]:
        low, high = np.nanmin(self.features.values, axis=0), np.nanmax(self.features.values, axis=0)
        beyond = np.any([((each.values < low) | (each.values > high)).any(axis=0) for each in self.tables()], axis=0)
        cells = [output.arrays["cells"] for output in self.outputs]
        alike = len(cells) > 1 and all(np.array_equal(cells[0], each) for each in cells)
        return [
            *imputers_notes(self.outputs),
            *about(self.features, beyond, "Some fills lie outside the observed range"),
            *(["The copies are identical: nothing was drawn at random"] if alike else []),
        ]


def impute(reading: Reading, imputer: str, m: int, seed: int, workers: Workers) -> Imputation:
    features = reading.table.select(range(len(reading.schema.features)))
    table = with_class(features, np.zeros(len(features), dtype=int))
    copies = on_all_rows(Source.of(table), seed).imputed(replace(IMPUTING[imputer], m=m))
    inputs = workers.compute(copies, "Choose --imputer si or hd, or a lower -m")
    nothing_to_fill = [Output({"cells": np.empty(0)})] * m
    return Imputation(reading, features, [inputs.outputs[copy.imputation.key] for copy in copies] or nothing_to_fill)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def copies_in(out: Path) -> dict[Path, int]:
    """The files that have a copy's name, each with its number."""
    return {path: int(copy[1]) for path in sorted(out.glob("imputed-*.csv")) if (copy := COPY.fullmatch(path.name))}


def check_replaceable(out: Path, m: int) -> list[str]:
    """The copies may replace an earlier set, but only all of it, and only as it was written. Gives its checksums."""
    receipt = out / RECEIPT
    written = receipt.read_text(errors="replace").split() if receipt.is_file() else []
    checksums = []
    for path, number in copies_in(out).items():
        if number > m or not path.is_file():
            raise InputError(f"{path} would remain among the new copies; remove it, or choose another --out.")
        refuse_read_only(path)
        checksums.append(checksum(path))
        if checksums[-1] not in written:
            raise InputError(
                f"{path} is not on record as written by `mie impute`, or has been changed since; "
                "move or delete it, or choose another --out."
            )
    return checksums


def check_room(out: Path, m: int, table: Path) -> None:
    writable_start(out)
    if table.resolve() in map(Path.resolve, copies_in(out)):
        raise InputError(f"The copies would replace the table {table} itself; choose another --out.")
    check_replaceable(out, m)


def write_copies(sheets: Iterable[Sheet], out: Path) -> list[Path]:
    """None appears until all are written."""
    with Scratch(inside=writable_start(out)) as scratch:
        drafts = []
        for number, sheet in enumerate(sheets, start=1):
            drafts.append(scratch / f"imputed-{number}.csv")
            sheet.write(drafts[-1])
        earlier = check_replaceable(out, len(drafts))  # Again, as imputing can take hours.
        out.mkdir(parents=True, exist_ok=True)
        # First, and with the earlier set's, so that every copy is on record wherever this is stopped.
        write_atomically(out / RECEIPT, "\n".join([*earlier, *map(checksum, drafts), ""]).encode())
        for draft in drafts:
            inherit_access(draft, out / draft.name)
        return [draft.replace(out / draft.name) for draft in drafts]

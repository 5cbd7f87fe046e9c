"""`mie impute`: completed copies of a table, spelled as the table is."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from mie_replica.data.reader import Reading, Sheet
from mie_replica.data.table import Floats, Table
from mie_replica.engine.files import inherit_access, refuse_read_only, write_atomically
from mie_replica.engine.graph import Output, Source
from mie_replica.engine.scratch import Scratch
from mie_replica.errors import InputError
from mie_replica.experiment.methods import Method
from mie_replica.model.checks import imputers_notes, writable_start
from mie_replica.model.computing import Workers
from mie_replica.model.guards import about
from mie_replica.model.patterns import broken_patterns
from mie_replica.model.possible import OneHot, nearest_possible, one_hot_sets
from mie_replica.model.recoding import Coding, with_class
from mie_replica.model.training import IMPUTING, on_all_rows

COPY = re.compile(r"imputed-([0-9]+)\.csv")
LONG_FILE, PAGE = "long.csv", "report.html"
# Beside the copies: their checksums, by which a later run knows them from the user's own files.
RECEIPT = ".mie-copies"
# The notes and the page look at no more, however many there are.
COPIES_INSPECTED = 10


@dataclass(frozen=True)
class Imputation:
    reading: Reading
    method: Method
    one_hot: OneHot
    outputs: list[Output]
    plain_draws: bool

    @property
    def features(self) -> Table:
        return self.one_hot.table

    def tables(self) -> Iterator[Table]:
        given = self.one_hot.collapsed()
        codings, gaps = list(map(Coding.of, given.values.T, given.columns, strict=True)), given.gaps
        dates = {field.name for field in self.reading.schema.features if field.kind == "date"}
        for output in self.outputs:
            values = given.with_gaps_filled(output.arrays["cells"]).values
            for j in np.flatnonzero(gaps.any(axis=0)).tolist():
                fills = codings[j].undo(values[gaps[:, j], j], given.values[:, j])
                as_drawn = self.plain_draws and given.columns[j].name not in dates  # The calendar has ends.
                values[gaps[:, j], j] = fills if as_drawn else nearest_possible(fills, given.values[:, j])
            yield self.features.with_values(self.one_hot.expanded(values))

    def sheets(self) -> Iterator[Sheet]:
        return map(self.reading.completed, self.tables())

    def as_written(self) -> Iterator[tuple[Sheet, Table]]:
        """Each copy, and the values that it holds once its fills are rounded to their columns' decimals."""
        schema = self.reading.schema
        return ((sheet, schema.encode(sheet, with_target=True).table) for sheet in self.sheets())

    @cached_property
    def inspected(self) -> list[Table]:
        copies = islice(self.as_written(), COPIES_INSPECTED)
        return [table.select(range(len(self.features.columns))) for _, table in copies]

    def chains(self) -> dict[str, Floats]:
        """By numeric column, the mean of mice's fills for each copy and iteration."""
        traced = [output.facts.get("chains", {}) for output in self.outputs[:COPIES_INSPECTED]]
        found = {}
        for cells, column in zip(self.features.values.T, self.features.columns, strict=True):
            if not column.nominal and all(column.name in chains for chains in traced):
                coding = Coding.of(cells, column)
                found[column.name] = np.array([each[column.name] for each in traced]) * coding.spread + coding.centre
        return found

    def notes(self) -> list[str]:
        low, high = np.nanmin(self.features.values, axis=0), np.nanmax(self.features.values, axis=0)
        beyond = np.any([((each.values < low) | (each.values > high)).any(axis=0) for each in self.inspected], axis=0)
        cells = [output.arrays["cells"] for output in self.outputs]
        alike = len(cells) > 1 and all(np.array_equal(cells[0], each) for each in cells)
        sets = self.one_hot.collapsed().columns[len(self.one_hot.others) :]
        return [
            *imputers_notes(self.outputs),
            *(f"One-hot columns of one category, imputed together: {column.name}" for column in sets),
            *about(self.features, beyond, "Some filled values lie outside the observed range"),
            *broken_patterns(self.features, self.inspected),
            *(["The copies are identical: nothing was drawn at random"] if alike else []),
        ]

    def purpose(self) -> str:
        """What the copies are fit for."""
        if target := self.reading.schema.target:
            return (
                f"Use these copies to train a classifier of {target}, and not for analysis: the imputer did not see "
                f"{target}, so estimated effects on it would be too weak. For analysis, leave --target out."
            )
        if IMPUTING[self.method.imputer_name].m == 1 or len(self.outputs) == 1:
            return (
                "Use this for a first look, and not for analysis: intervals and p-values would treat the filled "
                "values as observed. For analysis, use --imputer mice or emb with several copies."
            )
        return (
            "Use these copies for analysis: fit your model to each and pool the results by Rubin's rules. "
            "Do not score a classifier on them, since the imputer saw the outcome; `mie evaluate` is for that."
        )


def impute(reading: Reading, method: Method, seed: int, workers: Workers, plain_draws: bool = False) -> Imputation:
    features = reading.table.select(range(len(reading.schema.features)))
    one_hot = OneHot(features, [] if plain_draws else list(one_hot_sets(features)))
    table = with_class(one_hot.collapsed(), np.zeros(len(features), dtype=int))
    copies = on_all_rows(Source.of(table), seed).imputed(method)
    inputs = workers.compute(copies, "Choose --imputer si or hd, or a lower -m")
    outputs = [inputs.outputs[copy.imputation.key] for copy in copies] or [Output({"cells": np.empty(0)})] * method.m
    return Imputation(reading, method, one_hot, outputs, plain_draws)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def copies_in(out: Path) -> dict[Path, int]:
    """The files that have a copy's name, each with its number; and with 0, those that stand beside the copies."""
    copies = {path: int(copy[1]) for path in sorted(out.glob("imputed-*.csv")) if (copy := COPY.fullmatch(path.name))}
    return copies | {path: 0 for path in (out / LONG_FILE, out / PAGE) if path.exists()}


def check_replaceable(out: Path, m: int) -> list[str]:
    """The copies may replace an earlier set, but only all of it, and only as it was written. Gives its checksums."""
    receipt = out / RECEIPT
    written = receipt.read_text(errors="replace").split() if receipt.is_file() else []
    checksums = []
    for path, number in copies_in(out).items():
        if number > m or not path.is_file():
            raise InputError(f"{path} would be mistaken for one of the new copies; remove it, or choose another --out.")
        refuse_read_only(path)
        checksums.append(checksum(path))
        if checksums[-1] not in written:
            raise InputError(
                f"{path} would be replaced, but `mie impute` did not write it, or it has been changed since; "
                "move or delete it, or choose another --out."
            )
    return checksums


def check_room(out: Path, m: int, table: Path) -> None:
    writable_start(out)
    if table.resolve() in map(Path.resolve, copies_in(out)):
        raise InputError(f"The copies would replace the input file {table} itself; choose another --out.")
    check_replaceable(out, m)


def write_copies(sheets: Iterable[Sheet], out: Path, write_beside: Callable[[Path], None] | None = None) -> list[Path]:
    """None appears until all are written. `write_beside` puts the long file and the page into a folder."""
    with Scratch(inside=writable_start(out)) as scratch:
        names = []
        for number, sheet in enumerate(sheets, start=1):
            names.append(f"imputed-{number}.csv")
            sheet.write(scratch / names[-1])
        if write_beside:
            write_beside(scratch)
        drafts = list(copies_in(scratch))
        earlier = check_replaceable(out, len(names))  # Again, as imputing can take hours.
        out.mkdir(parents=True, exist_ok=True)
        # First, and with the earlier set's, so that every copy is on record wherever this is stopped.
        write_atomically(out / RECEIPT, "\n".join([*earlier, *map(checksum, drafts), ""]).encode())
        for draft in drafts:
            inherit_access(draft, out / draft.name)
        for draft in drafts:
            draft.replace(out / draft.name)
        return [out / name for name in names]

"""The study's tables: SPECT, three of students' answers, and any binary table that is given by its path."""

import csv
import hashlib
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from io import StringIO
from pathlib import Path

import numpy as np

from mie_replica import toolchain
from mie_replica.data.table import Column, Floats, Table
from mie_replica.engine.graph import Shape, Source, seed_for
from mie_replica.errors import InputError
from mie_replica.studies.mie2020.datasets import DATASETS as TABLES_OF_2020

PAPERS_OWN, STAND_IN, UNKNOWN = "the paper's D1", "stand-in", "not known to be one of the paper's"

# The locked CDM was built for another R, so its data are read and the package is never loaded.
_CDM_ITEMS = """
invisible(lazyLoad(file.path(R.home("library"), "CDM", "data", "Rdata")))
found <- get(commandArgs(TRUE))
answers <- if (is.data.frame(found)) found else found$data
write.table(answers[!startsWith(names(answers), "id")], row.names = FALSE, col.names = FALSE)
"""


@dataclass(frozen=True)
class Known:
    """A line of known.tsv: a table that we know by the checksum of its values, under whatever name it comes."""

    name: str
    checksum: str
    rows: int
    columns: int
    cdm_object: str
    note: str

    @property
    def origin(self) -> str:
        return PAPERS_OWN if self.name == "spect" else STAND_IN


@dataclass(frozen=True)
class Dataset:
    name: str
    origin: str
    note: str
    source: Source


@cache
def known() -> dict[str, Known]:
    _, *lines = csv.reader(Path(__file__).with_name("known.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    return {name: Known(name, sha, int(rows), int(width), *rest) for name, sha, rows, width, *rest in lines}


BUILT_IN = ("spect", *(name for name, table in known().items() if table.cdm_object))


def checksum(values: Floats) -> str:
    return hashlib.sha256(f"{values.shape} ".encode() + values.astype(np.uint8).tobytes()).hexdigest()[:16]


def _source(fingerprint: str, rows: int, columns: int, values: Callable[[], Floats]) -> Source:
    def load() -> Table:
        return Table(values(), tuple(Column(f"x{j}", ("0", "1")) for j in range(columns)))

    features = columns - 1
    return Source(fingerprint, size=Shape(rows, features, features, features, classes=2), load=load)


def cdm_items(cdm_object: str) -> Floats:
    return np.loadtxt(StringIO(toolchain.rscript(_CDM_ITEMS, cdm_object)))


def _with_class(cdm_object: str, item: int) -> Floats:
    items = cdm_items(cdm_object)
    return np.column_stack([np.delete(items, item, axis=1), items[:, item]])


def _built_in(table: Known) -> Dataset:
    """Nothing is loaded here, so that a plan needs no R."""
    if not table.cdm_object:
        fingerprint, note = table.checksum, table.note
        values: Callable[[], Floats] = lambda: TABLES_OF_2020["spect"].load(intended_target=True).values  # noqa: E731
    else:
        # Test results have no class, so the paper draws one item to be it.
        item = seed_for("2017", table.name, "class") % table.columns
        fingerprint, note = f"{table.checksum} item {item + 1}", f"The class is item {item + 1}, drawn. {table.note}"
        values = partial(_with_class, table.cdm_object, item)
    return Dataset(table.name, table.origin, note, _source(fingerprint, table.rows, table.columns, values))


def name_of(path: Path) -> str:
    """The stem, unless that would pass for a built-in table, or start a formula in a spreadsheet."""
    stem = "".join(character if character.isprintable() else "?" for character in path.stem)
    return stem if stem[:1].isalnum() and stem.lower().replace("-", "_") not in BUILT_IN else f"file {stem}"


def _from_file(path: Path) -> Dataset:
    from mie_replica.studies.binary2017.files import read_binary  # The reader is slow to import.

    values = read_binary(path)
    fingerprint = checksum(values)
    table = next((table for table in known().values() if table.checksum == fingerprint), None)
    origin, note = (table.origin, f" {table.note}") if table else (UNKNOWN, "")
    source = _source(fingerprint, len(values), values.shape[1], lambda: values)
    return Dataset(name_of(path), origin, f"The class is the file's last column.{note}", source)


def datasets(chosen: Iterable[str], base: Path, data_dir: str | None) -> list[Dataset]:
    """Paths start from `base`. A file that is not there is looked for, by its name, in `data_dir`."""
    found: dict[str, tuple[str, Dataset]] = {}
    for typed in chosen:
        path = base / os.path.expanduser(typed)  # noqa: PTH111 (Path's raises on an unknown user)
        if data_dir and not path.exists():
            path = base / data_dir / path.name
        dataset = _built_in(known()[typed]) if typed in BUILT_IN else _from_file(path)
        first, namesake = found.setdefault(dataset.name, (typed, dataset))
        if namesake.source.key != dataset.source.key:
            raise InputError(f"{first} and {typed} differ, but both would be called {dataset.name}; rename one.")
    return [dataset for _, dataset in found.values()]

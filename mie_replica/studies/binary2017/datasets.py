"""The study's tables: SPECT, three of students' answers, and any binary table that is given by its path."""

import csv
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from io import StringIO
from pathlib import Path

import numpy as np

from mie_replica import toolchain
from mie_replica.data.table import Column, Floats, Table
from mie_replica.engine.graph import Shape, Source, seed_for
from mie_replica.experiment.values import Dataset
from mie_replica.studies.files import name_of
from mie_replica.studies.mie2020.datasets import DATASETS as DATASETS_OF_2020
from mie_replica.studies.mie2020.layouts import spect_diagnosis
from mie_replica.studies.study import Selection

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


@cache
def known() -> dict[str, Known]:
    _, *lines = csv.reader(Path(__file__).with_name("known.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    return {name: Known(name, sha, int(rows), int(width), *rest) for name, sha, rows, width, *rest in lines}


def checksum(values: Floats) -> str:
    return hashlib.sha256(f"{values.shape} ".encode() + values.astype(np.uint8).tobytes()).hexdigest()[:16]


def _dataset(
    name: str, origin: str, note: str, fingerprint: str, size: tuple[int, ...], values: Callable[[], Floats]
) -> Dataset:
    rows, columns = size

    def load() -> Table:
        return Table(values(), tuple(Column(f"x{j}", ("0", "1")) for j in range(columns)))

    features = columns - 1
    source = Source(fingerprint, size=Shape(rows, features, features, features, classes=2), load=load)
    return Dataset(name, source, {"kind": "binary", "origin": origin, "note": note, "fingerprint": fingerprint})


def cdm_items(cdm_object: str) -> Floats:
    return np.loadtxt(StringIO(toolchain.rscript(_CDM_ITEMS, cdm_object)))


def _with_class(cdm_object: str, item: int) -> Floats:
    items = cdm_items(cdm_object)
    return np.column_stack([np.delete(items, item, axis=1), items[:, item]])


def _spect() -> Floats:
    return DATASETS_OF_2020["spect"].load(layout=spect_diagnosis).values


def _built_in(table: Known, data_dir: Path | None) -> Dataset:
    """Nothing is loaded here, so that a plan needs no R."""
    size = table.rows, table.columns
    if not table.cdm_object:
        return _dataset(table.name, table.origin, table.note, table.checksum, size, _spect)
    # Test results have no class, so the paper draws one item to be it.
    item = seed_for("2017", table.name, "class") % table.columns
    fingerprint, note = f"{table.checksum} item {item + 1}", f"The class is item {item + 1}, drawn. {table.note}"
    return _dataset(table.name, table.origin, note, fingerprint, size, partial(_with_class, table.cdm_object, item))


BUILT_IN = {name: partial(_built_in, table) for name, table in known().items() if name == "spect" or table.cdm_object}


def from_file(path: Path, selection: Selection) -> Dataset:
    from mie_replica.studies.binary2017.files import read_binary  # The reader is slow to import.

    values = read_binary(path, selection.reading, selection.target)
    fingerprint = checksum(values)
    table = next((table for table in known().values() if table.checksum == fingerprint), None)
    origin, about = (table.origin, f" {table.note}") if table else (UNKNOWN, "")
    note = f"The class is {selection.target or 'the last column of the file'}.{about}"
    return _dataset(name_of(path, BUILT_IN), origin, note, fingerprint, values.shape, lambda: values)

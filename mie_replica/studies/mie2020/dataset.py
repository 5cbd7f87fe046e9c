"""What there is to know about one of the study's tables, and how it is loaded."""

import csv
import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mie_replica import toolchain
from mie_replica.data.sources import DataFile
from mie_replica.data.table import Table
from mie_replica.studies.mie2020 import layouts

TABLES = Path(__file__).parent / "tables"


@dataclass(frozen=True)
class ThreeFold:
    """Two of Weka's three stratified folds train. Rows of `untested_classes` are then dropped from the third."""

    shuffle: bool
    untested_classes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Given:
    """These rows train, in this order. The others, in the table's order, are the test."""

    train_rows: tuple[int, ...] | range


@dataclass(frozen=True)
class Dataset:
    """`rows`, `features` and `classes` are the sizes of `load()`. `draw_order` is for `published_mask`.

    `nominal` of the features are so, and they become `indicators` columns of a design matrix.
    """

    name: str
    title: str
    kind: str
    rows: int
    features: int
    classes: int
    layout: layouts.Layout
    credit: str
    nominal: int
    indicators: int
    bundled: bool = False
    note: str = ""
    split: ThreeFold | Given = ThreeFold(shuffle=True)
    draw_order: tuple[int | None, ...] | None = None
    intended_layout: layouts.Layout | None = None

    @property
    def sources(self) -> tuple[DataFile, ...]:
        return _sources(self.name)

    @property
    def fingerprint(self) -> str:
        parts = [self.name, str(layouts.VERSION), *(source.sha256 for source in self.sources)]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]

    def location(self, data_dir: Path | None = None) -> str:
        """Where `load` would look. Nothing is read or verified."""
        if self.bundled:
            return "bundled"
        if data_dir:
            return "in data dir" if self._lies_in(data_dir) else "missing from data dir"
        return "downloaded" if self._lies_in(_downloads()) else "to download"

    def load(self, data_dir: Path | None = None, intended_target: bool = False) -> Table:
        """All rows, class last. With a `data_dir`, nothing is ever downloaded."""
        if self.location(data_dir) == "to download":
            from mie_replica.data.download import download  # Slow to import, and seldom needed.

            download(self.sources, _downloads() / self.name)
        folder = (TABLES if self.bundled else data_dir or _downloads()) / self.name
        layout = self.intended_layout if intended_target and self.intended_layout else self.layout
        return layout(*(source.read(folder) for source in self.sources))

    def _lies_in(self, root: Path) -> bool:
        return all(source.find(root / self.name) for source in self.sources)


def catalogue(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((TABLES / name).read_text(encoding="utf-8").splitlines(), delimiter="\t"))


def _downloads() -> Path:
    return toolchain.home() / "downloads"


@cache
def _sources(dataset: str) -> tuple[DataFile, ...]:
    return tuple(
        DataFile(row["file"], row["sha256"], row["url"], tuple(filter(None, row["sheets"].split(","))))
        for row in catalogue("sources.tsv")
        if row["dataset"] == dataset
    )

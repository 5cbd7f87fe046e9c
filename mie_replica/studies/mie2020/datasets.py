"""The paper's 20 datasets, in the order of its Table 1: tables/datasets.tsv, and the exceptions below."""

import csv
import hashlib
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from mie_replica import toolchain
from mie_replica.data.sources import DataFile
from mie_replica.data.table import Table
from mie_replica.engine.graph import Shape, Source
from mie_replica.experiment.partitions import Given, Thirds
from mie_replica.experiment.values import Dataset
from mie_replica.studies.mie2020 import layouts

TABLES = Path(__file__).parent / "tables"


@dataclass(frozen=True)
class CatalogueEntry:
    """`rows`, `features` and `classes` are the sizes of `load()`. `draw_order` is for `published_mask`.

    `nominal` of the features are so, and they become `indicators` columns of a design matrix. `error` is for
    the cost model, from `nearest_neighbour_error`.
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
    error: float
    bundled: bool = False
    note: str = ""
    split: Thirds | Given = field(default_factory=Thirds)
    draw_order: tuple[int | None, ...] | None = None
    intended_layout: layouts.Layout | None = None
    nominal_layout: layouts.Layout | None = None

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

    def load(self, data_dir: Path | None = None, layout: layouts.Layout | None = None) -> Table:
        """All rows, class last. With a `data_dir`, nothing is ever downloaded."""
        if self.location(data_dir) == "to download":
            from mie_replica.data.download import download  # Slow to import, and seldom needed.

            download(self.sources, _downloads() / self.name)
        folder = (TABLES if self.bundled else data_dir or _downloads()) / self.name
        return (layout or self.layout)(*(source.read(folder) for source in self.sources))

    def dataset(self, data_dir: Path | None = None) -> Dataset:
        """Nothing is loaded here, so that a plan needs no file."""
        width = self.features - self.nominal + self.indicators
        size = Shape(self.rows, self.features, self.nominal, width, self.classes, error=self.error)

        def variant(words: str, layout: layouts.Layout | None) -> Source | None:
            load = partial(self.load, data_dir, layout)
            return Source(f"{self.fingerprint} {words}", size=size, load=load) if layout else None

        return Dataset(
            self.name,
            Source(self.fingerprint, size=size, load=partial(self.load, data_dir)),
            {"kind": self.kind, "note": self.note},
            self.split,
            self.draw_order,
            intended=variant("with its intended class", self.intended_layout),
            with_nominal_codes=variant("with nominal codes", self.nominal_layout),
        )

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


_HILL_VALLEY_TRAINING_ROWS = tuple(map(int, (TABLES / "hill_valley" / "training-rows.txt").read_text().split()))
_LSVT_COLUMNS = {feature: column for column, feature in enumerate(layouts.LSVT_KEPT)}

# Every other table is shuffled and split in thirds, and its gaps are drawn over its own features.
_EXCEPTIONS: dict[str, dict[str, Any]] = {
    "post_operative": {"split": Thirds(untested_classes=("I",))},
    "ecoli": {"split": Thirds(shuffle=False), "draw_order": (0, 1, 2, 4, 5, 6)},
    "spect": {"split": Given(range(80)), "intended_layout": layouts.spect_diagnosis},
    "flags": {"nominal_layout": layouts.flags_with_nominal_codes},
    "hill_valley": {"split": Given(_HILL_VALLEY_TRAINING_ROWS)},
    "urban_land_cover": {"split": Given(range(168))},
    "semeion": {"intended_layout": layouts.semeion_digit},
    "lsvt": {"draw_order": tuple(map(_LSVT_COLUMNS.get, layouts.LSVT_FEATURES))},
    "isolet": {"split": Given(range(6238))},
}


def _entry(row: dict[str, str]) -> CatalogueEntry:
    sizes = {size: int(row[size]) for size in ("rows", "features", "classes", "nominal", "indicators")}
    fields: dict[str, Any] = (
        row
        | sizes
        | {"error": float(row["error"]), "layout": getattr(layouts, row["layout"]), "bundled": row["bundled"] == "yes"}
    )
    return CatalogueEntry(**fields, **_EXCEPTIONS.get(row["name"], {}))


DATASETS = {row["name"]: _entry(row) for row in catalogue("datasets.tsv")}
BUNDLED = tuple(name for name, entry in DATASETS.items() if entry.bundled)

"""The paper's 20 tables, in the order of its Table 1: tables/datasets.tsv, and the exceptions below."""

from typing import Any

from mie_replica.experiment.partitions import Given, Thirds
from mie_replica.studies.mie2020 import layouts
from mie_replica.studies.mie2020.dataset import TABLES, CatalogueEntry, catalogue

_HILL_VALLEY_TRAINING_ROWS = tuple(map(int, (TABLES / "hill_valley" / "training-rows.txt").read_text().split()))
_LSVT_COLUMNS = {feature: column for column, feature in enumerate(layouts.LSVT_KEPT)}

# Every other table is shuffled and split in thirds, and its gaps are drawn over its own features.
_EXCEPTIONS: dict[str, dict[str, Any]] = {
    "post_operative": {"split": Thirds(untested_classes=("I",))},
    "ecoli": {"split": Thirds(shuffle=False), "draw_order": (0, 1, 2, 4, 5, 6)},
    "spect": {"split": Given(range(80)), "intended_layout": layouts.spect_diagnosis},
    "hill_valley": {"split": Given(_HILL_VALLEY_TRAINING_ROWS)},
    "urban_land_cover": {"split": Given(range(168))},
    "semeion": {"intended_layout": layouts.semeion_digit},
    "lsvt": {"draw_order": tuple(map(_LSVT_COLUMNS.get, layouts.LSVT_FEATURES))},
    "isolet": {"split": Given(range(6238))},
}


def _entry(row: dict[str, str]) -> CatalogueEntry:
    sizes = {size: int(row[size]) for size in ("rows", "features", "classes", "nominal", "indicators")}
    fields: dict[str, Any] = (
        row | sizes | {"layout": getattr(layouts, row["layout"]), "bundled": row["bundled"] == "yes"}
    )
    return CatalogueEntry(**fields, **_EXCEPTIONS.get(row["name"], {}))


DATASETS = {row["name"]: _entry(row) for row in catalogue("datasets.tsv")}
BUNDLED = tuple(name for name, entry in DATASETS.items() if entry.bundled)

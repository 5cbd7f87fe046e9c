"""Cut-down copies of the costly datasets: fewer rows and features, through the same protocol. See docs/estimates.md."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from mie_replica.data.table import Table
from mie_replica.engine.graph import Source
from mie_replica.experiment.values import Cut, Dataset
from mie_replica.studies.mie2020.datasets import DATASETS

CUT = Cut(train_rows=500, test_rows=1000, features=24)
LARGE = ("connect4", "forest_cover", "epileptic_seizure", "har", "isolet")
# These are run at both sizes, which shows how far an estimate errs.
MID_SIZED = ("abalone", "chess", "semeion", "urban_land_cover", "lsvt")
COPY_OF = {name: f"{name}_cut" for name in (*LARGE, *MID_SIZED)}
ORIGINAL_OF = {copy: name for name, copy in COPY_OF.items()}


def _with_fewer_features(source: Source, count: int) -> Source:
    shape = source.shape
    if shape.features <= count:
        return source

    def load() -> Table:
        features = np.random.default_rng(0).permutation(shape.features)[:count]
        return source.load().select([*sorted(features.tolist()), shape.features])

    share = count / shape.features
    size = shape._replace(features=count, nominal=round(share * shape.nominal), width=round(share * shape.width))
    return Source(f"{source.fingerprint} with {count} features", size=size, load=load)


def cut_down(name: str, data_dir: Path | None = None, cut: Cut = CUT) -> Dataset:
    whole = DATASETS[name].dataset(data_dir)
    note = f"A cut-down copy of {DATASETS[name].title}, for estimates of its scores at full size."
    return replace(
        whole,
        name=COPY_OF[name],
        source=_with_fewer_features(whole.source, cut.features),
        intended=whole.intended and _with_fewer_features(whole.intended, cut.features),
        facts={**whole.facts, "note": note},
        draw_order=None,
        cut=cut,
    )

"""What `mie evaluate` asks for, and what its record says of the dataset."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mie_replica.data.reader import Reading
from mie_replica.data.table import Table
from mie_replica.experiment.options import check_weka_options
from mie_replica.experiment.values import SOUND
from mie_replica.model.checks import labelled_rows, remarks
from mie_replica.model.recoding import features_of
from mie_replica.studies.evaluation.protocol import STUDY, dataset_of
from mie_replica.studies.request import Request
from mie_replica.studies.study import Selection

PATTERNS_KEPT = 15


def describe(name: str, reading: Reading, table: Table, folds: int) -> dict[str, Any]:
    """What the report says of the table. It has counts and names, and no row."""
    gaps = features_of(table).gaps
    patterns, counts = np.unique(np.packbits(gaps, axis=1), axis=0, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:PATTERNS_KEPT]
    return {
        "name": name,
        "target": reading.schema.target,
        "folds": folds,
        "classes": dict(zip(table.classes, np.bincount(table.labels).tolist(), strict=True)),
        "columns": [list(column) for column in reading.summary()],
        "remarks": remarks(reading, folds),
        "gaps": dict(zip((field.name for field in reading.schema.features), gaps.sum(axis=0).tolist(), strict=True)),
        "incomplete_rows": int(gaps.any(axis=1).sum()),
        "patterns": [[int(counts[k]), np.flatnonzero(np.unpackbits(patterns[k])).tolist()] for k in commonest],
    }


def request_for(path: Path, reading: Reading, selection: Selection, out: Path) -> Request:
    check_weka_options(selection.settings)
    table = labelled_rows(reading.table, rows_per_class=2)
    dataset, folds, seed = dataset_of(path, table), selection.folds, selection.settings.get("seed", 0)
    # Methods are compared fold by fold, so a folder takes one dataset, cut in one way.
    subject = f"{dataset.name} (checksum {dataset.source.fingerprint}; {folds} folds; seed {seed})"
    of_folder, of_run = (
        {"protocol": SOUND, "dataset": subject},
        {"table": describe(dataset.name, reading, table, folds)},
    )
    return Request(STUDY, replace(selection, datasets=[str(path)]), [dataset], out, of_folder, of_run)

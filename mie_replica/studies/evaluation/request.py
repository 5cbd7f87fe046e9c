"""What `mie evaluate` asks for, and what its record says of the dataset."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mie_replica.data.reader import ReadOptions
from mie_replica.data.table import Table
from mie_replica.experiment.options import check_weka_options
from mie_replica.experiment.values import SOUND
from mie_replica.model.checks import labelled_rows, remarks
from mie_replica.model.groups import without_bookkeeping
from mie_replica.model.labelled import Labelled
from mie_replica.model.recoding import features_of
from mie_replica.studies.evaluation.protocol import STUDY, dataset_of
from mie_replica.studies.request import Request
from mie_replica.studies.study import Selection

PATTERNS_KEPT = 15


def gap_counts(features: Table) -> dict[str, Any]:
    gaps = features.gaps
    patterns, counts = np.unique(np.packbits(gaps, axis=1), axis=0, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:PATTERNS_KEPT]
    return {
        "gaps": dict(zip((column.name for column in features.columns), gaps.sum(axis=0).tolist(), strict=True)),
        "incomplete_rows": int(gaps.any(axis=1).sum()),
        "patterns": [[int(counts[k]), np.flatnonzero(np.unpackbits(patterns[k])).tolist()] for k in commonest],
    }


def describe(name: str, labelled: Labelled, folds: int) -> dict[str, Any]:
    """What the report says of the table. It has counts and names, and no row."""
    reading, table = labelled.reading, without_bookkeeping(labelled.table)
    return {
        "name": name,
        "target": reading.schema.target,
        "folds": folds,
        "group": labelled.group,
        "classes": dict(zip(table.classes, np.bincount(table.labels).tolist(), strict=True)),
        "columns": [list(column) for column in reading.summary()],
        "remarks": [*remarks(reading, folds), *labelled.remarks()],
        **gap_counts(features_of(table)),
    }


def request_for(path: Path, selection: Selection, out: Path) -> Request:
    check_weka_options(selection.settings)
    labelled = Labelled.read(path, ReadOptions(**selection.reading), selection.target, selection.group)
    table, folds = labelled_rows(labelled.table, rows_per_class=2), selection.folds
    notes: list[str] = []
    if selection.test:
        table, notes = labelled.with_test_set(path.parent / selection.test)
    else:
        labelled.check_folds(folds)
    dataset, seed = dataset_of(path, table), selection.settings.get("seed", 0)
    described = describe(dataset.name, labelled, folds)
    described["test_rows"] = len(table) - len(labelled.table)
    described["remarks"] += notes
    # Methods are compared fold by fold, so a folder takes one dataset, cut in one way.
    cut = "a test set" if selection.test else f"{folds} folds"
    subject = f"{dataset.name} (checksum {dataset.source.fingerprint}; {cut}; seed {seed})"
    of_folder = {"protocol": SOUND, "dataset": subject}
    return Request(STUDY, replace(selection, datasets=[str(path)]), [dataset], out, of_folder, {"table": described})

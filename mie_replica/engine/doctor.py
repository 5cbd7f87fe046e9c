"""Runs each part of the toolchain on a small table, the way that a task would."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mie_replica.bridges import r, weka
from mie_replica.data.table import Column, Table
from mie_replica.engine.executors.process import Process
from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Amelia, Imputer, Mice, MissForest
from mie_replica.methods.learners import LEARNERS
from mie_replica.toolchain.lock import versions

IMPUTERS: dict[str, Imputer] = {
    "mice": Mice("pmm", iterations=2),
    "Amelia": Amelia(),
    "missForest": MissForest(trees=5, iterations=1),
    "randomForest": MissForest(trees=5, iterations=1),
    "ranger": MissForest(trees=5, iterations=1, backend="ranger"),
}


class Check(NamedTuple):
    part: str
    version: str
    outcome: str
    healthy: bool


def small_table() -> Table:
    numbers = np.random.default_rng(0).normal(size=(60, 3))
    labels = numbers[:, 0] > 0
    numbers[::6, 1] = np.nan
    return Table(np.column_stack([numbers, labels]), (*map(Column, "abc"), Column("class", ("no", "yes"))))


def examine(part: str) -> tuple[str, str]:
    table = small_table()
    if part in IMPUTERS:
        values = IMPUTERS[part](table, 1, Attempt()).values
        return r.versions()[
            part
        ], f"filled {np.isfinite(values[table.gaps]).sum()} of {table.gaps.sum()} missing values"
    if part == "Weka":
        tree = LEARNERS["J48"]
        labels = tree.predict_proba(tree.fit(table, Attempt()), table, Attempt()).argmax(axis=1)
        return weka.versions()[part], f"J48 learnt {np.sum(labels == table.labels)} of {len(table)} rows"
    return (weka if part == "Java" else r).versions()[part], "started"


def findings() -> Iterator[Check]:
    process = Process()
    try:
        for part in ("R", "rpy2", *IMPUTERS, "Java", "Weka"):
            try:
                version, outcome = process.call(examine, part, timeout=300)
            except MethodError as error:
                process.close()
                process = Process()
                yield Check(part, "", str(error), healthy=False)
            else:
                locked = version.startswith(versions()[part])
                yield Check(part, version, outcome if locked else f"expected version {versions()[part]}", locked)
    finally:
        process.close()

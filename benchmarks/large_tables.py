"""Measures every imputer and learner on growing slices of the five large datasets, for the cost model.

    ./install_deps.sh python benchmarks/large_tables.py [--data-dir DIR] [--datasets a,b] [--tasks Mice,J48]

A series doubles its slice until one measurement takes half of --seconds. missForest's time is linear in its trees and
incomplete columns, so it gets few: 3 or 30 trees, two incomplete columns and one iteration. mice on har and isolet at
full width gets at most two iterations. Rows are appended to measurements/large_tables.csv, with each slice's size.

Amelia's figures are the least certain. On har, two of its series passed the limit of 15 CPU-seconds on narrow slices,
so its widest measured slice has 84 of har's 561 features, and 336 of isolet's 617.
"""

import csv
import resource
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from measuring import LARGE, MEASUREMENTS, SIZES, prepare, timed

from mie_replica.data.table import Table
from mie_replica.engine.executors.process import Process
from mie_replica.engine.graph import Inputs, Shape, Task
from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Amelia, Imputer, MeanOrMode, Mice, MissForest, RfImpute
from mie_replica.methods.learners import BASE_LEARNERS, LEARNERS, Learner
from mie_replica.studies.mie2020.datasets import DATASETS

SHEET = MEASUREMENTS / "large_tables.csv"
COLUMNS = ["table", "task", "effort", "backend", *SIZES, "cpu_seconds", "peak_bytes"]


class Slice(NamedTuple):
    rows: int
    features: int
    incomplete: int = 0
    gap_rate: float = 0.0


def doubling(first: int, last: int) -> list[int]:
    return [*(first << step for step in range(20) if first << step < 0.75 * last), last]


def series(rows: int, features: int) -> Iterator[tuple[Imputer | Learner, list[Slice]]]:
    def longer(first: int, incomplete: int = 0, gap_rate: float = 0.0, width: int = features) -> list[Slice]:
        return [Slice(count, width, incomplete, gap_rate) for count in doubling(first, rows)]

    yield MeanOrMode(), longer(rows // 4, features // 2, 0.5)
    # Short chains show what mice's set-up takes; whole ones, what its iterations do.
    yield Mice("pmm", iterations=1, leave_unfilled=True), longer(2000, 1, 0.05)
    yield Mice("pmm", iterations=2, leave_unfilled=True), longer(2000, 3, 0.3)
    for imputer in (Mice("pmm", iterations=20, leave_unfilled=True), Amelia()):
        for share, rate in ((0.1, 0.05), (0.5, 0.5)):
            narrow = min(features, 42)
            yield imputer, longer(2000, round(share * narrow), rate, narrow)
            if features > narrow:
                wider = doubling(2 * narrow, features)
                yield imputer, [Slice(2000, count, round(share * count), rate) for count in wider]
        if 42 < features < 200:  # Wider still, the first slice would take minutes.
            yield imputer, longer(4000, round(0.1 * features), 0.05)
    for backend in ("randomForest", "ranger"):
        for trees in (3, 30):  # The two tell a forest's set-up from its trees.
            yield MissForest(trees=trees, iterations=1, backend=backend), longer(1000, 2, 0.15)
    yield RfImpute(trees=300, iterations=1), longer(250, 2, 0.15, min(features, 42))
    for name in BASE_LEARNERS:
        yield LEARNERS[name], longer(500)
    for name in ("J48", "PART", "RF"):
        yield LEARNERS[name], longer(500, features // 2, 0.5)


def cut(table: Table, size: Slice) -> tuple[Table, Table]:
    """Random training rows with gaps, and half as many complete ones to test on."""
    random = np.random.default_rng(0)
    order = random.permutation(len(table))
    kept = [*sorted(random.permutation(len(table.columns) - 1)[: size.features]), len(table.columns) - 1]
    train, test = (table.rows(part).select(kept) for part in (order[: size.rows], order[-size.rows // 2 :]))
    for column in random.permutation(size.features)[: size.incomplete]:
        train.values[random.random(size.rows) < size.gap_rate, column] = np.nan
    return train, test


def measure(task: Task, inputs: Inputs, limit: float) -> tuple[float, int]:
    """CPU seconds and peak resident bytes. Runs in the worker, which the kernel ends at the limit."""
    hard_limit = resource.getrlimit(resource.RLIMIT_CPU)[1]
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time() + limit) + 1, hard_limit))
    return timed(task, inputs, Attempt(), time.process_time)[1:]


def measurements(table: Table, method: Imputer | Learner, sizes: list[Slice], cap: float) -> Iterator[list[object]]:
    from large_tables import measure  # By its module's name, so that the worker can import it.

    effort = getattr(method, "iterations", 1) * getattr(method, "trees", 1)
    with Process() as process:
        process.call(measure, *prepare(method, *cut(table, Slice(200, 6, 1, 0.1))), 60)  # Starts R or Java.
        for size in sizes:
            train, test = cut(table, size)
            task, inputs = prepare(method, train, test)
            seconds, peak = process.call(measure, task, inputs, 5 * cap)
            yield [task.name, effort, getattr(method, "backend", ""), *Shape.of(train)[: len(SIZES)], seconds, peak]
            if seconds > cap / 2:
                return


@click.command(help=__doc__)
@click.option("--data-dir", type=click.Path(exists=True, path_type=Path))
@click.option("--datasets", default=LARGE, show_default=True)
@click.option("--tasks", help="Only these imputers and learners.")
@click.option("--seconds", default=3.0, show_default=True, help="About the longest measurement, in CPU seconds.")
def main(data_dir: Path | None, datasets: str, tasks: str | None, seconds: float) -> None:
    with SHEET.open("a", buffering=1) as file:
        sheet = csv.writer(file, lineterminator="\n")
        if not file.tell():
            sheet.writerow(COLUMNS)
        for name in datasets.split(","):
            table = DATASETS[name].load(data_dir)
            for method, sizes in series(2 * len(table) // 3, len(table.columns) - 1):
                if tasks and getattr(method, "name", type(method).__name__) not in tasks.split(","):
                    continue
                try:
                    for row in measurements(table, method, sizes, seconds):
                        sheet.writerow([name, *(round(cell, 4) if isinstance(cell, float) else cell for cell in row)])
                except MethodError as error:
                    click.echo(f"{name}, {method}: {error}", err=True)


if __name__ == "__main__":
    main()

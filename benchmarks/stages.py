"""Each imputer and learner by itself: the stock call beside the tuned one, in warm workers, compared cell for cell."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import HELD_OUT, MEASUREMENTS, prepare, sizes, timed, train_and_test

from mie_replica.data.table import Table
from mie_replica.engine.executors.process import Process
from mie_replica.engine.graph import Inputs, Output, Shape, Task
from mie_replica.engine.recompute import differences
from mie_replica.experiment.learning import Fit
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Amelia, HotDeck, Imputer, Mice, MissForest
from mie_replica.methods.learners import LEARNERS, Learner
from mie_replica.methods.missingness import per_record_mask
from mie_replica.studies.binary2017.protocol import STUDY as BINARY_2017
from mie_replica.studies.files import find_datasets
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.datasets import BUNDLED, DATASETS

SHEET = MEASUREMENTS / "stages.csv"
LIGHT, HEAVY = 1, 12
WIDE = ("urban_land_cover", "lsvt", "semeion")
SLICE = 4000
# The other methods have no tuned path, so they are timed once.
TUNED = ("Mice", "MissForest", "SMO", "SVM")

Method = Imputer | Learner
Case = tuple[str, int, Table, Table, list[Method]]


def cases(data_dir: Path | None, binary: Sequence[Path]) -> Iterator[Case]:
    paper = [MissForest(trees=300, iterations=5), Mice("pmm", iterations=20, leave_unfilled=True), Amelia()]
    learners = [LEARNERS[name] for name in grid.LEARNERS]
    # At the paper's settings each of these would take the stock call hours. Time is linear in trees and iterations.
    shortened = [MissForest(trees=10, iterations=1), Mice("pmm", iterations=1, leave_unfilled=True)]
    for name in (*BUNDLED, "breast_tissue", "hill_valley", *WIDE, "connect4"):
        for scenario in (LIGHT, HEAVY):
            tables = train_and_test(name, scenario, data_dir)
            if name == "connect4":
                tables = [table.rows(np.arange(SLICE)) for table in tables]
            short = scenario == HEAVY and name in (*WIDE, "hill_valley", "connect4")
            yield name, scenario, *tables, [*(shortened if short else paper), *learners]
    selection = replace(BINARY_2017.presets["full"], datasets=[*BINARY_2017.built_in, *map(str, binary)])
    for dataset in find_datasets(BINARY_2017, selection):
        table = dataset.source.load()
        for rate in (10, 50) if dataset.name in BINARY_2017.built_in else (50,):
            masked = table.with_values(np.where(per_record_mask(table, rate / 100, seed=1), np.nan, table.values))
            forest = MissForest(20, 2) if dataset.name in BINARY_2017.built_in else MissForest(100, 10)
            learners = [LEARNERS[name] for name in ("NB", "LR", "TAN", "SVM")]
            yield dataset.name, rate, masked, table, [HotDeck(), forest, Mice("logreg", 5), Amelia(), *learners]


def warm(process: Process, stock: bool) -> None:
    """Loads each package, and lets Java compile each learner."""
    table = DATASETS["spect"].load(None)
    masked = table.with_values(np.where(per_record_mask(table, 0.1, seed=1), np.nan, table.values))
    for method in (Mice("pmm", 1), MissForest(5, 1), Amelia(), *LEARNERS.values()):
        for _ in range(10 if isinstance(method, Learner) else 3):
            process.call(timed, *prepare(method, masked, table), Attempt(stock))


def steady(process: Process, task: Task, inputs: Inputs, attempt: Attempt) -> tuple[Output, float, int]:
    """A short fit is the best of three, as one pause for garbage or compiling would swamp it."""
    runs = [process.call(timed, task, inputs, attempt)]
    while isinstance(task, Fit) and len(runs) < 3 and runs[0][1] < 1:
        runs.append(process.call(timed, task, inputs, attempt))
    return min(runs, key=lambda run: run[1])


def measure(data_dir: Path | None, binary: Sequence[Path], resume: bool) -> None:
    rows = pd.read_csv(SHEET).to_dict("records") if resume and SHEET.exists() else []
    done = {(row["table"], row["scenario"], row["task"]) for row in rows}
    with Process() as stock, Process() as tuned:
        warm(stock, stock=True)
        warm(tuned, stock=False)
        for name, scenario, train, test, methods in cases(data_dir, binary):
            for method in methods:
                task, inputs = prepare(method, train, test)
                if (name, scenario, task.work.kind) in done:
                    continue
                ours, seconds, peak = steady(tuned, task, inputs, Attempt())
                theirs, stock_seconds, stock_peak = (
                    steady(stock, task, inputs, Attempt(stock=True)) if task.name in TUNED else (None, None, None)
                )
                row = {"table": name, "scenario": scenario, "task": task.work.kind, "effort": task.work.effort}
                row |= sizes(Shape.of(train)) | {"cpu_seconds": seconds, "peak_bytes": peak}
                identical = theirs and not any(differences(theirs, ours))
                rows.append(row | {"stock_seconds": stock_seconds, "stock_peak": stock_peak, "identical": identical})
                pd.DataFrame(rows).round(4).to_csv(SHEET, index=False)


def summarise() -> Iterator[str]:
    rows = pd.read_csv(SHEET)
    pairs = rows.dropna(subset="stock_seconds").assign(ratio=lambda pair: pair.stock_seconds / pair.cpu_seconds)
    yield f"Tuned equals stock in {pairs.identical.sum()} of {len(pairs)} pairs."
    group = np.where(pairs.table.isin(HELD_OUT), "held out", "tuned on")
    yield "Stock time over tuned time, geometric mean and range, and of the sums:"
    both = pd.concat([pairs.assign(tables=group), pairs.assign(tables="all")])
    spread = {"mean": lambda ratios: np.exp(np.log(ratios).mean()), "least": "min", "most": "max"}
    groups = both.groupby(["task", "tables"])
    sums = groups.stock_seconds.sum() / groups.cpu_seconds.sum()
    yield groups.ratio.agg(**spread).assign(sums=sums).round(2).to_string()
    yield "The same by case, with each task's tuned CPU seconds and the workers' peak MB:"
    case = ["table", "scenario"]
    parts = {
        "ratio": pairs.pivot_table("ratio", case, "task", sort=False),
        "seconds": rows.pivot_table("cpu_seconds", case, "task", sort=False),
        "MB": rows.groupby(case)[["peak_bytes", "stock_peak"]].max() // 1e6,
    }
    yield pd.concat(parts, axis=1).round(2).to_string(na_rep="")

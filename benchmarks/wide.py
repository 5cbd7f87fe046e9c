"""Scenarios 1 and 6 of the three wide datasets at the paper's settings: the plain calls' CPU time beside ours.

    ./install_deps.sh python benchmarks/wide.py [--data-dir DIR]

Copies are alike, so each imputer and base learner runs on the first, and counts once for each copy. The plain calls run
in our own warm workers, which spares them what a script would spend on starting R and on files.
"""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import pandas as pd
from measuring import MEASUREMENTS, timed
from stages import WIDE, warm

from mie_replica.engine.executors.process import Process
from mie_replica.engine.graph import Inputs, Output, Task
from mie_replica.engine.schedule import load_tables
from mie_replica.experiment.views import Impute
from mie_replica.methods.attempt import Attempt
from mie_replica.results.plan import Plan
from mie_replica.studies.files import find_datasets
from mie_replica.studies.mie2020.protocol import STUDY

SHEET = MEASUREMENTS / "wide.csv"
SCENARIOS = (1, 6)


def plan_of(name: str, scenario: int, data_dir: str | None, *settings: str) -> Plan:
    selection = STUDY.select("quick", datasets=name, scenarios=str(scenario), data_dir=data_dir, settings=settings)
    return STUDY.plan(selection, find_datasets(STUDY, selection))


def measure(name: str, scenario: int, data_dir: str | None, stock: Process, tuned: Process) -> Iterator[dict]:
    whole, first_copies = (plan_of(name, scenario, data_dir, *settings).tasks for settings in ((), ("m=1",)))
    copies = Counter(task.work.kind for task in whole)
    measured = Counter(task.work.kind for task in first_copies)
    tables, outputs = load_tables(first_copies), dict[str, Output]()
    for task in first_copies:
        inputs = Inputs(tables, {need.key: outputs[need.key] for need in task.needs if isinstance(need, Task)})
        outputs[task.key], seconds, _ = tuned.call(timed, task, inputs, Attempt(), time.process_time)
        _, stock_seconds, _ = stock.call(timed, task, inputs, Attempt(stock=True), time.process_time)
        weight = copies[task.work.kind] / measured[task.work.kind]
        stage = task.name if isinstance(task, Impute) else "Weka and the rest"
        yield {"stage": stage, "cpu_seconds": weight * seconds, "stock_seconds": weight * stock_seconds}


@click.command(help=__doc__)
@click.option("--data-dir", type=click.Path(exists=True, path_type=Path))
def main(data_dir: Path | None) -> None:
    sheets = []
    with Process() as stock, Process() as tuned:
        warm(stock, stock=True)
        warm(tuned, stock=False)
        for name in WIDE:
            for scenario in SCENARIOS:
                rows = pd.DataFrame(measure(name, scenario, data_dir and str(data_dir), stock, tuned))
                sheets.append(rows.groupby("stage", as_index=False).sum().assign(dataset=name, scenario=scenario))
                pd.concat(sheets).round(2).to_csv(SHEET, index=False)
    sums = pd.concat(sheets).groupby(["dataset", "scenario"])[["stock_seconds", "cpu_seconds"]].sum()
    sums.loc[("all", 0), :] = sums.sum()
    click.echo(sums.assign(ratio=sums.stock_seconds / sums.cpu_seconds).round(1).to_string())


if __name__ == "__main__":
    main()

"""Accuracy and time of `mie evaluate`'s methods beside scikit-learn's, on the same folds. See docs/own-data.md."""

import io
import time
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import click
import numpy as np
import pandas as pd
from measuring import MEASUREMENTS, timed
from scipy.stats import ttest_rel
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from mie_replica import toolchain
from mie_replica.data.reader import read_table
from mie_replica.data.table import Floats, Table
from mie_replica.engine.doctor import examine
from mie_replica.engine.executors.process import Died, Process
from mie_replica.engine.executors.worker import MOST_ABORTS
from mie_replica.engine.graph import Inputs, Output, Task, in_order
from mie_replica.engine.schedule import load_tables
from mie_replica.experiment.learning import Fit
from mie_replica.experiment.partitions import Folds
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.missingness import mcar_mask
from mie_replica.model import DEFAULT_LEARNER, DEFAULT_METHOD
from mie_replica.model.checks import labelled_rows
from mie_replica.model.filling import Rule, design
from mie_replica.model.model import pooled
from mie_replica.model.recoding import Recoding, features_of
from mie_replica.model.training import METHODS, Method
from mie_replica.results.plan import Plan
from mie_replica.studies.evaluation.protocol import Design, make_plan
from mie_replica.studies.mie2020.datasets import BUNDLED, DATASETS
from mie_replica.studies.mie2020.grid import SCENARIOS

RESULTS = MEASUREMENTS / "own_tables.csv"
# From the toolchain's R packages: the target, and the columns that are identifiers or part of the outcome.
NATURAL = {
    "MASS::Pima.tr2": ("type", []),
    "MASS::survey": ("Sex", []),
    "survival::pbc": ("status", ["id", "time"]),
    "survival::lung": ("status", ["time"]),
}
SAMPLE_ROWS, SCENARIO = 300, 12
OTHER_RULES = [
    Method(f"{name}_{rule.name}", rule) for name in ("RFI", "MICE_Hom") for rule in (Rule.LEAVE, Rule.TYPICAL)
]


def load(name: str) -> Table:
    if name in NATURAL:
        target, unused = NATURAL[name]
        frame = pd.read_csv(io.StringIO(toolchain.rscript(f"write.csv({name}, row.names = FALSE)")), na_values="NA")
        return labelled_rows(read_table(frame.drop(columns=unused), target=target).table)
    whole = DATASETS[name].load(intended_target=True)
    table = whole.rows(np.random.default_rng(0).permutation(len(whole))[:SAMPLE_ROWS])
    table = table.with_values(np.where(mcar_mask(table, *SCENARIOS[SCENARIO], seed=0), np.nan, table.values))
    return Recoding.of(table).apply(table)  # Drops the classes that the sample lacks.


def warm_process() -> Process:
    process = Process()
    for package in ("mice", "Amelia", "ranger", "Weka"):
        process.call(examine, package)
    return process


def compute(plan: Plan, processes: list[Process]) -> tuple[dict[str, Output], dict[Task, float]]:
    tables, outputs, seconds = load_tables(plan.tasks), {}, {}
    for task in plan.tasks:
        inputs = Inputs(tables, {need.key: outputs[need.key] for need in task.needs if isinstance(need, Task)})
        asked = replace(task, keep_probabilities=True) if isinstance(task, Fit) else task
        for aborts in range(MOST_ABORTS + 1):
            try:
                measured = processes[0].call(timed, asked, inputs, Attempt(aborts=aborts), time.process_time)
                outputs[task.key], seconds[task], _ = measured
                break
            except Died:
                processes.pop().close()
                processes.append(warm_process())
    return outputs, seconds


def scores(table: Table, folds: Output, by_fold: Iterable[Floats]) -> dict[str, float]:
    """From each fold's probabilities, which are for the classes that its training rows have."""
    probabilities = np.zeros((len(table), len(table.classes)))
    for fold, own in enumerate(by_fold):
        classes = np.unique(table.labels[folds.arrays[f"train {fold}"]])
        probabilities[np.ix_(folds.arrays[f"test {fold}"], classes)] = own
    predicted = probabilities.argmax(axis=1)
    return {
        "accuracy": 100 * accuracy_score(table.labels, predicted),
        "balanced_accuracy": 100 * balanced_accuracy_score(table.labels, predicted),
        "brier": 100 * ((probabilities - np.eye(len(table.classes))[table.labels]) ** 2).sum(axis=1).mean(),
    }


def rivals(table: Table, folds: Output) -> Iterator[dict[str, Any]]:
    features = features_of(table)
    nominal = [column.nominal for column in features.columns]
    boosting = HistGradientBoostingClassifier(categorical_features=nominal, random_state=0)
    forest = make_pipeline(IterativeImputer(skip_complete=True, random_state=0), RandomForestClassifier(random_state=0))
    splits = [(folds.arrays[f"train {fold}"], folds.arrays[f"test {fold}"]) for fold in range(Design.folds)]
    for name, model, x in (("Boosting", boosting, features.values), ("Iterative", forest, design(features))):
        started = time.process_time()
        with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            by_fold = [model.fit(x[train], table.labels[train]).predict_proba(x[test]) for train, test in splits]
        seconds = time.process_time() - started
        yield {"method": name, "learner": "scikit-learn", **scores(table, folds, by_fold), "cpu_seconds": seconds}


def measure(name: str, processes: list[Process]) -> pd.DataFrame:
    table = load(name)
    plan = make_plan(name, table, Design([*METHODS.values(), *OTHER_RULES]))
    outputs, seconds = compute(plan, processes)
    folds = next(outputs[task.key] for task in plan.tasks if isinstance(task, Folds))
    rows = list(rivals(table, folds))
    for row in (row for row in plan.rows if row.sheet == "results"):
        deciding = (fold.models for fold, _ in row.tasks[-1].folds)
        by_fold = (pooled([outputs[model.key].arrays["probabilities"] for model in models]) for models in deciding)
        spent = sum(seconds[task] for task in in_order(row.tasks) if not isinstance(task, Folds))
        names = {part: row.known[part] for part in ("method", "learner")}
        rows.append(names | scores(table, folds, by_fold) | {"cpu_seconds": spent})
    gaps = features_of(table).gaps
    return pd.DataFrame(rows).assign(table=name, rows=len(table), features=gaps.shape[1], gaps=100 * gaps.mean())


def summarise(results: pd.DataFrame) -> Iterator[str]:
    def grid(rows: pd.DataFrame, value: str, columns: str) -> str:
        return f"{value}\n" + rows.pivot_table(value, "method", columns, sort=False).round(1).to_string()

    natural = results["table"].isin(NATURAL)
    for title, rows in (("Natural gaps", results[natural]), ("Added gaps", results[~natural]), ("All", results)):
        yield f"{title}, mean " + grid(rows, "accuracy", "learner")
    yield from (
        "All, mean " + grid(results, value, "learner") for value in ("balanced_accuracy", "brier", "cpu_seconds")
    )
    forests = results[results["learner"].isin(["RF", "scikit-learn"])]
    yield "With RF, " + grid(forests, "accuracy", "table")
    by_pair = results.pivot_table("accuracy", "table", ["method", "learner"], sort=False)
    default = by_pair.pop((DEFAULT_METHOD, DEFAULT_LEARNER))
    p = by_pair.apply(lambda other: ttest_rel(other, default).pvalue).unstack()
    yield "Paired t-tests against the default, p\n" + p.round(3).to_string(na_rep="")


@click.command(help=__doc__)
@click.option("--resume", is_flag=True, help="Keep the tables that are already measured.")
def main(resume: bool) -> None:
    results = pd.read_csv(RESULTS) if resume and RESULTS.exists() else pd.DataFrame({"table": []})
    processes = [warm_process()]
    for name in (name for name in (*NATURAL, *BUNDLED) if name not in set(results["table"])):
        results = pd.concat([results, measure(name, processes).round(3)])
        results.to_csv(RESULTS, index=False)
    processes.pop().close()
    click.echo("\n\n".join(summarise(results)))


if __name__ == "__main__":
    main()

"""The methods beside scikit-learn's, on whole datasets. See docs/own-data.md."""

import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import click
import numpy as np
import pandas as pd
import psutil
from measuring import MEASUREMENTS
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from mie_replica import toolchain
from mie_replica.data.reader import ReadOptions, read_table
from mie_replica.data.table import Floats, Table
from mie_replica.methods.measures import Tested, accuracy, auc, brier
from mie_replica.methods.missingness import mcar_mask
from mie_replica.model.checks import labelled_rows
from mie_replica.model.computing import Workers
from mie_replica.model.filling import design
from mie_replica.model.model import fit
from mie_replica.model.recoding import features_of
from mie_replica.model.scikit import fit_classifier
from mie_replica.model.training import METHODS, named
from mie_replica.studies.mie2020.datasets import BUNDLED, DATASETS
from mie_replica.studies.mie2020.grid import SCENARIOS

RESULTS = MEASUREMENTS / "own_tables.csv"
# From the toolchain's R packages: the target, and the columns that are identifiers or part of the outcome.
NATURAL = {
    "MASS::Pima.tr2": ("type", []),
    "MASS::survey": ("Sex", []),
    "survival::pbc": ("status", ["id", "time"]),
    "survival::lung": ("status", ["time"]),
    "survival::flchain": ("death", ["futime", "chapter"]),
    "survival::nafld1": ("status", ["id", "case.id", "futime"]),
}
SCENARIO = 12
WORKERS = Workers(jobs=1)

Entrant = Callable[[Table, Table], Floats]
"""From training rows and new rows' features to probabilities."""


def boosting(train: Table, new: Table) -> Floats:
    model = HistGradientBoostingClassifier(categorical_features=[each.nominal for each in new.columns], random_state=0)
    return model.fit(features_of(train).values, train.labels).predict_proba(new.values)


def iterative_forest(train: Table, new: Table) -> Floats:
    model = make_pipeline(IterativeImputer(skip_complete=True, random_state=0), RandomForestClassifier(random_state=0))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(design(features_of(train)), train.labels).predict_proba(design(new))


def with_weka(method: str, learner: str, changes: dict[str, str], train: Table, new: Table) -> Floats:
    return fit(train, *named(method, learner, changes), WORKERS).probabilities(new, WORKERS)


def with_scikit(method: str, classifier: Any, train: Table, new: Table) -> Floats:
    return fit_classifier(train, METHODS[method], classifier, WORKERS).probabilities(new, WORKERS)


ENTRANTS: dict[str, Entrant] = {
    "HistGradientBoostingClassifier": boosting,
    "IterativeImputer, random forest": iterative_forest,
    "SI, RF -M 1": partial(with_weka, "SI", "RF", {"RF": "-M 1"}),
    "SI, RF -M 10": partial(with_weka, "SI", "RF", {"RF": "-M 10"}),
    "MICE_Hom, RF -M 1": partial(with_weka, "MICE_Hom", "RF", {"RF": "-M 1"}),
    "MICE_Hom, RF -M 10": partial(with_weka, "MICE_Hom", "RF", {"RF": "-M 10"}),
    "MICE_Hom, boosting": partial(with_scikit, "MICE_Hom", HistGradientBoostingClassifier(random_state=0)),
    "MICE_Hom, logistic": partial(with_scikit, "MICE_Hom", make_pipeline(StandardScaler(), LogisticRegression())),
}
# mice is slow where many nominal columns lose values.
ONLY_ON_NATURAL = ("MICE_Hom, RF -M 10", "MICE_Hom, boosting", "MICE_Hom, logistic")


def load(name: str) -> Table:
    if name in BUNDLED:
        table = DATASETS[name].load(layout=DATASETS[name].intended_layout)
        return table.with_values(np.where(mcar_mask(table, *SCENARIOS[SCENARIO], seed=0), np.nan, table.values))
    target, unused = NATURAL[name]
    frame = pd.read_csv(io.StringIO(toolchain.rscript(f"write.csv({name}, row.names = FALSE)")), na_values="NA")
    return labelled_rows(read_table(frame.drop(columns=unused), ReadOptions(missing=("",)), target).table)


def cpu_seconds() -> float:
    return sum(sum(each.cpu_times()[:4]) for each in (psutil.Process(), *psutil.Process().children(recursive=True)))


def measure(table: Table, entrant: Entrant) -> dict[str, float]:
    started, folds = cpu_seconds(), []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(table.values, table.labels):
        probabilities = np.zeros((len(test), len(table.classes)))
        with threadpool_limits(1):
            probabilities[:, np.unique(table.labels[train])] = entrant(table.rows(train), features_of(table.rows(test)))
        folds.append(Tested(table.rows(test), np.argmax(probabilities, axis=1), probabilities))
    return {each.__name__: each(folds) for each in (accuracy, auc, brier)} | {"cpu_seconds": cpu_seconds() - started}


def summarise(results: pd.DataFrame) -> Iterator[str]:
    kinds = results.groupby(results["dataset"].isin(NATURAL))
    for (_, rows), value in product(kinds, ("auc", "brier", "accuracy", "cpu_seconds")):
        grid = rows.pivot_table(value, "entrant", "dataset", sort=False)
        yield f"{value}\n{grid.assign(mean=grid.mean(axis='columns')).round(3).to_string()}"


@click.command(help=__doc__)
@click.option("--resume", is_flag=True, help="Keep what is already measured.")
def main(resume: bool) -> None:
    rows = pd.read_csv(RESULTS).to_dict("records") if resume else []
    done = {(row["dataset"], row["entrant"]) for row in rows}
    for name in (*NATURAL, *BUNDLED):
        table = load(name)
        about = {"dataset": name, "rows": len(table), "missing_share": features_of(table).gaps.mean()}
        entrants = [entrant for entrant in ENTRANTS if name in NATURAL or entrant not in ONLY_ON_NATURAL]
        for entrant in (entrant for entrant in entrants if (name, entrant) not in done):
            rows.append(about | {"entrant": entrant} | measure(table, ENTRANTS[entrant]))
            pd.DataFrame(rows).round(4).to_csv(RESULTS, index=False)
    click.echo("\n\n".join(summarise(pd.DataFrame(rows))))


if __name__ == "__main__":
    main()

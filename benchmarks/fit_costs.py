"""Fits mie_replica/engine/costs.json to the measurements, and checks it on the tables that it was not fitted to."""

import json

import numpy as np
import pandas as pd
from measuring import HELD_OUT, LARGE, MEASUREMENTS, SIZES, sizes
from scipy.optimize import least_squares

from mie_replica.engine import costs
from mie_replica.engine.graph import Shape, Work
from mie_replica.methods.learners import LEARNERS
from mie_replica.results.folder import Folder
from mie_replica.results.sheets import read_record
from mie_replica.studies.catalogue import STUDIES
from mie_replica.studies.files import find_datasets
from mie_replica.studies.mie2020.datasets import DATASETS

SHIPPED = MEASUREMENTS.parents[1] / "results" / "2020"
# A task's time is a sum of terms, each the size of one of its method's loops. The names are costs.quantities'.
MICE = ["rows features^2", *(f"effort incomplete {loop}" for loop in ("", "rows", "observed width^2", "width^3"))]
FOREST = [f"effort incomplete observed^1.1 features^0.5 {kind}" for kind in ("numeric", "nominal")]
EM = [f"patterns width^{power} {pace}" for power in (2, 3) for pace in ("gap_rate", "gap_share^2", "crowding gap_rate")]
FITS = {
    "J48": [
        "rows features",
        "rows^1.25 features numeric classes^0.5",
        "rows^1.25 features gap_share",
        "rows^1.5 features numeric error^3",
        "rows^1.5 features numeric gap_share^0.25 error^4",
    ],
    "NB": ["rows features", "rows features classes numeric", "rows classes"],
    "PART": [
        "rows features",
        "rows^1.5 features gap_share",
        "rows^1.75 features error",
        "rows^1.75 features numeric error^2",
        "rows^1.75 features numeric error^2 classes",
    ],
    "SMO": ["classes^2", "rows width classes", "rows^1.75 nominal", "rows^2 numeric", "rows^2.5 numeric error"],
    "RF": [
        f"rows^1.15 {split}"
        for split in (
            "features^0.25 classes^0.5 numeric",
            "nominal",
            "features^0.25 gap_share",
            "features^0.25 numeric error",
        )
    ],
    "LR": ["rows width", "rows width^2"],
    "TAN": ["rows features^2", "features^3"],
    "SVM": ["rows width", "rows^2"],
}
META = ["", "classes^2", "rows", "rows^1.25 classes", "rows^2"]
TERMS = {
    "MeanOrMode": ["rows features"],
    "Mice": MICE,
    "Mice logreg": MICE,
    "MissForest": [*FOREST, "effort incomplete observed^2 features^0.5 numeric"],
    "MissForest ranger": ["effort incomplete observed^1.1 features^0.5", "incomplete rows features"],
    "RfImpute": ["effort rows^2", "effort rows^1.1 features^0.5"],
    "Amelia": ["", "rows width", "rows width^2", *EM],
    **{name: [f"effort {term}" for term in ("", *terms)] for name, terms in FITS.items()},
    **{f"{name} meta": [f"effort {term}" for term in META] for name in FITS},
}


def full_size_fits() -> pd.DataFrame:
    """The single fits to the five large datasets, as the shipped results timed them."""
    study = STUDIES["2020"]
    selection = study.select("baselines", datasets=LARGE, learners="J48,NB,PART,RF")
    plan, shipped = study.plan(selection, find_datasets(study, selection)), Folder(SHIPPED, read_record(SHIPPED))
    timed = ((row, shipped.current(row)) for row in plan.rows if row.sheet == "results")
    return pd.DataFrame(
        {"table": line["dataset"], "task": line["learner"], "effort": 1, "cpu_seconds": line["seconds"]}
        | sizes(row.tasks[0].work.shape)
        for row, line in timed
        if line and line["status"] == "ok"
    ).assign(sheet="full size")


def measurements() -> pd.DataFrame:
    sheets = (
        pd.read_csv(MEASUREMENTS / f"{name}.csv").assign(sheet=name) for name in ("stages", "tasks", "large_tables")
    )
    rows = pd.concat([*sheets, full_size_fits()], ignore_index=True)
    rows["task"] = rows.task.mask(rows.backend == "ranger", "MissForest ranger")
    rows["error"] = rows.table.map({name: entry.error for name, entry in DATASETS.items()}).fillna(
        Shape._field_defaults["error"]
    )
    shapes = (Shape(*own) for own in rows[[*SIZES, "error"]].itertuples(index=False))
    rows["work"] = list(map(Work, rows.task, shapes, rows.effort, strict=True))
    # Those slices start in a cold JVM, so a short fit there is mostly Java's compiler.
    rows = rows[~((rows.sheet == "large_tables") & rows.task.isin(LEARNERS) & (rows.cpu_seconds < 1))]
    return rows.fillna({"count": 1}).astype({"cpu_seconds": float})


def fit(kind: str, rows: pd.DataFrame) -> dict[str, float]:
    """Positive weights, by the error in proportion. A plan's total rests on its long tasks, so they count for more."""
    sizes = np.array([[costs.product(term, costs.quantities(work)) for term in TERMS[kind]] for work in rows.work])
    scales, seconds = sizes.max(axis=0), rows.cpu_seconds.to_numpy() + 1e-4

    def errors(logarithms: np.ndarray) -> np.ndarray:
        return np.log(sizes / scales @ np.exp(logarithms) / seconds) * (seconds / seconds.mean()) ** 0.2

    start = np.full(len(scales), np.log(np.median(seconds)))
    weights = np.exp(least_squares(errors, start, bounds=(-30, 30)).x)
    used = zip(TERMS[kind], weights / scales, weights > 1e-5, strict=True)
    return {term.strip(): float(f"{weight:.3g}") for term, weight, matters in used if matters}


def main() -> None:
    rows = measurements()
    fitted = rows[~rows.table.isin(HELD_OUT) & rows.task.isin(TERMS)]
    coefficients = {str(kind): fit(str(kind), group) for kind, group in fitted.groupby("task")}
    costs.COEFFICIENTS.write_text(json.dumps(coefficients, indent=1) + "\n")

    estimates = list(map(costs.estimate, rows.work))
    rows["estimated"] = [each.seconds for each in estimates] * rows["count"]
    rows["measured"] = rows.cpu_seconds * rows["count"]
    rows["held out"] = rows.table.isin(HELD_OUT)
    sums = rows.groupby(["held out", "sheet", "table"])[["estimated", "measured"]].sum()
    print(sums.assign(ratio=sums.estimated / sums.measured).round(2).to_string())
    long_fits = rows[rows.task.isin(LEARNERS) & (rows.cpu_seconds > 3)].groupby(["task", "table"])
    print("Estimated over measured time of the fits that take over 3 seconds:")
    print((long_fits.estimated.sum() / long_fits.measured.sum()).unstack().round(2).to_string(na_rep=""))
    memory = (costs.IDLE_WORKER_BYTES + np.array([each.memory for each in estimates])) / rows.peak_bytes
    print(f"Estimated over measured peak memory: {memory.min():.2f} to {memory.max():.2f}")


if __name__ == "__main__":
    main()

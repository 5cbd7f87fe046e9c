"""Fits mie_replica/run/costs.json to the measurements, and checks it on the tables that it was not fitted to."""

import json

import numpy as np
import pandas as pd
from measuring import HELD_OUT, MEASUREMENTS
from sklearn.linear_model import TweedieRegressor

from mie_replica.methods.learners import LEARNERS
from mie_replica.run import costs
from mie_replica.run.graph import Shape

# Terms that a kind's time cannot depend on are left out, so that they fit no noise.
SIZES = ["rows", "width", "many rows", "many columns"]
IMPUTER_TERMS = [*SIZES, "incomplete", "gap rate", "nominal share"]
TERMS = {
    "Amelia": ["width", "many columns", "gap patterns", "gap rate"],
    "MeanOrMode": ["rows", "width"],
    "Mice logreg": ["rows", "width", "gap rate"],
    **dict.fromkeys(("Mice", "MissForest", "MissForest ranger"), IMPUTER_TERMS),
    **dict.fromkeys(("LR", "TAN", "SVM"), ["rows", "width"]),  # noqa: RUF024
}
LEARNER_TERMS = [*SIZES, "classes", "gap share", "nominal share"]
META_TERMS = ["rows", "classes"]


def measurements() -> pd.DataFrame:
    sheets = (
        pd.read_csv(MEASUREMENTS / f"{name}.csv").assign(sheet=name) for name in ("stages", "tasks", "large_tables")
    )
    rows = pd.concat(sheets, ignore_index=True)
    rows["task"] = rows.task.mask(rows.backend == "ranger", "MissForest ranger")
    rows["shape"] = [Shape(*fields) for fields in rows[list(Shape._fields)].itertuples(index=False)]
    # Those slices start in a cold JVM, so a short fit there is mostly Java's compiler.
    rows = rows[~((rows.sheet == "large_tables") & rows.task.isin(LEARNERS) & (rows.cpu_seconds < 1))]
    return rows.fillna({"count": 1})


def fit(kind: str, rows: pd.DataFrame) -> dict[str, float]:
    names = TERMS.get(kind, META_TERMS if kind.endswith("meta") else LEARNER_TERMS)
    terms = pd.DataFrame(map(costs.terms, rows["shape"]))[names]
    # A plan's total is decided by its long tasks, so they count for more.
    weights = np.maximum(rows.cpu_seconds, 1e-3) ** 0.25
    seconds = np.maximum(rows.cpu_seconds, 1e-4) / rows.effort
    model = TweedieRegressor(power=2, alpha=1e-3, solver="newton-cholesky").fit(terms, seconds, weights)
    return {
        name: round(float(value), 3)
        for name, value in {"constant": model.intercept_, **dict(zip(names, model.coef_, strict=True))}.items()
    }


def main() -> None:
    rows = measurements()
    fitted = rows[~rows.table.isin(HELD_OUT) & ~rows.task.isin(["other", "HotDeck"])]
    coefficients = {str(kind): fit(str(kind), group) for kind, group in fitted.groupby("task")}
    costs.COEFFICIENTS.write_text(json.dumps(coefficients, indent=1) + "\n")

    estimates = [
        costs.estimate(costs.Work(*work)) for work in rows[["task", "shape", "effort"]].itertuples(index=False)
    ]
    rows["estimated"] = [each.seconds for each in estimates] * rows["count"]
    rows["measured"] = rows.cpu_seconds * rows["count"]
    rows["held out"] = rows.table.isin(HELD_OUT)
    sums = rows.groupby(["held out", "sheet", "table"])[["estimated", "measured"]].sum()
    print(sums.assign(ratio=sums.estimated / sums.measured).round(2).to_string())
    memory = (costs.IDLE_WORKER_BYTES + np.array([each.memory for each in estimates])) / rows.peak_bytes
    print(f"Estimated over measured peak memory: {memory.min():.2f} to {memory.max():.2f}")


if __name__ == "__main__":
    main()

"""What a task will take, from the shape of its table. benchmarks/fit_costs.py fits the times to measurements."""

import json
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mie_replica.engine.graph import Shape, Task
from mie_replica.experiment.learning import CrossValidate, LevelOne, Prediction
from mie_replica.experiment.views import Impute
from mie_replica.methods.imputers import Imputer, Mice, MissForest, RfImpute

COEFFICIENTS = Path(__file__).with_name("costs.json")
IDLE_WORKER_BYTES = 900 << 20
OVERHEAD_SECONDS = 0.002
FILE_BYTES = 4096
# missForest stops when its imputations no longer settle, which is mostly by then.
USUAL_FOREST_ITERATIONS = 5
# Bytes for each cell of the design matrix, beyond an idle worker. Of the trees, only the forests' take room.
CELL_BYTES = {"Mice": 110, "Amelia": 150}
OTHER_CELL_BYTES = 70
TREE_BYTES_PER_ROW = 130
# rfImpute holds several copies of a matrix with a number for each pair of rows.
PROXIMITY_BYTES = 48


class Cost(NamedTuple):
    seconds: float
    memory: int
    disk: int


class Work(NamedTuple):
    """A kind of computation, on a table of some shape, `effort` times over."""

    kind: str
    shape: Shape
    effort: int = 1


def imputer_work(imputer: Imputer, shape: Shape) -> Work:
    if isinstance(imputer, Mice):
        return Work("Mice" if imputer.method == "pmm" else f"Mice {imputer.method}", shape, imputer.iterations)
    if isinstance(imputer, MissForest):
        kind = "MissForest" if imputer.backend == "randomForest" else f"MissForest {imputer.backend}"
        return Work(kind, shape, imputer.trees * min(imputer.iterations, USUAL_FOREST_ITERATIONS))
    if isinstance(imputer, RfImpute):
        return Work("RfImpute", shape, imputer.trees * imputer.iterations)
    return Work(type(imputer).__name__, shape)


def work(task: Task) -> Work:
    if isinstance(task, Impute):
        return imputer_work(task.imputer, task.of.shape)
    if isinstance(task, Prediction):
        kind = f"{task.name} meta" if isinstance(task.train, LevelOne) else task.name
        return Work(kind, task.train.shape, task.folds if isinstance(task, CrossValidate) else 1)
    return Work("other", Shape(0, 0, 0, 0, 0))


def quantities(work: Work) -> dict[str, float]:
    shape = work.shape
    observed, nominal = shape.rows * (1 - shape.gap_rate), shape.nominal / max(shape.features, 1)
    return shape._asdict() | {
        "effort": work.effort,
        "observed": observed,
        "nominal": nominal,
        "numeric": 1 - nominal,
        "gap_share": shape.gap_rate * shape.incomplete / max(shape.features, 1),
        "patterns": min(shape.rows, 2 ** min(shape.incomplete, 30)),
        # EM is slow to converge where there are few observed rows for each variable.
        "crowding": min(1, shape.width / max(observed, 1)),
    }


def product(term: str, values: dict[str, float]) -> float:
    """The value of a term such as `rows^2 width`."""
    powers = (factor.partition("^") for factor in term.split())
    return math.prod(math.pow(values[name], float(power or 1)) for name, _, power in powers)


@cache
def coefficients() -> dict[str, dict[str, float]]:
    """For each kind of work, the seconds that one unit of each term takes."""
    fitted: dict[str, dict[str, float]] = json.loads(COEFFICIENTS.read_bytes())
    return fitted


@cache
def estimate(work: Work) -> Cost:
    kind, shape, effort = work
    method, values = kind.split()[0], quantities(work)
    seconds = sum(weight * product(term, values) for term, weight in coefficients().get(kind, {}).items())
    trees = {"MissForest": min(effort, 300), "RF": 50}.get(method, 0)
    memory = shape.rows * (shape.width * CELL_BYTES.get(method, OTHER_CELL_BYTES) + trees * TREE_BYTES_PER_ROW)
    memory += PROXIMITY_BYTES * shape.rows**2 if kind == "RfImpute" else 0
    # After compression, a number that was drawn or averaged still takes its 8 bytes; a level or a donor's value, few.
    gaps, numeric = shape.rows * shape.incomplete * shape.gap_rate, values["numeric"]
    cell = {"Amelia": 1 + 7 * numeric, "MissForest": 1 + 7 * numeric, "Mice": 1 + 2 * numeric}.get(method)
    return Cost(OVERHEAD_SECONDS + seconds, memory, FILE_BYTES + int(gaps * cell if cell else shape.rows / 4))


def cost(task: Task) -> Cost:
    return estimate(work(task))

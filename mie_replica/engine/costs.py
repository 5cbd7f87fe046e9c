"""What a task will take, from the shape of its table. benchmarks/fit_costs.py fits the times to measurements."""

import json
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mie_replica.engine.graph import Task, Work

COEFFICIENTS = Path(__file__).with_name("costs.json")
IDLE_WORKER_BYTES = 900 << 20
OVERHEAD_SECONDS = 0.002
FILE_BYTES = 4096
# For each training row and class: there are half as many test rows, and most probabilities compress well.
PROBABILITY_BYTES = 1.5
# Bytes for each cell of the design matrix, beyond an idle worker. Of the trees, only the forests' take room.
CELL_BYTES = {"Mice": 110, "Amelia": 150}
OTHER_CELL_BYTES = 70
TREE_BYTES_PER_ROW = 130
# SMO has a machine for each pair of classes. A forest has more leaves the harder the dataset, each with all classes.
SMO_BYTES_PER_PAIR = 1000
LEAF_BYTES_PER_CLASS = 1000
# rfImpute holds several copies of a matrix with a number for each pair of rows.
PROXIMITY_BYTES = 48


class Cost(NamedTuple):
    seconds: float
    memory: int
    disk: int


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
    memory += SMO_BYTES_PER_PAIR * shape.classes**2 if method == "SMO" else 0
    memory += int(LEAF_BYTES_PER_CLASS * shape.rows * shape.error * shape.classes) if method == "RF" else 0
    # After compression, a number that was drawn or averaged still takes its 8 bytes; a level or a donor's value, few.
    gaps, numeric = shape.rows * shape.incomplete * shape.gap_rate, values["numeric"]
    cell = {"Amelia": 1 + 7 * numeric, "MissForest": 1 + 7 * numeric, "Mice": 1 + 2 * numeric}.get(method)
    stored = gaps * cell if cell else PROBABILITY_BYTES * shape.rows * shape.classes
    return Cost(OVERHEAD_SECONDS + seconds, memory, FILE_BYTES + int(stored))


def cost(task: Task) -> Cost:
    return estimate(task.work)

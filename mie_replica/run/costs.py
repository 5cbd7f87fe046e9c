"""What a task will take, from the shape of its table."""

from typing import NamedTuple

from mie_replica.run.graph import Task
from mie_replica.run.learning import CrossValidate, Prediction
from mie_replica.run.views import Impute

IDLE_WORKER_BYTES = 900 << 20


class Cost(NamedTuple):
    seconds: float
    memory: int
    disk: int


def cost(task: Task) -> Cost:
    if isinstance(task, Impute):
        s = task.of.shape
        return Cost(2e-5 * s.rows * s.width * s.incomplete, 0, 0)
    if isinstance(task, Prediction):
        s = task.train.shape
        return Cost(1e-5 * s.rows * s.width * (task.folds if isinstance(task, CrossValidate) else 1), 0, 0)
    return Cost(0.002, 0, 0)

"""What a plan still has to do, and what that will take."""

from collections.abc import Container

import pandas as pd

from mie_replica.engine.costs import IDLE_WORKER_BYTES, cost
from mie_replica.engine.graph import Task
from mie_replica.results.plan import Plan

# How each column adds up. The costs are those of the tasks that are not done.
TOTALS = {"tasks": "sum", "done": "sum", "seconds": "sum", "longest": "max", "peak_bytes": "max", "disk_bytes": "sum"}


def forecast(plan: Plan, waiting: Container[Task]) -> pd.DataFrame:
    """A row for each dataset and method. Work that two methods share counts for the first."""
    tasks = []
    for task, row in plan.tasks.items():
        imputing = f"imputing by {row.known['imputer']}" if "imputer" in row.known else "data"
        seconds, memory, disk = cost(task)
        left = (0, seconds, seconds, IDLE_WORKER_BYTES + memory, disk) if task in waiting else (1, 0, 0, 0, 0)
        tasks.append((row.known["dataset"], row.known.get("method", imputing), 1, *left))
    return (
        pd.DataFrame(tasks, columns=["dataset", "method", *TOTALS])
        .groupby(["dataset", "method"], sort=False)
        .agg(TOTALS)
    )

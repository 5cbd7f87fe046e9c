"""What a plan still has to do, and what that will take."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass

from mie_replica.engine.costs import IDLE_WORKER_BYTES, cost
from mie_replica.engine.graph import Task
from mie_replica.results.plan import Plan


@dataclass
class Workload:
    """Costs are those of the tasks that are not done."""

    tasks: int = 0
    done: int = 0
    seconds: float = 0.0
    longest: float = 0.0
    memory: int = 0
    disk: int = 0

    def __iadd__(self, other: "Workload") -> "Workload":
        self.tasks, self.done = self.tasks + other.tasks, self.done + other.done
        self.seconds, self.disk = self.seconds + other.seconds, self.disk + other.disk
        self.longest, self.memory = max(self.longest, other.longest), max(self.memory, other.memory)
        return self

    def wall_seconds(self, jobs: int) -> float:
        return max(self.seconds / jobs, self.longest)


Forecast = dict[tuple[str, str], Workload]


def total(workloads: Iterable[Workload]) -> Workload:
    result = Workload()
    for workload in workloads:
        result += workload
    return result


def forecast(plan: Plan, waiting: Container[Task]) -> Forecast:
    """A workload for each table and method. Work that two methods share counts for the first."""
    workloads: Forecast = defaultdict(Workload)
    for task, row in plan.tasks.items():
        imputing = f"imputing by {row.known['imputer']}" if "imputer" in row.known else "data"
        method = row.known.get("method", imputing)
        seconds, memory, disk = cost(task)
        left = Workload(1, 0, seconds, seconds, IDLE_WORKER_BYTES + memory, disk) if task in waiting else Workload(1, 1)
        workloads[row.known["dataset"], method] += left
    return workloads

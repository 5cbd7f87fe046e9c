"""The workers for a user's own table: kept warm, and never given days of work."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass

from mie_replica.engine.costs import cost
from mie_replica.engine.executors.local import LocalExecutor, default_jobs
from mie_replica.engine.graph import Inputs, Node, Task, in_order, nearest_tasks
from mie_replica.engine.in_memory import Follow, compute, quietly
from mie_replica.engine.schedule import Executor, load_tables
from mie_replica.errors import InputError
from mie_replica.experiment.views import Impute
from mie_replica.methods.attempt import Attempt

DAY = 24 * 3600

_warm: dict[tuple[int, int], tuple[Executor, ExitStack]] = {}


def refuse_days_of_work(tasks: Iterable[Task], jobs: int | None, advice: str) -> None:
    seconds = [(task.name, cost(task).seconds) for task in tasks]
    by_name: Counter[str] = Counter()
    for name, each in seconds:
        by_name[name] += round(each)
    days = max([by_name.total() / (jobs or default_jobs()), *(each for _, each in seconds)]) / DAY
    if days > 1:
        raise InputError(
            f"This would take about {days:,.1f} days; the slowest part is {by_name.most_common(1)[0][0]}. {advice}, "
            "leave columns out with --ignore, or use a random sample of the rows."
        )


@contextmanager
def kept_warm(jobs: int | None) -> Iterator[Executor]:
    """An executor whose workers serve this process until it ends, as R and Java take seconds to start."""
    key = (os.getpid(), jobs or default_jobs())  # A forked child must not talk to its parent's workers.
    if key not in _warm:
        stack = ExitStack()
        _warm.setdefault(key, (stack.enter_context(LocalExecutor(jobs)), stack))
    try:
        yield _warm[key][0]
    except KeyboardInterrupt:
        _warm.pop(key)[1].close()
        raise


@dataclass(frozen=True)
class Workers:
    """`jobs` of None is one for each core."""

    jobs: int | None = 1
    executor: Callable[[int | None], AbstractContextManager[Executor]] = kept_warm
    follow: Follow = quietly

    def compute(self, goals: Sequence[Node], advice: str) -> Inputs:
        """All that the goals' own outputs and tables need. `advice` names a quicker way, should this take days."""
        tasks = in_order(nearest_tasks(goals))
        refuse_days_of_work(tasks, self.jobs, advice)
        if all(isinstance(task, Impute) and not task.imputer.packages for task in tasks):
            tables = load_tables([*tasks, *goals])
            return Inputs(tables, {task.key: task.run(Inputs(tables, {}), Attempt()) for task in tasks})
        return compute(goals, self.executor(self.jobs), self.follow)

"""Hands a plan's unfinished tasks to an executor: each when its inputs exist, the longest chains first."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from typing import Protocol, Self

from mie_replica.data.table import Table
from mie_replica.engine.costs import cost
from mie_replica.engine.executors.worker import Job
from mie_replica.engine.graph import OK, Node, Output, Source, Task
from mie_replica.engine.store import Store


class Executor(Protocol):
    def survey(self) -> None:
        """Called at least every second, to notice workers that have come or gone."""

    def has_room(self, task: Task, running: Collection[Task]) -> bool: ...

    def submit(self, job: Job, tables: Mapping[str, Table]) -> Future[Output]:
        """A task's own failure is its output. The future raises only where the whole run has to stop."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None:
        """Ends whatever still runs."""


@dataclass(frozen=True)
class RunOptions:
    stock: bool = False
    timeout: float | None = None
    retry_failed: bool = False
    spot_check: bool = False

    def job(self, task: Task, store: Store) -> Job:
        outputs = {need.key: store.load(need.key) for need in task.needs if isinstance(need, Task)}
        # Far beyond any estimate's error: the limit is there for a task that would never end.
        limit = (600 + 50 * cost(task).seconds) * (10 if self.stock else 1)
        return Job(task, outputs, self.stock, self.timeout or limit)


def finished(tasks: Sequence[Task], store: Store, retry_failed: bool = False) -> dict[Task, Output]:
    """The summaries of the tasks that need not run again."""
    stored = store.keys()
    summaries = ((task, store.summary(task.key)) for task in tasks if task.key in stored)
    found = {task: output for task, output in summaries if output and (output.status == OK or not retry_failed)}
    if any(output.status != OK for output in found.values()):
        for task in tasks:
            if task not in found and (failure := inherited_failure(task, found)):
                found[task] = failure
    return found


def inherited_failure(task: Task, summaries: Mapping[Task, Output]) -> Output | None:
    """A task fails with its input. That is never stored, so it runs as soon as the input has been retried."""
    inputs = (summaries[need] for need in task.needs if isinstance(need, Task) and need in summaries)
    return next((Output(status=each.status) for each in inputs if each.status != OK), None)


def load_tables(nodes: Collection[Node]) -> dict[str, Table]:
    sources = {need.key: need for node in nodes for need in node.needs if isinstance(need, Source)}
    return {key: source.load() for key, source in sources.items()}


def tables_for(task: Task, tables: Mapping[str, Table]) -> dict[str, Table]:
    return {need.key: tables[need.key] for need in task.needs if isinstance(need, Source)}


def ranks(tasks: Sequence[Task]) -> dict[Node, tuple[float, int]]:
    """The lowest goes first: the longest chain of work from a task on, then the plan's own order."""
    found: dict[Node, tuple[float, int]] = {}
    seconds_after: dict[Node, float] = defaultdict(float)
    for position, task in reversed(list(enumerate(tasks))):
        chain = seconds_after[task] + cost(task).seconds
        found[task] = (-chain, position)
        for need in task.needs:
            seconds_after[need] = max(seconds_after[need], chain)
    return found


def execute(
    tasks: Sequence[Task],
    summaries: dict[Task, Output],
    tables: Mapping[str, Table],
    store: Store,
    executor: Executor,
    options: RunOptions,
) -> Iterator[Task]:
    """Runs and stores the tasks, given in order, adds them to `summaries`, and yields each as it ends."""
    rank = ranks(tasks)
    backlog = TopologicalSorter(
        {task: [need for need in task.needs if isinstance(need, Task) and need in rank] for task in tasks}
    )
    backlog.prepare()
    ready: list[tuple[tuple[float, int], Task]] = []
    running: dict[Future[Output], Task] = {}
    while backlog.is_active():
        executor.survey()
        for task in backlog.get_ready():
            heapq.heappush(ready, (rank[task], task))
        if ready and (not running or executor.has_room(ready[0][1], running.values())):
            _, task = heapq.heappop(ready)
            if failure := inherited_failure(task, summaries):
                summaries[task] = failure
                backlog.done(task)
                yield task
            else:
                running[executor.submit(options.job(task, store), tables_for(task, tables))] = task
            continue
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            task, output = running.pop(future), future.result()
            store.save(task, output)
            summaries[task] = replace(output, arrays={})
            backlog.done(task)
            yield task

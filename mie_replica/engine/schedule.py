"""Hands a plan's unfinished tasks to an executor: each when its inputs exist, the longest chains first."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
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


class Backlog:
    """The tasks that wait, given in an order where each follows those that it needs."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.waits_for = dict.fromkeys(tasks, 0)
        self.users: dict[Task, list[Task]] = defaultdict(list)
        self.rank: dict[Task, tuple[float, int]] = {}
        for position, task in enumerate(reversed(tasks)):
            longest_after = min((self.rank[user][0] for user in self.users[task]), default=0.0)
            self.rank[task] = (longest_after - cost(task).seconds, -position)
            for need in task.needs:
                if isinstance(need, Task) and need in self.waits_for:
                    self.users[need].append(task)
                    self.waits_for[task] += 1
        self.ready = sorted((self.rank[task], task) for task in tasks if not self.waits_for[task])

    def take_while(self, allowed: Callable[[Task], bool]) -> Iterator[Task]:
        while self.ready and allowed(self.ready[0][1]):
            yield heapq.heappop(self.ready)[1]

    def finish(self, task: Task) -> None:
        for user in self.users.pop(task):
            self.waits_for[user] -= 1
            if not self.waits_for[user]:
                heapq.heappush(self.ready, (self.rank[user], user))


def execute(
    tasks: Sequence[Task],
    summaries: dict[Task, Output],
    tables: Mapping[str, Table],
    store: Store,
    executor: Executor,
    settings: RunOptions,
) -> Iterator[Task]:
    """Runs and stores the tasks, adds them to `summaries`, and yields each as it ends."""
    backlog = Backlog(tasks)
    running: dict[Future[Output], Task] = {}
    ended: SimpleQueue[Future[Output]] = SimpleQueue()
    while backlog.ready or running:
        executor.survey()
        for task in backlog.take_while(lambda task: not running or executor.has_room(task, running.values())):
            if failure := inherited_failure(task, summaries):
                summaries[task] = failure
                backlog.finish(task)
                yield task
            else:
                future = executor.submit(settings.job(task, store), tables_for(task, tables))
                running[future] = task
                future.add_done_callback(ended.put)
        if running:
            try:
                future = ended.get(timeout=1)
            except Empty:
                continue
            task, output = running.pop(future), future.result()
            store.save(task, output)
            summaries[task] = replace(output, arrays={})
            backlog.finish(task)
            yield task

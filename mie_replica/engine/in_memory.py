"""Runs tasks whose outputs are wanted at once, with nothing left on disk. The first failure stops them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager

from mie_replica.data.table import Table
from mie_replica.engine.executors.local import LocalExecutor
from mie_replica.engine.graph import OK, Inputs, Node, Output, Task, View, in_order, nearest_tasks
from mie_replica.engine.schedule import Executor, RunOptions, execute, load_tables
from mie_replica.engine.scratch import Scratch
from mie_replica.engine.store import Store
from mie_replica.errors import MethodError

type Follow = Callable[[Iterable[Task], Collection[Task]], None]


def quietly(ending: Iterable[Task], tasks: Collection[Task]) -> None:
    for _ in ending:
        pass


def until_failure(ending: Iterable[Task], summaries: dict[Task, Output]) -> Iterator[Task]:
    for task in ending:
        if summaries[task].status != OK:
            raise MethodError(summaries[task].status)
        yield task


def compute(goals: Sequence[Node], workers: AbstractContextManager[Executor], follow: Follow = quietly) -> Inputs:
    """All that the goals' own outputs and tables need."""
    tasks = in_order(kept := nearest_tasks(goals))
    tables = load_tables([*tasks, *goals])
    summaries: dict[Task, Output] = {}
    with Scratch() as scratch, workers as executor:
        store = Store(scratch)
        follow(until_failure(execute(tasks, summaries, tables, store, executor, RunOptions()), summaries), tasks)
        return Inputs(tables, {task.key: store.load(task.key) for task in kept})


def materialise(views: Sequence[View]) -> list[Table]:
    inputs = compute(views, LocalExecutor(1))
    return [view.table(inputs) for view in views]

"""Recomputes stored tasks with the stock calls, each from its stored inputs, and compares the two."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np

from mie_replica.data.table import Table
from mie_replica.engine.costs import cost
from mie_replica.engine.graph import OK, Inputs, Output, Task
from mie_replica.engine.progress import follow
from mie_replica.engine.schedule import Executor, RunOptions, execute, load_tables
from mie_replica.engine.store import Store

# A sample should not take hours, so it takes tasks longer than this last.
LONG_SECONDS = 20


@dataclass(frozen=True)
class Difference:
    task: Task
    what: str
    stored_on: str
    recomputed_on: str


def differences(stored: Output, fresh: Output) -> Iterator[str]:
    if fresh.status != OK:
        yield f"it was stored as done, and now {fresh.status}"
    for name, now in fresh.arrays.items():
        before = stored.arrays.get(name, np.empty(0))
        if before.shape != now.shape:
            yield f"{before.size} {name} were stored, and now there are {now.size}"
        elif (unequal := np.flatnonzero((before != now) & ~(np.isnan(before) & np.isnan(now)))).size:
            first = unequal[0]
            yield (
                f"{unequal.size} of {now.size} {name} differ; number {first + 1} was stored as {before.flat[first]}, "
                f"and is now {now.flat[first]}"
            )
    for name, fact in fresh.facts.items():
        if stored.facts.get(name) != fact:
            yield f"{name} was stored as {stored.facts.get(name)!r}, and is now {fact!r}"


@dataclass(frozen=True)
class ComparingStore(Store):
    """Reads as a store does. What it is asked to save, it compares with what is there."""

    tables: Mapping[str, Table]
    found: dict[Task, Difference] = field(default_factory=dict)

    def save(self, task: Task, output: Output) -> None:
        stored = self.load(task.key)
        if output.status == OK:
            inputs = Inputs(
                self.tables, {need.key: self.load(need.key) for need in task.needs if isinstance(need, Task)}
            )
            if task.same_but_for_rounding(stored, output, inputs):
                output = replace(output, arrays={})
        if what := next(differences(stored, output), None):
            self.found[task] = Difference(task, what, stored.machine, output.machine or stored.machine)


def sample(tasks: Sequence[Task], size: int, seed: int) -> list[Task]:
    """Tasks of every kind in turn, each kind in random order. They keep their order in `tasks`."""
    kinds = defaultdict(list)
    for task in sorted(random.Random(seed).sample(tasks, len(tasks)), key=lambda t: max(cost(t).seconds, LONG_SECONDS)):
        kinds[type(task), task.name].append(task)
    chosen = set([task for turn in zip_longest(*kinds.values()) for task in turn if task][:size])
    return [task for task in tasks if task in chosen]


def recompute(
    tasks: Sequence[Task], summaries: Mapping[Task, Output], store: Store, executor: Executor
) -> list[Difference]:
    """The differences, upstream ones first."""
    comparing = ComparingStore(store.root, tables := load_tables(tasks))
    follow(execute(tasks, dict(summaries), tables, comparing, executor, RunOptions(stock=True)), tasks)
    return [comparing.found[task] for task in tasks if task in comparing.found]

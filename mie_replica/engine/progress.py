"""A progress bar on standard error. It counts estimated seconds, as tasks differ a thousandfold."""

import time
from collections.abc import Collection, Iterable
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from mie_replica.engine.costs import cost
from mie_replica.engine.graph import Task

SECONDS_BETWEEN_LOG_LINES = 30


def follow(ending: Iterable[Task], tasks: Collection[Task]) -> None:
    console = Console(stderr=True, highlight=False)
    total, done = sum(cost(task).seconds for task in tasks), 0.0
    started = logged = time.monotonic()
    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"))
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=2, disable=not console.is_terminal
    ) as bar:
        line = bar.add_task(f"0 of {len(tasks):,} tasks", total=total)
        for count, task in enumerate(ending, start=1):
            done, now = done + cost(task).seconds, time.monotonic()
            # The first few tasks mostly wait for R and Java to start, which says nothing about the rest.
            pace = (now - started + 0.02 * total) / (done + 0.02 * total)
            state = f"{count:,} of {len(tasks):,} tasks, about {timedelta(seconds=round(pace * (total - done)))} left"
            bar.update(line, completed=done, description=state)
            if not console.is_terminal and now - logged > SECONDS_BETWEEN_LOG_LINES:
                console.print(state)
                logged = now

"""Runs a plan into an output folder."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from typing import Any

from mie_replica.engine.graph import OK, Output, Task, in_order
from mie_replica.engine.progress import follow
from mie_replica.engine.schedule import Executor, RunOptions, execute, finished, load_tables
from mie_replica.engine.spot_check import spot_check
from mie_replica.engine.store import Store
from mie_replica.results.folder import Folder
from mie_replica.results.plan import Plan, PlannedRow
from mie_replica.results.record import recorded
from mie_replica.results.sheets import STALE

SECONDS_BETWEEN_SHEETS = 600


def remaining(plan: Plan, folder: Folder, options: RunOptions) -> tuple[list[Task], dict[Task, Output]]:
    """The tasks that have to run, in order, and the summaries of those that are stored."""
    store = Store.inside(folder.path, options.stock)
    summaries, stored = finished(list(plan.tasks), store, options.retry_failed), store.keys()

    def done(row: PlannedRow) -> bool:
        """A current row needs no task file, unless the stock calls are asked for."""
        line = None if options.stock else folder.current(row)
        return line is not None and (line["status"] in (OK, STALE) or not options.retry_failed)

    wanted = [task for row in plan.rows if not done(row) for task in row.tasks]
    damaged = [task for task in plan.tasks if task.key in stored and task not in summaries]
    return in_order(wanted + damaged, skip=summaries), summaries


def write_sheets(plan: Plan, folder: Folder, summaries: Mapping[Task, Output]) -> None:
    for row in plan.rows:
        if all(task in summaries for task in row.tasks):
            folder.put(row.sheet, row.filled(summaries))
    folder.save_sheets()


def failures(plan: Plan, folder: Folder, summaries: Mapping[Task, Output]) -> int:
    def failed(row: PlannedRow) -> bool:
        statuses = [summaries[task].status for task in row.tasks if task in summaries]
        line = folder.current(row)
        return not {*statuses, line["status"] if line else OK} <= {OK, STALE}

    return sum(map(failed, plan.rows))


def run_plan(plan: Plan, folder: Folder, executor: Executor, options: RunOptions, request: Mapping[str, Any]) -> int:
    """Computes what the folder lacks and writes its sheets. Returns the number of rows that failed.

    `request` says in the record what was asked for: at least the command and the selection.
    """

    def with_interim_sheets(ending: Iterable[Task]) -> Iterator[Task]:
        """So that a long run can be reported on, or merged, before it ends."""
        written = time.monotonic()
        for task in ending:
            yield task
            if time.monotonic() - written > SECONDS_BETWEEN_SHEETS:
                write_sheets(plan, folder, summaries)
                written = time.monotonic()

    waiting, summaries = remaining(plan, folder, options)
    tables, store = load_tables(waiting), Store.inside(folder.path, options.stock)
    entry = {**request, "stock": options.stock}
    if waiting or not any(entry.items() <= run.items() for run in folder.record["runs"]):
        with executor if waiting else nullcontext(), recorded(entry, folder) as run:
            follow(with_interim_sheets(execute(waiting, summaries, tables, store, executor, options)), waiting)
            if waiting and options.spot_check:
                run["spot_check"] = spot_check(waiting, summaries, store, executor)
    folder.save_record()
    write_sheets(plan, folder, summaries)
    return failures(plan, folder, summaries)

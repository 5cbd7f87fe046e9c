"""Runs a plan into an output folder."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from mie_replica.engine import machine
from mie_replica.engine.graph import OK, Output, Task
from mie_replica.engine.progress import follow
from mie_replica.engine.schedule import Executor, RunOptions, execute, finished, load_tables
from mie_replica.engine.store import Store
from mie_replica.errors import InputError
from mie_replica.results.folder import DEPARTURE, METHOD_SHEETS, Folder, mixed_departure, rows_of
from mie_replica.results.plan import Plan
from mie_replica.results.sheets import SHEETS

SECONDS_BETWEEN_SHEETS = 600


def write_sheets(plan: Plan, folder: Folder, summaries: Mapping[Task, Output]) -> int:
    """Writes the rows whose tasks have ended. Returns the number that failed."""
    rows = [(row.sheet, row.filled(summaries)) for row in plan.rows if all(task in summaries for task in row.tasks)]
    for name in SHEETS:
        folder.update(name, [row for sheet, row in rows if sheet == name])
    return sum(row["status"] != OK for _, row in rows)


def with_interim_sheets(
    ending: Iterable[Task], plan: Plan, folder: Folder, summaries: Mapping[Task, Output]
) -> Iterator[Task]:
    """So that a long run can be reported on, or merged, before it ends."""
    written = time.monotonic()
    for task in ending:
        yield task
        if time.monotonic() - written > SECONDS_BETWEEN_SHEETS:
            write_sheets(plan, folder, summaries)
            written = time.monotonic()


def check_departures(plan: Plan, path: Path) -> None:
    for name in METHOD_SHEETS:
        if difference := mixed_departure(rows_of(path, name), (row.known for row in plan.rows if row.sheet == name)):
            raise InputError(f"{path} holds {difference}; choose as its run did, or choose another --out.")


@contextmanager
def recorded(entry: Mapping[str, Any], folder: Folder) -> Iterator[None]:
    started, now = time.monotonic(), datetime.now(UTC).isoformat(timespec="seconds")
    run = {**entry, "machine": machine.describe(), "started": now, "seconds": 0.0}
    folder.record["runs"].append(run)
    folder.save_record()
    try:
        yield
    finally:
        run["seconds"] = round(time.monotonic() - started, 1)
        folder.save_record()


def run_plan(plan: Plan, folder: Folder, executor: Executor, settings: RunOptions, request: Mapping[str, Any]) -> int:
    """Computes what the folder lacks and writes its sheets. Returns the number of rows that failed.

    `request` says in the record what was asked for: at least the command and the selection.
    """
    check_departures(plan, folder.path)
    store = Store.inside(folder.path, settings.stock)
    summaries = finished(list(plan.tasks), store, settings.retry_failed)
    waiting = [task for task in plan.tasks if task not in summaries]
    tables = load_tables(waiting)
    entry = {"departures": plan_departures(plan), **request, "stock": settings.stock}
    if waiting or not any(entry.items() <= run.items() for run in folder.record["runs"]):
        with executor if waiting else nullcontext(), recorded(entry, folder):
            ending = execute(waiting, summaries, tables, store, executor, settings)
            follow(with_interim_sheets(ending, plan, folder, summaries), waiting)
    return write_sheets(plan, folder, summaries)


def plan_departures(plan: Plan) -> list[str]:
    return list(dict.fromkeys(row.known[DEPARTURE] for row in plan.rows if DEPARTURE in row.known))

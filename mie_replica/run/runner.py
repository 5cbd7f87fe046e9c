"""Runs a plan, into an output folder or into memory."""

import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mie_replica.data.table import Table
from mie_replica.errors import MethodError
from mie_replica.run import machine
from mie_replica.run.folder import Folder
from mie_replica.run.graph import OK, Inputs, Output, Task, View, in_order
from mie_replica.run.local import LocalExecutor
from mie_replica.run.plan import Plan
from mie_replica.run.progress import follow
from mie_replica.run.results import SHEETS
from mie_replica.run.schedule import Executor, Settings, execute, finished, load_tables
from mie_replica.run.store import Store


def run_plan(plan: Plan, folder: Folder, executor: Executor, settings: Settings, request: Mapping[str, Any]) -> int:
    """Computes what the folder lacks and writes its sheets. Returns the number of rows that failed.

    `request` says in the record what was asked for: at least the command and the selection.
    """
    store = Store.inside(folder.path, settings.stock)
    summaries = finished(list(plan.tasks), store, settings.retry_failed)
    waiting = [task for task in plan.tasks if task not in summaries]
    tables = load_tables(waiting)
    entry = {"departures": [], **request, "stock": settings.stock}
    if waiting or not any(entry.items() <= run.items() for run in folder.record["runs"]):
        started = time.monotonic()
        entry |= {"machine": machine.describe(), "started": datetime.now(UTC).isoformat(timespec="seconds")}
        with executor:
            folder.record["runs"].append(entry | {"seconds": 0.0})
            folder.save_record()
            follow(execute(waiting, summaries, tables, store, executor, settings), waiting)
        folder.record["runs"][-1]["seconds"] = round(time.monotonic() - started, 1)
        folder.save_record()
    rows = [(row.sheet, row.filled(summaries)) for row in plan.rows]
    for name in SHEETS:
        folder.update(name, [row for sheet, row in rows if sheet == name])
    return sum(row["status"] != OK for _, row in rows)


def materialise(views: Sequence[View]) -> list[Table]:
    """The views' tables, with nothing kept on disk."""
    tasks = in_order(need for view in views for need in view.needs if isinstance(need, Task))
    tables = load_tables([*tasks, *views])
    summaries: dict[Task, Output] = {}
    with TemporaryDirectory() as scratch, LocalExecutor(1) as executor:
        store = Store(Path(scratch))
        for task in execute(tasks, summaries, tables, store, executor, Settings()):
            if summaries[task].status != OK:
                raise MethodError(summaries[task].status)
        inputs = Inputs(tables, {task.key: store.load(task.key) for task in tasks})
    return [view.table(inputs) for view in views]

"""`mie verify`: is what a folder says what the stock packages give?"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mie_replica.engine.graph import OK, Output, Task
from mie_replica.engine.schedule import Executor, finished
from mie_replica.engine.store import Store
from mie_replica.errors import InputError
from mie_replica.results.folder import check_same_tables, conflict, new_record, rows_of
from mie_replica.results.plan import Plan, PlannedRow
from mie_replica.results.sheets import key_columns, read_record, same_number
from mie_replica.results.verify import Difference, recompute, sample
from mie_replica.studies.catalogue import STUDIES
from mie_replica.studies.study import Selection


@dataclass(frozen=True)
class Verification:
    recomputed: int
    stored: int
    scores: int
    findings: list[str]


def describe(row: PlannedRow, record: dict[str, Any]) -> str:
    return ", ".join(f"{name} {row.known[name]}" for name in key_columns(record, row.sheet))


def explain(difference: Difference, place: str) -> str:
    where = f"{difference.task.name} ({place}; task {difference.task.key}): {difference.what}."
    if difference.stored_on == difference.recomputed_on:
        return f"Changed result. {where} The machine and the toolchain are the same, so they do not explain it."
    return (
        f"Different machine. {where} It was computed on {difference.stored_on}, and this is "
        f"{difference.recomputed_on}; verify it on the first to rule out a changed result."
    )


def stored_work(
    folder: Path, record: dict[str, Any], stock: bool, data_dir: Path | None
) -> tuple[Plan, dict[Task, Output]]:
    """The plan of the folder's stock or tuned runs, and those of its tasks that succeeded."""
    rows: dict[tuple[str, str], PlannedRow] = {}
    for run in (run for run in record["runs"] if run["stock"] == stock):
        selection = Selection(**run["selection"])
        if data_dir:
            selection = replace(selection, data_dir=str(data_dir.absolute()))
        plan = STUDIES[record["study"]].plan(selection, folder / run["started_in"])
        rows |= {(row.sheet, describe(row, record)): row for row in plan.rows}
    plan = Plan(list(rows.values()))
    check_same_tables(plan, folder)
    return plan, finished(list(plan.tasks), Store.inside(folder, stock), retry_failed=True)


def stored_scores(plan: Plan, summaries: dict[Task, Output], record: dict[str, Any]) -> dict[str, float]:
    scored = (row for row in plan.rows if row.sheet == "results" and all(task in summaries for task in row.tasks))
    return {describe(row, record): row.filled(summaries)["accuracy"] for row in scored}


def verify(folder: Path, size: int | None, seed: int, data_dir: Path | None, executor: Executor) -> Verification:
    """Recomputes `size` tasks, or all of them, and checks each score in results.csv against its task."""
    record = read_record(folder)
    if record["study"] not in STUDIES:
        raise InputError(f"{folder} was not written by `mie replicate`, so there is nothing to verify.")
    if difference := conflict(record, new_record(record["study"], record["protocol"])):
        raise InputError(f"{folder} was computed with {difference}; verify it with the release that wrote it.")
    stock = all(run["stock"] for run in record["runs"])
    (plan, summaries), store = stored_work(folder, record, stock, data_dir), Store.inside(folder, stock)
    whole = [task for task in summaries if all(need in summaries for need in task.needs if isinstance(need, Task))]
    if not whole:
        raise InputError(
            f"{folder} holds no finished task of this release. Run any part of its study: the report compares that "
            "with the shipped results, and its folder can be verified."
        )
    chosen = whole if size is None else sample(whole, size, seed)
    with executor:
        differences = recompute(chosen, summaries, store, executor)
    findings = [explain(each, describe(plan.tasks[each.task], record)) for each in differences]
    lines = {describe(PlannedRow("results", line, ()), record): line for line in rows_of(folder, "results")}
    scores = stored_scores(plan, summaries, record)
    if not stock:  # A row that only a `--stock` run has asked for rests on that run's own tasks.
        scores = stored_scores(*stored_work(folder, record, True, data_dir), record) | scores
    for name, line in lines.items():
        if name not in scores:
            if line["status"] == OK:
                findings.append(f"Unsupported result. results.csv ({name}) has no finished task behind it.")
        elif line["status"] != OK or not same_number(line["accuracy"], scores[name]):
            findings.append(f"Changed result. results.csv ({name}) says {line['accuracy']}; its task, {scores[name]}.")
    return Verification(len(chosen), len(summaries), len(lines), findings)

"""`mie verify`: is what a folder says what the stock packages give?"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mie_replica.errors import InputError
from mie_replica.run.folder import check_same_tables, conflict, new_record
from mie_replica.run.graph import OK, Output, Task
from mie_replica.run.plan import Plan, Row
from mie_replica.run.results import SHEETS, read_record, read_sheet
from mie_replica.run.schedule import Executor, finished
from mie_replica.run.store import Store
from mie_replica.run.verify import Difference, recompute, sample
from mie_replica.studies.catalogue import STUDIES
from mie_replica.studies.study import Selection


@dataclass(frozen=True)
class Verification:
    recomputed: int
    stored: int
    scores: int
    findings: list[str]


def describe(row: Row) -> str:
    return ", ".join(f"{name} {row.known[name]}" for name in SHEETS[row.sheet][0])


def explain(difference: Difference, row: Row) -> str:
    where = f"{difference.task.name} ({describe(row)}; task {difference.task.key}): {difference.what}."
    if difference.stored_on == difference.recomputed_on:
        return f"Changed result. {where} The machine and the toolchain are the same, so they do not explain it."
    return (
        f"Different machine. {where} It was computed on {difference.stored_on}, and this is "
        f"{difference.recomputed_on}; verify it on the first to rule out a changed result."
    )


def recorded_plan(folder: Path, record: dict[str, Any], stock: bool, data_dir: Path | None) -> Plan:
    rows: dict[tuple[str, str], Row] = {}
    for run in (run for run in record["runs"] if run["stock"] == stock):
        selection = Selection(**run["selection"])
        if data_dir:
            selection = replace(selection, data_dir=str(data_dir.absolute()))
        plan = STUDIES[record["study"]].plan(selection, folder / run["started_in"])
        rows |= {(row.sheet, describe(row)): row for row in plan.rows}
    plan = Plan(list(rows.values()))
    check_same_tables(plan, folder)
    return plan


def stored_scores(plan: Plan, summaries: dict[Task, Output]) -> dict[str, float]:
    scored = (row for row in plan.rows if row.sheet == "results" and all(task in summaries for task in row.tasks))
    return {describe(row): row.filled(summaries)["accuracy"] for row in scored}


def verify(folder: Path, size: int | None, seed: int, data_dir: Path | None, executor: Executor) -> Verification:
    """Recomputes `size` tasks, or all of them, and checks each score in results.csv against its task."""
    record = read_record(folder)
    if record["study"] not in STUDIES:
        raise InputError(f"{folder} was not written by `mie replicate`, so there is nothing to verify.")
    if difference := conflict(record, new_record(record["study"], record["protocol"])):
        raise InputError(f"{folder} was computed with {difference}; verify it with the release that wrote it.")
    stock = all(run["stock"] for run in record["runs"])
    plan, store = recorded_plan(folder, record, stock, data_dir), Store.inside(folder, stock)
    summaries = finished(list(plan.tasks), store, retry_failed=True)
    whole = [task for task in summaries if all(need in summaries for need in task.needs if isinstance(need, Task))]
    if not whole:
        raise InputError(f"{folder} holds no finished task of this release; run its `mie replicate` command first.")
    chosen = whole if size is None else sample(whole, size, seed)
    with executor:
        findings = [explain(each, plan.tasks[each.task]) for each in recompute(chosen, summaries, store, executor)]
    scores, compared = stored_scores(plan, summaries), 0
    for line in read_sheet(folder, "results").to_dict("records") if (folder / "results.csv").exists() else []:
        name = describe(Row("results", line, ()))  # type: ignore[arg-type]
        compared += name in scores
        if name in scores and (line["accuracy"], line["status"]) != (scores[name], OK):
            findings.append(f"Changed result. results.csv ({name}) says {line['accuracy']}; its task, {scores[name]}.")
    return Verification(len(chosen), len(summaries), compared, findings)

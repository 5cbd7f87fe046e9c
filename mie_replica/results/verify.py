"""`mie verify`: is what a folder says what the packages give?"""

import random
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from mie_replica.engine.costs import cost
from mie_replica.engine.graph import OK, Output, Task, in_order
from mie_replica.engine.in_memory import compute
from mie_replica.engine.progress import follow
from mie_replica.engine.recompute import LONG_SECONDS, Difference, recompute, sample
from mie_replica.engine.schedule import Executor, finished
from mie_replica.engine.store import Store
from mie_replica.errors import InputError
from mie_replica.results.folder import Address, Folder
from mie_replica.results.migration import OLD_DEFAULTS
from mie_replica.results.plan import Plan, PlannedRow
from mie_replica.results.sheets import STALE, same_number


@dataclass(frozen=True)
class Verification:
    recomputed: int
    stored: int
    checked_scores: int
    """Against their stored tasks."""
    recomputed_scores: int
    """From nothing, as they have no stored tasks."""
    scores: int
    from_other_code: int
    findings: list[str]


def explain(difference: Difference, place: str) -> str:
    where = f"{difference.task.name} ({place}; task {difference.task.key}): {difference.what}."
    if difference.stored_on == difference.recomputed_on:
        return f"Changed result. {where} The machine and the toolchain are the same, so they do not explain it."
    return (
        f"Different machine. {where} It was computed on {difference.stored_on}, and this is "
        f"{difference.recomputed_on}; verify it on the original machine to rule out a changed result."
    )


def sample_of_rows(rows: Sequence[PlannedRow], size: int, seed: int) -> Iterator[PlannedRow]:
    """Rows at random, the quick ones first, until they take `size` tasks."""

    def length(row: PlannedRow) -> float:
        return max(sum(cost(task).seconds for task in in_order(row.tasks)), LONG_SECONDS)

    tasks: set[Task] = set()
    for row in sorted(random.Random(seed).sample(rows, min(len(rows), 10 * size)), key=length):
        if len(tasks) < size:
            tasks.update(in_order(row.tasks))
            yield row


def verify(folder: Folder, plan: Plan, size: int | None, seed: int, executor: Executor) -> Verification:
    """Recomputes `size` tasks, or all of them, and checks the scores in results.csv. `plan` has all its runs."""
    stores = [Store.inside(folder.path, stock) for stock in (False, True)]
    tuned, stock = (finished(list(plan.tasks), store, retry_failed=True) for store in stores)
    store, summaries = (stores[0], tuned) if tuned else (stores[1], stock)
    whole = [task for task in summaries if all(need in summaries for need in task.needs if isinstance(need, Task))]
    tasks = whole if size is None else sample(whole, size, seed)

    results = {address: line for address, line in folder.lines.items() if address[0] == "results"}
    unchecked = {at for at, line in results.items() if line["status"] == STALE or OLD_DEFAULTS in line["settings"]}
    scores = {address: line for address, line in results.items() if line["status"] == OK and address not in unchecked}
    rows = {folder.address(row.sheet, row.known): row for row in plan.rows if folder.current(row)}
    outputs: dict[Task, Output] = stock | tuned
    bare = [rows[address] for address in scores if address in rows and rows[address].tasks[-1] not in outputs]
    redone = bare if size is None else list(sample_of_rows(bare, size, seed))
    if not tasks and not redone:
        raise InputError(f"{folder.path} holds nothing that this release computed; run its commands again first.")
    with executor:
        differences = recompute(tasks, summaries, store, executor)
        fresh = compute([row.tasks[-1] for row in redone], nullcontext(executor), follow).outputs
    outputs |= {row.tasks[-1]: fresh[row.key] for row in redone}

    def place(task: Task) -> str:
        return folder.describe(folder.address(plan.tasks[task].sheet, plan.tasks[task].known))

    def check(address: Address) -> Iterator[str]:
        said = f"results.csv ({folder.describe(address)})"
        if address not in rows:
            yield f"Unsupported result. {said} came from another version of the code, or from no recorded run."
        elif output := outputs.get(rows[address].tasks[-1]):
            written, computed = scores[address]["accuracy"], output.facts["accuracy"]
            if not same_number(written, computed):
                yield f"Changed result. {said} says {written}, but its task gives {computed}."

    stored = store.keys()
    damaged = (task for task in plan.tasks if task.key in stored and task not in summaries)
    findings = [explain(each, place(each.task)) for each in differences]
    findings += [
        f"Damaged task. {store.path(task.key)} ({place(task)}) was edited or cut short."
        for task in damaged
        if store.summary(task.key) is None
    ]
    findings += [finding for address in scores for finding in check(address)]
    checked = sum(address in rows for address in scores) - len(bare)
    return Verification(len(tasks), len(summaries), checked, len(redone), len(scores), len(unchecked), findings)

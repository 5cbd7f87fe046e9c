"""Gathers result folders into one. Everything is checked before anything is written, and the sources never change."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from mie_replica.engine.graph import OK, Output
from mie_replica.engine.store import Store
from mie_replica.errors import InputError
from mie_replica.results.folder import Address, Folder, Line, claim, conflict
from mie_replica.results.plan import Plan
from mie_replica.results.record import package_versions
from mie_replica.results.sheets import SHEETS, STALE, read_record, same_number


def refusal(first: Path, second: Path, cause: str) -> InputError:
    return InputError(f"Cannot merge {first} with {second}: {cause}. Leave one out, or run its part again.")


def merged_lines(folders: Sequence[Folder]) -> dict[Address, Line]:
    """A number takes a failure's place, and either a stale row's. Two numbers for one row have to be equal."""
    chosen: dict[Address, tuple[Folder, Line]] = {}
    for folder in folders:
        for address, line in folder.lines.items():
            earlier, kept = chosen.setdefault(address, (folder, line))
            if kept["status"] != OK and line["status"] != STALE:
                chosen[address] = folder, line
            elif kept is not line and line["status"] == OK:
                for column in {*SHEETS[address[0]].values, "fingerprint"} - {"seconds", "note"}:
                    pair = [each.get(column, "") for each in (kept, line)]
                    if not any(pd.isna(value) or value == "" for value in pair) and not same_number(*pair):
                        cause = f"their {column} differs for {folder.describe(address)} ({pair[0]}, {pair[1]})"
                        raise refusal(earlier.path, folder.path, cause)
    return {address: line for address, (_, line) in chosen.items()}


def task_holders(stores: Sequence[Store]) -> dict[str, tuple[Store, Output]]:
    """Where to take each task from. What rests on a task has to rest on the same bits in every folder."""
    chosen: dict[str, tuple[Store, Output]] = {}
    for store in stores:
        for key in store.keys():  # noqa: SIM118
            if (output := store.summary(key)) is None:
                continue
            earlier, kept = chosen.setdefault(key, (store, output))
            if kept.status != OK and output.status == OK:
                chosen[key] = store, output
            elif kept is not output and output.status == OK and earlier.content(key) != store.content(key):
                cause = f"task {key} came out differently on {kept.machine} and on {output.machine}"
                raise refusal(earlier.root.parent, store.root.parent, cause)
    return chosen


def moved(run: dict[str, Any], source: Path, out: Path) -> dict[str, Any]:
    return run | {"started_in": os.path.relpath((source / run["started_in"]).resolve(), out.resolve())}


def merge(sources: Sequence[Path], out: Path, recorded_plans: Callable[[Folder], Iterable[Plan]]) -> int:
    """Adds the sources to `out`, which may hold results already. Returns the number of tasks that it gained."""
    first = read_record(sources[0])
    for source in sources:
        if difference := conflict(read_record(source), first):
            raise refusal(sources[0], source, f"the second has {difference}")
    with claim(out, first | {"versions": package_versions(), "runs": []}) as target:
        others = {source.resolve(): source for source in sources if not source.samefile(out)}
        folders = [target, *(Folder(path, read_record(path)) for path in others.values())]
        for folder in folders:
            folder.mark_stale(recorded_plans(folder))
        target.lines = merged_lines(folders)
        holders = {stock: task_holders([Store.inside(each.path, stock) for each in folders]) for stock in (False, True)}

        runs = (moved(run, folder.path, out) for folder in folders for run in folder.record["runs"])
        distinct = {repr(run | {"started_in": "", "seconds": 0}): run for run in runs}
        target.record["runs"] = sorted(distinct.values(), key=lambda run: str(run["started"]))
        target.save_record()
        gained = 0
        for stock, stores in holders.items():
            into = Store.inside(out, stock)
            for key, (store, _) in stores.items():
                if store != into:
                    into.write(key, store.path(key).read_bytes())
                    gained += 1
        target.save_sheets()
    return gained

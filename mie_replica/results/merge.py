"""Gathers result folders into one. Everything is checked before anything is written, and the sources never change."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from mie_replica.engine.graph import OK, Output
from mie_replica.engine.store import Store
from mie_replica.errors import InputError
from mie_replica.results.folder import FINGERPRINT, METHOD_SHEETS, Line, claim, conflict, mixed_departure, rows_of
from mie_replica.results.sheets import SHEETS, key_columns, read_record, same_number


def refusal(first: Path, second: Path, cause: str) -> InputError:
    return InputError(f"Cannot merge {first} with {second}: {cause}. Leave one out, or run its part again.")


def agreeing_records(folders: Sequence[Path]) -> dict[Path, dict[str, Any]]:
    records = {folder: read_record(folder) for folder in folders}
    for folder, record in records.items():
        if difference := conflict(record, records[folders[0]]):
            raise refusal(folders[0], folder, f"the second has {difference}")
        if not all("selection" in run for run in record["runs"]):
            raise InputError(f"{folder} was not written by `mie replicate`, so it cannot be merged.")
    return records


def merged_rows(folders: Sequence[Path], name: str, keys: list[str]) -> list[Line]:
    """A number takes a failure's place. Two numbers for one row have to be equal."""
    others = SHEETS[name][1]
    sheets = {folder: rows_of(folder, name) for folder in folders}
    chosen: dict[tuple[Any, ...], tuple[Path, Line]] = {}
    for position, (folder, rows) in enumerate(sheets.items()):
        for earlier in folders[:position] if name in METHOD_SHEETS else ():
            if difference := mixed_departure(sheets[earlier], (row for row in rows if row["status"] == OK)):
                raise refusal(earlier, folder, f"the first holds {difference}")
        for row in rows:
            key = tuple(row[part] for part in keys)
            earlier, kept = chosen.setdefault(key, (folder, row))
            if kept.get("status", OK) != OK:
                chosen[key] = folder, row
            elif kept is not row and row.get("status", OK) == OK:
                for column in [*others, *kept.keys() & row.keys() & {FINGERPRINT}]:
                    first, second = kept[column], row[column]
                    if pd.isna(first):  # A row of gaps or sizes has no status. Where its task failed, it is empty.
                        chosen[key] = folder, row
                    elif column != "seconds" and not pd.isna(second) and not same_number(first, second):
                        where = ", ".join(f"{part} {row[part]}" for part in keys)
                        raise refusal(earlier, folder, f"their {column} differs for {where} ({first}, {second})")
    return [row for _, row in chosen.values()]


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


def merge(sources: Sequence[Path], out: Path) -> int:
    """Adds the sources to `out`, which may hold results already. Returns the number of tasks that it gained."""
    wanted: dict[str, Any] = agreeing_records(sources)[sources[0]] | {"runs": []}
    with claim(out, wanted) as target:
        given = [*([out] if target.record["runs"] else []), *sources]
        folders = list({folder.resolve(): folder for folder in given}.values())
        records = agreeing_records(folders)
        sheets = {name: merged_rows(folders, name, key_columns(wanted, name)) for name in SHEETS}
        holders = {stock: task_holders([Store.inside(each, stock) for each in folders]) for stock in (False, True)}

        runs = (moved(run, folder, out) for folder, record in records.items() for run in record["runs"])
        distinct = {repr(run | {"started_in": "", "seconds": 0}): run for run in runs}
        target.record["runs"] = sorted(distinct.values(), key=lambda run: str(run["started"]))
        target.save_record()
        gained = 0
        for stock, stores in holders.items():
            into = Store.inside(folders[0] if folders[0].samefile(out) else out, stock)
            for key, (store, output) in stores.items():
                if store != into:
                    into.write(key, store.path(key).read_bytes(), output.status)
                    gained += 1
        for name, rows in sheets.items():
            target.update(name, rows)
    return gained

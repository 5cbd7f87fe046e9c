"""Reads a folder of format 1 as one of format 2, in which rows have settings and keys, and runs have versions."""

import shlex
from pathlib import Path
from typing import Any

import pandas as pd

from mie_replica.engine.graph import OK
from mie_replica.toolchain.lock import versions

UNKEYED = "format 1"
"""In place of the key of a row that today's code would give too. The next run puts the real key there."""
OUTDATED = "format 1, outdated"
"""In place of the key of one that it would not."""
OLD_DEFAULTS = "defaults=0.2"
"""Starts the settings of `evaluate`'s rows of format 1. No run gives these any more, so they stay as they are."""


def migrate_record(record: dict[str, Any], folder: Path) -> dict[str, Any]:
    packages = dict(record["versions"])
    # Format 1 noted only the release that began the folder.
    release = {"version": f"{packages.pop('mie-replica', '0.1.0')} or later", "commit": "unknown"}
    migrated: dict[str, Any] = record | {"format": 2, "versions": packages, "runs": []}
    for old in record["runs"]:
        run: dict[str, Any] = {name: value for name, value in old.items() if name != "departures"} | release
        if record["study"] == "evaluate":
            fingerprint, folds, seed = run["table"]["fingerprint"].split("-", 2)
            migrated["dataset"] = f"{run['table']['name']} (checksum {fingerprint}; {folds} folds; seed {seed})"
            run |= {"selection": _evaluated(run, seed, folder), "started_in": ".."}
        else:
            run["selection"] = run["selection"] | {"repeats": list(range(1, run["selection"]["repeats"] + 1))}
        migrated["runs"].append(run)
    return migrated


def _evaluated(run: dict[str, Any], seed: str, folder: Path) -> dict[str, Any]:
    """`evaluate` recorded no selection. This one covers all of the folder's rows."""
    columns, table = ["scenario", "repeat", "method", "learner"], run["table"]
    sheet = folder / "results.csv"
    rows = pd.read_csv(sheet, usecols=columns).dropna() if sheet.exists() else pd.DataFrame(columns=columns)
    files = [word for word in shlex.split(run["command"])[2:] if Path(word).stem == table["name"]]
    return {
        "datasets": files[:1] or [f"{table['name']}.csv"],
        **{f"{column}s": rows[column].convert_dtypes().unique().tolist() for column in columns},
        "protocol": "sound",
        "target": table["target"],
        "folds": table["folds"],
        "settings": {} if seed == "0" else {"seed": seed},
    }


def _on_unconverged_chains(sheet: pd.DataFrame, folder: Path) -> pd.Series[bool]:
    """Format 1 kept a chain of Amelia's that had not converged, where today's code tries a stronger ridge."""
    cell, path = ["dataset", "scenario", "repeat"], folder / "imputations.csv"
    copies = (
        pd.read_csv(path, dtype={"dataset": str, "notes": str}, keep_default_na=False)
        if path.exists()
        else sheet[:0].assign(notes="")
    )
    unconverged = copies[copies["notes"].str.contains("EM did not converge")]
    by_amelia = sheet["imputer" if "imputer" in sheet else "method"].isin(["EMB", "EMB_Hom", "EMB_SE", "MIEM"])
    return by_amelia & sheet.set_index(cell).index.isin(unconverged.set_index(cell).index)


def migrate_sheet(sheet: pd.DataFrame, path: Path, record: dict[str, Any]) -> pd.DataFrame:
    sheet, name = sheet.assign(settings="", task=UNKEYED), path.stem
    if name in ("results", "imputations"):
        sheet.loc[_on_unconverged_chains(sheet, path.parent), "task"] = OUTDATED
    if record["study"] in ("2020", "audit") and "scenario" in sheet:  # Format 1 read Flags' codes as numbers.
        sheet.loc[(sheet["dataset"] == "flags") & (sheet["scenario"] != 0), "task"] = OUTDATED
    if any(record["versions"].get(part, version) != version for part, version in versions().items()):
        sheet["task"] = OUTDATED
    if "status" not in sheet:
        sheet["status"] = OK
    if "departure" in sheet:  # There was only one.
        sheet.loc[sheet.pop("departure") != "", "settings"] = "missforest.backend=ranger"
    if record["study"] == "evaluate" and record["runs"]:
        run = record["runs"][0]
        if name == "datasets":
            sheet["fingerprint"] = sheet["fingerprint"].str[:32]
            sheet["incomplete_features"] = sum(count > 0 for count in run["table"]["gaps"].values())
        else:
            seed = run["selection"]["settings"].get("seed")
            sheet["settings"] = OLD_DEFAULTS + (f"; seed={seed}" if seed else "")
    return sheet

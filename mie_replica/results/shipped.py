"""A folder's scores beside those that ship in results/."""

from dataclasses import dataclass

import pandas as pd

from mie_replica.results.folder import DEPARTURE, FINGERPRINT
from mie_replica.results.sheets import OK, SHEETS, Results, key_columns, read_results, same_number
from mie_replica.toolchain.paths import sources


@dataclass(frozen=True)
class Agreement:
    shared: int
    differences: pd.DataFrame
    """The key columns, `ours` and `shipped`, largest difference first."""
    shipped: Results


def _scores(results: Results, keys: list[str]) -> "pd.Series[float]":
    """Those that follow the protocol, each known by its table's contents where a name may stand for any file."""
    rows = results.results[results.results["status"] == OK]
    rows = rows[rows[DEPARTURE] == ""] if DEPARTURE in rows else rows
    contents = {row["dataset"]: row.get(FINGERPRINT, "") for row in results.datasets.to_dict("records")}
    return rows.assign(contents=rows["dataset"].map(contents)).set_index([*keys, "contents"])["accuracy"]


def against_shipped(results: Results) -> Agreement | None:
    """None where there is nothing to compare with, and for a folder that holds the shipped runs themselves."""
    folder, keys = sources("results") / results.record["study"], key_columns(results.record, "results")
    if not all((folder / f"{name}.csv").exists() for name in SHEETS):
        return None
    shipped = read_results(folder)
    ours, theirs = ({(run["command"], run["started"]) for run in own.record["runs"]} for own in (results, shipped))
    if results.record["protocol"] != shipped.record["protocol"] or ours & theirs:
        return None
    both = pd.concat({"ours": _scores(results, keys), "shipped": _scores(shipped, keys)}, axis="columns", join="inner")
    if both.empty:
        return None
    both = both.astype(float).droplevel("contents")
    unequal = both[[not same_number(*pair) for pair in both.itertuples(index=False)]]
    order = (unequal["ours"] - unequal["shipped"]).abs().sort_values(ascending=False, kind="stable").index
    return Agreement(len(both), unequal.loc[order].reset_index(), shipped)

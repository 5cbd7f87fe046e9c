"""A folder's scores beside those that ship in results/."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import pandas as pd

from mie_replica.report.model import Report, ReportTable, Section, cells
from mie_replica.results.sheets import OK, SHEETS, Results, cell_columns, read_results, same_number
from mie_replica.stats.samples import counted
from mie_replica.toolchain.paths import sources

MOST_ROWS = 30


@cache
def shipped_results(study: str) -> Results | None:
    folder = sources("results") / study
    return read_results(folder) if all((folder / f"{name}.csv").exists() for name in SHEETS) else None


def shipped_sheet(study: str, name: str) -> pd.DataFrame | None:
    """One that a shipped report wrote."""
    path = sources("results") / study / name
    return pd.read_csv(path) if path.exists() else None


def shipped_for(results: Results) -> Results | None:
    """None where there is nothing to compare with, and for a folder that holds the shipped runs themselves."""
    if (shipped := shipped_results(results.record["study"])) is None:
        return None
    ours, theirs = ({(run["command"], run["started"]) for run in own.record["runs"]} for own in (results, shipped))
    return shipped if results.record["protocol"] == shipped.record["protocol"] and not ours & theirs else None


def scores(results: Results, settings: str = "") -> pd.Series[float]:
    """By cell and by the dataset's contents, since a name may stand for any file."""
    rows = results.results[(results.results["status"] == OK) & (results.results["settings"] == settings)]
    contents = {row["dataset"]: row.get("fingerprint", "") for row in results.datasets.to_dict("records")}
    keys = [*cell_columns(results.record, "results"), "contents"]
    return rows.assign(contents=rows["dataset"].map(contents)).set_index(keys)["accuracy"].astype(float)


def side_by_side(results: Results, shipped: Results) -> pd.DataFrame:
    both = pd.concat({"ours": scores(results), "shipped": scores(shipped)}, axis="columns", join="inner")
    return both.droplevel("contents")


def _differences(largest: pd.DataFrame, results: Results, shipped: Results, caveats: Sequence[str]) -> Section:
    machines = dict.fromkeys(
        "{cpu}, BLAS kernel {blas_kernel}".format_map(run["machine"]) for run in shipped.record["runs"]
    )
    versions = ", with other versions" if shipped.record["versions"] != results.record["versions"] else ""
    columns = [str(name).capitalize() for name in largest.columns]
    rows = [cells(*row) for row in largest.round(3).itertuples(index=False)]
    explanation = (
        f"The shipped results were computed on {'; '.join(machines)}{versions}. "
        "Another processor or version may round otherwise, which can change an imputation "
        "and all that follows from it. `mie verify` checks this folder by itself."
    )
    return Section(
        "Shipped results", [explanation, ReportTable("The largest differences", columns, rows, page_notes=caveats)]
    )


def with_shipped(report: Report, results: Results, shipped: Results | None) -> Report:
    if shipped is None or (both := side_by_side(results, shipped)).empty:
        return report
    said = f"Our shipped results have {len(both):,} of these scores"
    unequal = both[[not same_number(*pair) for pair in both.itertuples(index=False)]]
    if unequal.empty:
        return replace(report, checks=[f"{said}, and all are identical.", *report.checks])
    sizes = (unequal["ours"] - unequal["shipped"]).abs().sort_values(ascending=False, kind="stable")
    remark = f"{said}, with {counted(len(sizes), 'difference')} of up to {sizes.max():.2g} points."
    section = _differences(unequal.loc[sizes.index[:MOST_ROWS]].reset_index(), results, shipped, report.caveats)
    return replace(report, checks=[remark, *report.checks], sections=[*report.sections, section])

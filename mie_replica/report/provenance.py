"""The sections that any output folder has: what failed, what was done about it, and how the results were made."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import pandas as pd

from mie_replica.report.model import Cell, Part, ReportTable, Section, cells
from mie_replica.report.units import duration
from mie_replica.report.wording import spans
from mie_replica.results.sheets import FURTHER_KEYS, OK, STALE, Results
from mie_replica.stats.samples import counted

type Title = Callable[[str], str]
_CAUSES_UP_FRONT = 3


def _failed(sheet: pd.DataFrame) -> pd.DataFrame:
    return sheet[sheet["status"] != OK]


def _names(column: pd.Series[str]) -> str:
    return ", ".join(column.unique())


def stale_rows(results: Results) -> list[str]:
    stale = results.results[results.results["status"] == STALE]
    if stale.empty:
        return []
    return [
        f"Stale, and left out: {counted(len(stale), 'score')} from other code or packages than today's "
        f"({_names(stale['method'])} on {_names(stale['dataset'])}). Select them in a run to compute them again."
    ]


def spot_checks(results: Results) -> tuple[list[str], list[str]]:
    """A warning where any run's check found a difference; otherwise, a remark on what was checked."""
    checks = [run["spot_check"] for run in results.record["runs"] if "spot_check" in run]
    if differences := [text for check in checks for text in check["differences"]]:
        warning = f"Spot check FAILED: a plain call gave another result than our faster path, in {differences[0]}."
        return [f"{warning} Do not rely on this folder; run it with --stock and a new --out."], []
    checked: Counter[str] = Counter()
    for check in checks:
        checked.update(check["tasks"])
    remarks = []
    if total := checked.total():
        remarks.append(f"Spot check: the packages' plain calls gave the same results in {counted(total, 'task')}.")
    if too_long := ", ".join(path for path, count in checked.items() if not count):
        remarks.append(f"No task of {too_long} was short enough for a spot check; `mie verify` checks those.")
    return [], remarks


def failures(results: Results) -> list[str]:
    """For the first screen: the commonest causes."""
    scores, imputations = _failed(results.results), _failed(results.imputations)
    if scores.empty and imputations.empty:
        return []
    failed = scores if len(scores) else imputations
    causes, datasets = failed["status"].value_counts(), failed["dataset"].unique()
    where = datasets[0] if len(datasets) == 1 else counted(len(datasets), "dataset")
    common = "; ".join(str(cause)[:160] for cause in causes.index[:_CAUSES_UP_FRONT])
    more = "; and more" if len(causes) > _CAUSES_UP_FRONT else ""
    counts = (
        counted(len(sheet), noun) for sheet, noun in ((scores, "score"), (imputations, "imputation")) if len(sheet)
    )
    return [f"{' and '.join(counts)} failed on {where} ({common}{more})."]


def _failures(results: Results, title: Title) -> Part:
    variants = results.record.get(FURTHER_KEYS, {}).get("imputations", ())
    imputations = _failed(results.imputations).rename(columns={"imputer": "method"}).assign(learner="(imputation)")
    rows = []
    for sheet in (imputations, _failed(results.results)):
        for (name, cause, *variant), own in sheet.groupby(["dataset", "status", *variants], sort=False):
            dataset = ", ".join([title(str(name)), *map(str, variant)])
            methods, learners = _names(own["method"]), _names(own["learner"])
            rows.append(cells(dataset, methods, learners, spans(own["scenario"]), len(own), cause))
    if not rows:
        return "Nothing failed."
    columns = ["Dataset", "Methods", "Learners", "Scenarios", "Count", "Cause"]
    note = "A failed result is left out and named wherever it is missed. No other number takes its place."
    return ReportTable("Failures", columns, rows, page_notes=[note], words=(0, 1, 2, 3, 5))


def _interventions(results: Results, title: Title) -> Part:
    rows = []
    for (name, imputer), own in results.imputations.groupby(["dataset", "imputer"], sort=False):
        notes = Counter(note for notes in own["notes"].dropna() if notes for note in notes.split(" | "))
        said = [f"{note} ({count:,})" for note, count in notes.most_common(_CAUSES_UP_FRONT)]
        if len(notes) > _CAUSES_UP_FRONT:
            said.append(f"{len(notes) - _CAUSES_UP_FRONT} more in imputations.csv")
        unfilled = int(own["unfilled"].sum())
        if unfilled or said:
            rows.append(cells(title(str(name)), imputer, f"{len(own):,}", f"{unfilled:,}", "; ".join(said)))
    if not rows:
        return "No imputer needed help, gave a warning or left a value missing."
    columns = ["Dataset", "Imputer", "Imputations", "Cells left unfilled", "Steps taken and warnings (how often)"]
    return ReportTable("Where an imputer needed help or gave a warning", columns, rows, words=(0, 1, 4), folded=True)


def failures_section(results: Results, title: Title = str) -> Section:
    return Section("Failures", [_failures(results, title), _interventions(results, title)])


def _run(run: dict[str, Any]) -> list[Cell]:
    release = f"{run['version']}, commit {run['commit'][:12]}"
    if run["commit"].endswith("-dirty"):
        release += " with edits"
    calls = ["plain calls" if run["stock"] else "tuned paths"]
    calls += [f"{count:,} tasks from {folder}" for folder, count in run.get("reused", {}).items()]
    machine = "{cpu}, {cores} cores, BLAS kernel {blas_kernel}, {platform}".format_map(run["machine"])
    return cells(run["command"], run["started"], duration(run["seconds"]), release, "; ".join(calls), machine)


def provenance_section(results: Results, *further: Part) -> Section:
    record = results.record
    columns = ["Command", "Started", "Took", "Release", "Calls", "Machine"]
    rows = [_run(run) for run in record["runs"]]
    commands = ReportTable("The commands that were run", columns, rows, words=(0, 1, 3, 4, 5), folded=len(rows) > 5)
    versions = ", ".join(f"{name} {version}" for name, version in record["versions"].items())
    return Section("How it was run", [commands, f"Seeds: {record['seeds']}", f"Versions: {versions}.", *further])

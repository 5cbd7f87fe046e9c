"""What any report says of changed settings: where they count, and what they do to the scores."""

from dataclasses import replace

import pandas as pd

from mie_replica.experiment.settings import JOINT, in_labels
from mie_replica.report.model import Cell, Figure, Part, Report, ReportTable, Section, cells
from mie_replica.report.shipped import scores
from mie_replica.report.wording import fixed, signed, span
from mie_replica.results.sheets import OK, STALE, Results
from mie_replica.stats.paired import Paired
from mie_replica.stats.samples import counted

HOW_TO_READ = (
    "These scores come from other settings than the paper's, so they earn no verdict. A change is the accuracy with "
    "these settings less that with the paper's, in points, for the same dataset, scenario, repeat, method and learner. "
    "Each dataset weighs the same, and brackets hold a 95% interval across datasets. The paper's settings are taken "
    "from this folder or else from the shipped results."
)


def labels(results: Results) -> list[str]:
    rows = results.results
    return [label for label in rows.loc[rows["status"] != STALE, "settings"].unique() if label]


def _change(pairs: pd.DataFrame) -> str:
    paired = Paired.of((pairs["changed"] - pairs["paper"]).dropna())
    if paired.by_dataset.empty:
        return ""
    return signed(paired.value, 2) + (f" ({span(paired.interval)})" if paired.interval else "")


def _table(number: int, label: str, pairs: pd.DataFrame) -> ReportTable:
    def row(method: str, own: pd.DataFrame) -> list[Cell]:
        compared = own.dropna() if own["paper"].notna().any() else own
        means = [fixed(Paired.of(compared[column]).value) for column in ("changed", "paper")]
        by_learner = (_change(own[own.index.get_level_values("learner") == name]) for name in learners)
        return cells(method, f"{len(compared):,}", *means, _change(own), *by_learner)

    learners = list(pairs.index.unique("learner"))
    columns = ["Method", "Scores", "Accuracy", "With the paper's settings", "Change", *learners]
    rows = [row(str(method), own) for method, own in pairs.groupby("method", sort=False)]
    return ReportTable(f"With {label}", columns, rows, f"settings-{number}", settings=label)


def _headline(label: str, pairs: pd.DataFrame, failed: int) -> str:
    said = f"Changed settings, {label}: {counted(len(pairs), 'score')} with no verdict"
    said += f", and {failed:,} that failed." if failed else "."
    if not (compared := pairs["paper"].count()):
        return f"{said} To see what changes, run the same selection with the default settings too."
    return f"{said} Against the paper's settings, on {compared:,} of them, accuracy changes by {_change(pairs)} points."


def _stamped(part: Part, label: str) -> Part:
    """A table's or figure's file may be read without the page."""
    if isinstance(part, Figure):
        part.drawing.text(0.995, 0.003, f"Includes changed settings: {label}", ha="right", va="bottom", size=7)
    return replace(part, settings=label) if isinstance(part, ReportTable) and part.name else part


def with_changes(report: Report, results: Results, shipped: Results | None) -> Report:
    if not labels(results):
        return report
    papers = scores(results) if shipped is None else scores(results).combine_first(scores(shipped))
    headlines: list[str] = []
    parts: list[Part] = [HOW_TO_READ]
    for number, label in enumerate(labels(results), start=1):
        changed = scores(results, label)
        pairs = pd.DataFrame({"changed": changed, "paper": papers.reindex(changed.index)})
        statuses = results.results.loc[results.results["settings"] == label, "status"]
        headlines.append(_headline(label, pairs, failed=int((~statuses.isin([OK, STALE])).sum())))
        parts += [_table(number, label, pairs)] if len(pairs) else []
    sections = report.sections
    if shown := JOINT.join(in_labels(labels(results.shown()))):
        headlines.append(f"The other tables, figures and claims include the scores with {shown}.")
        sections = [Section(each.title, [_stamped(part, shown) for part in each.parts]) for each in sections]
    return replace(
        report, warnings=[*headlines, *report.warnings], sections=[*sections, Section("Changed settings", parts)]
    )

"""Each dataset's own results, which the paper does not print."""

from dataclasses import replace

import pandas as pd

from mie_replica.report.accuracies import accuracy_cells, scenario_rows
from mie_replica.report.model import Cell, Part, ReportTable, cells
from mie_replica.report.wording import ESTIMATE_MARK, fixed, signed
from mie_replica.stats.samples import settle
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.grid import CONTROL, LEARNERS
from mie_replica.studies.mie2020.notes import ESTIMATES, title


def _label(name: str, rows: pd.DataFrame) -> str:
    return title(name) + ESTIMATE_MARK * bool(rows.loc[rows["dataset"] == name, "estimated"].any())


def _notes(analysis: Analysis2020, rows: pd.DataFrame) -> list[str]:
    return [*[ESTIMATES] * bool(rows["estimated"].any()), *analysis.leak_note(rows["method"].unique())]


def _gains(analysis: Analysis2020, learner: str, rows: pd.DataFrame) -> list[Part]:
    points = analysis.points[learner]
    if CONTROL not in points or len(points.columns) < 2:
        return []
    gains = points.drop(columns=CONTROL).sub(points[CONTROL], axis="index").transform(settle)
    means, body = gains.groupby("dataset").mean().transform(settle), []
    for name in (name for name in analysis.datasets if name in means.index):
        own = gains.xs(name)
        each = [Cell(signed(gain.mean()), below=[f"wins {sum(gain > 0)} of {len(own)}"]) for _, gain in own.items()]
        body.append([*cells(_label(name, rows), fixed(points[CONTROL].xs(name).mean(), 1)), *each])
    won = [Cell(f"{sum(means[method] > 0)} of {len(means)}", bold=True) for method in gains]
    body.append([Cell("Datasets won", bold=True), Cell(""), *won])
    note = "Points of accuracy gained, averaged over the scenarios. A method wins where it is more accurate than SI."
    columns = ["Dataset", "SI's accuracy", *analysis.headings(gains.columns)]
    return [ReportTable(f"{learner}: gain over SI", columns, body, f"gains-{learner}", [note, *_notes(analysis, rows)])]


def _accuracies(analysis: Analysis2020, learner: str, rows: pd.DataFrame) -> ReportTable:
    points, complete = analysis.points[learner], analysis.complete[learner]
    means, scenarios = points.groupby("dataset").mean(), points.groupby("dataset").size()
    body = [
        cells(_label(name, rows), scenarios[name], fixed(complete[name])) + accuracy_cells(list(means.T[name]))
        for name in analysis.datasets
        if name in means.index
    ]
    columns = ["Dataset", "Sce.", "Complete", *analysis.headings(points.columns)]
    notes = ["Sce. is the number of scenarios averaged. The best method of each row is bold.", *_notes(analysis, rows)]
    return ReportTable(f"{learner}: accuracy, over the scenarios", columns, body, f"by-dataset-{learner}", notes)


def by_dataset(analysis: Analysis2020) -> list[Part]:
    gapped, methods = analysis.gapped, analysis.methods
    learners = {name: gapped[gapped["learner"] == name] for name in LEARNERS if len(analysis.points[name])}
    parts = [part for name, rows in learners.items() for part in _gains(analysis, name, rows)]
    folded = bool(parts)
    parts += [replace(_accuracies(analysis, name, rows), folded=folded) for name, rows in learners.items()]
    columns = ["Learner", "Scenario", "Repeats", *analysis.headings(methods)]
    for name in analysis.datasets:
        own = gapped[gapped["dataset"] == name]
        if rows := scenario_rows(own, analysis.learners, methods):
            heading = f"{_label(name, own)}, scenario by scenario"
            parts.append(ReportTable(heading, columns, rows, notes=_notes(analysis, own), folded=True))
    return parts or ["No scenario with missing values was run."]

"""Each table's own results, which the paper does not print."""

from mie_replica.report.accuracies import accuracy_cells, scenario_rows
from mie_replica.report.model import Part, ReportTable, cells
from mie_replica.report.wording import fixed
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.grid import LEARNERS
from mie_replica.studies.mie2020.notes import title


def _overview(analysis: Analysis2020, learner: str) -> ReportTable:
    points, complete = analysis.points[learner], analysis.complete[learner]
    means, scenarios = points.groupby("dataset").mean(), points.groupby("dataset").size()
    rows = [
        cells(title(name), scenarios[name], fixed(complete[name])) + accuracy_cells(list(means.T[name]))
        for name in analysis.tables
        if name in means.index
    ]
    columns = ["Dataset", "Sce.", "Complete", *analysis.headings(points.columns)]
    note = "Sce. is the number of scenarios averaged. The best method of each row is bold."
    notes = [note, *analysis.leak_note(points.columns)]
    return ReportTable(f"{learner}: accuracy by table, over scenarios", columns, rows, f"by-dataset-{learner}", notes)


def by_table(analysis: Analysis2020) -> list[Part]:
    parts: list[Part] = [_overview(analysis, learner) for learner in LEARNERS if len(analysis.points[learner])]
    gapped, methods = analysis.gapped, analysis.methods
    columns, notes = ["Learner", "Scenario", "Repeats", *analysis.headings(methods)], analysis.leak_note(methods)
    for name in analysis.tables:
        if rows := scenario_rows(gapped[gapped["dataset"] == name], analysis.learners, methods):
            parts.append(ReportTable(f"{title(name)}, scenario by scenario", columns, rows, notes=notes, folded=True))
    return parts or ["No scenario with gaps was run."]

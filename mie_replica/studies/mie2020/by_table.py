"""Each table's own results, which the paper does not print."""

from collections.abc import Iterator

import pandas as pd

from mie_replica.report.model import Cell, Part, ReportTable, cells
from mie_replica.report.wording import extent
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS
from mie_replica.studies.mie2020.names import heading, leak, title


def _accuracies(values: list[float], absent: str = "") -> list[Cell]:
    best = max((round(value, 2) for value in values if pd.notna(value)), default=None)
    return [Cell(f"{value:.2f}", round(value, 2) == best) if pd.notna(value) else Cell(absent) for value in values]


def _overview(analysis: Analysis2020, learner: str) -> ReportTable:
    points, rows = analysis.points[learner], []
    means, scenarios = points.groupby("dataset").mean(), points.groupby("dataset").size()
    for name in (name for name in analysis.tables if name in means.index):
        complete = f"{analysis.complete[learner][name]:.2f}".replace("nan", "")
        rows.append(
            [*cells(title(name), scenarios[name], complete), *_accuracies(means.loc[[name]].to_numpy()[0].tolist())]
        )
    columns = ["Dataset", "Sce.", "Complete", *(heading(analysis, method) for method in points.columns)]
    notes = [
        "Sce. is the number of scenarios averaged. The best method of each row is bold.",
        *leak(analysis, points.columns),
    ]
    return ReportTable(f"{learner}: accuracy by table, over scenarios", columns, rows, f"by-dataset-{learner}", notes)


def _details(analysis: Analysis2020) -> Iterator[ReportTable]:
    gapped = analysis.rows[analysis.rows["method"] != COMPLETE]
    groups = gapped.groupby(["dataset", "learner", "scenario", "method"])["accuracy"].agg(["mean", "count"])
    found = dict(zip(groups.index, groups.itertuples(index=False, name=None), strict=True))
    methods = [method for method in analysis.methods if method in set(gapped["method"].unique())]
    columns = ["Learner", "Scenario", "Repeats", *(heading(analysis, method) for method in methods)]
    scenarios = sorted(gapped["scenario"].unique())
    for name in analysis.tables:
        rows = []
        for learner, scenario in ((learner, scenario) for learner in analysis.learners for scenario in scenarios):
            row = [found.get((name, learner, scenario, method)) for method in methods]
            if any(row):
                values = _accuracies([cell[0] if cell else float("nan") for cell in row], absent="failed")
                shown = (value if cell else Cell("") for cell, value in zip(row, values, strict=True))
                rows.append([*cells(learner, scenario, extent(cell[1] for cell in row if cell)), *shown])
        if rows:
            yield ReportTable(
                f"{title(name)}, scenario by scenario", columns, rows, "", leak(analysis, methods), folded=True
            )


def by_table(analysis: Analysis2020) -> list[Part]:
    overviews = [_overview(analysis, learner) for learner in LEARNERS if len(analysis.points[learner])]
    parts: list[Part] = [*overviews, *_details(analysis)]
    return parts or ["No scenario with gaps was run."]

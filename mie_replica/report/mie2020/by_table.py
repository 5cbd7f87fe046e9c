"""Each table's own results, which the paper does not print."""

from collections.abc import Iterator

import pandas as pd

from mie_replica.report.mie2020.names import heading, leak, title
from mie_replica.report.model import Cell, Part, Table, cells
from mie_replica.report.wording import extent
from mie_replica.studies.mie2020.experiment import Experiment
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS, METHODS


def _accuracies(values: list[float], absent: str = "") -> list[Cell]:
    best = max((round(value, 2) for value in values if pd.notna(value)), default=None)
    return [Cell(f"{value:.2f}", round(value, 2) == best) if pd.notna(value) else Cell(absent) for value in values]


def _overview(experiment: Experiment, learner: str) -> Table:
    points, rows = experiment.points[learner], []
    means, scenarios = points.groupby("dataset").mean(), points.groupby("dataset").size()
    for name in (name for name in experiment.tables if name in means.index):
        complete = f"{experiment.complete[learner][name]:.2f}".replace("nan", "")
        rows.append(
            [*cells(title(name), scenarios[name], complete), *_accuracies(means.loc[[name]].to_numpy()[0].tolist())]
        )
    columns = ["Dataset", "Sce.", "Complete", *(heading(experiment, method) for method in points.columns)]
    notes = [
        "Sce. is the number of scenarios averaged. The best method of each row is bold.",
        *leak(experiment, points.columns),
    ]
    return Table(f"{learner}: accuracy by table, over scenarios", columns, rows, f"by-dataset-{learner}", notes)


def _details(experiment: Experiment) -> Iterator[Table]:
    gapped = experiment.rows[experiment.rows["method"] != COMPLETE]
    groups = gapped.groupby(["dataset", "learner", "scenario", "method"])["accuracy"].agg(["mean", "count"])
    found = dict(zip(groups.index, groups.itertuples(index=False, name=None), strict=True))
    methods = [method for method in METHODS if method in set(gapped["method"].unique())]
    columns = ["Learner", "Scenario", "Repeats", *(heading(experiment, method) for method in methods)]
    scenarios = sorted(gapped["scenario"].unique())
    for name in experiment.tables:
        rows = []
        for learner, scenario in ((learner, scenario) for learner in LEARNERS for scenario in scenarios):
            row = [found.get((name, learner, scenario, method)) for method in methods]
            if any(row):
                values = _accuracies([cell[0] if cell else float("nan") for cell in row], absent="failed")
                shown = (value if cell else Cell("") for cell, value in zip(row, values, strict=True))
                rows.append([*cells(learner, scenario, extent(cell[1] for cell in row if cell)), *shown])
        if rows:
            yield Table(
                f"{title(name)}, scenario by scenario", columns, rows, "", leak(experiment, methods), folded=True
            )


def by_table(experiment: Experiment) -> list[Part]:
    overviews = [_overview(experiment, learner) for learner in LEARNERS if len(experiment.points[learner])]
    parts: list[Part] = [*overviews, *_details(experiment)]
    return parts or ["No scenario with gaps was run."]

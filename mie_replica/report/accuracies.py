"""Mean accuracies as a table's cells, for any study."""

import math
from collections.abc import Sequence
from itertools import product

import pandas as pd

from mie_replica.report.model import Cell, cells
from mie_replica.report.wording import extent, fixed


def accuracy_cells(means: Sequence[float | None], bold_best: bool = True) -> list[Cell]:
    """A mean is None where nothing was run, and NaN where every repeat failed."""
    best = max((round(mean, 2) for mean in means if mean is not None and not math.isnan(mean)), default=None)
    return [
        Cell("") if mean is None else Cell(fixed(mean) or "failed", bold=bold_best and round(mean, 2) == best)
        for mean in means
    ]


def scenario_rows(
    rows: pd.DataFrame, learners: Sequence[str], methods: Sequence[str], *, unit: str = "", bold_best: bool = True
) -> list[list[Cell]]:
    """From one dataset's results: the learner, the scenario, the number of repeats, and each method's accuracy."""
    groups = rows.groupby(["learner", "scenario", "method"])["accuracy"]
    means, counts = groups.mean().to_dict(), groups.count().to_dict()
    body = []
    for learner, scenario in product(learners, sorted(set(rows["scenario"]))):
        keys = [(learner, scenario, method) for method in methods]
        if repeats := [counts[key] for key in keys if key in counts]:
            accuracies = accuracy_cells([means.get(key) for key in keys], bold_best)
            body.append([*cells(learner, f"{scenario}{unit}", extent(repeats)), *accuracies])
    return body

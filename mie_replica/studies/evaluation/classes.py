"""What `mie evaluate` says class by class."""

import json
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mie_replica.data.table import Floats
from mie_replica.report.model import Cell, ReportTable, cells
from mie_replica.studies.evaluation.answer import named

# A class is rare below this part of an equal share: under 20% of the rows, where there are two.
RARE = 0.4
MOST_CLASSES_SHOWN = 20


def has_rare_class(sizes: Sequence[int]) -> bool:
    return min(sizes) < RARE * sum(sizes) / len(sizes)


def confusion_matrix(repeats: pd.DataFrame, classes: int) -> Floats:
    """Rows by true and predicted class, as a mean over the repeats. The last column has the unclassified ones."""
    matrix = np.zeros((classes, classes + 1))
    for true, predicted, rows in (entry for text in repeats["confusion"] for entry in json.loads(text)):
        matrix[true, predicted] += rows
    return matrix / len(repeats)


def sensitivities(matrix: Floats) -> Floats:
    rows = matrix.sum(axis=1)
    return np.asarray(100 * matrix.diagonal() / np.where(rows > 0, rows, np.nan))


def percent(share: float) -> str:
    return "–" if np.isnan(share) else f"{share:.1f}"


def least_found(repeats: pd.DataFrame, classes: Sequence[str]) -> str:
    found = sensitivities(confusion_matrix(repeats, len(classes)))
    worst = int(np.nanargmin(found))
    return f"It finds {found[worst]:.1f}% of the rows of class {classes[worst]}, its lowest sensitivity."


def confusion_table(repeats: pd.DataFrame, classes: Sequence[str]) -> ReportTable:
    matrix, first = confusion_matrix(repeats, len(classes)), repeats.to_dict("records")[0]
    shown = len(classes) if len(classes) <= MOST_CLASSES_SHOWN else 0
    rows = [
        [Cell(name), *(Cell(f"{count:,.0f}", bold=j == k) for j, count in enumerate(own[:shown])), Cell(percent(found))]
        for k, (name, own, found) in enumerate(zip(classes, matrix, sensitivities(matrix), strict=True))
    ]
    columns = ["True class", *(f"Predicted {name}" for name in classes[:shown]), "Sensitivity (%)"]
    note = "For the highest score above. Rows are counted once, as a mean over any repeats."
    return ReportTable(f"Confusion matrix of {named(first)}", columns, rows, f"confusion-{first['scenario']}", [note])


def sensitivity_table(results: pd.DataFrame, classes: Sequence[str], scenario: int) -> ReportTable:
    rows = [
        cells(*pair, *map(percent, sensitivities(confusion_matrix(repeats, len(classes)))))
        for pair, repeats in results.groupby(["method", "learner"], sort=False)
    ]
    columns = ["Method", "Learner", *classes]
    return ReportTable("Sensitivity by class (%)", columns, rows, f"sensitivity-{scenario}", words=(0, 1), folded=True)

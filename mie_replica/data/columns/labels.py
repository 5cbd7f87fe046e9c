"""The labels that SPSS, Stata and SAS give to codes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mie_replica.data.columns.gaps import named_marks, observed
from mie_replica.data.sheet import Sheet, tidy


def mostly_labelled(sheet: Sheet, missing: Sequence[str]) -> list[int]:
    """The columns of categories. A scale has labels for a few of its values only, such as its ends."""
    codes = {j: observed(sheet.columns[j], named_marks(missing, sheet.names[j])) for j in sheet.labels}
    return [j for j, own in codes.items() if len(sheet.labels[j].keys() & own) > len(own) / 2]


def with_labels(sheet: Sheet, positions: Collection[int], missing: Sequence[str]) -> Sheet:
    """A code that `missing` names stays as it is, to be found there."""
    if not positions:
        return sheet
    cells, declared = sheet.cells.copy(), dict(sheet.declared)
    for j in positions:
        codes = observed(sheet.columns[j], named_marks(missing, sheet.names[j]))
        labels = {code: sheet.labels[j].get(code, code) for code in codes}
        cells[:, j], declared[j] = [labels.get(tidy(code), code) for code in cells[:, j]], "nominal"
    unused = {j: labels for j, labels in sheet.labels.items() if j not in positions}
    return replace(sheet, cells=cells, declared=declared, labels=unused)

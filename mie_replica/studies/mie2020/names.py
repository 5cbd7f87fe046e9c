"""How the paper names things, whose tables they are, and the caveat that goes wherever a stacked score does."""

from collections.abc import Iterable

from mie_replica.report.model import ReportTable, cells
from mie_replica.results.sheets import Results
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import METHODS, STACKED

_LEAK = (
    "† MICE_SE and EMB_SE are cross-validated on the test rows and their labels, as in the paper. "
    "No other method sees test labels."
)


def title(table: str) -> str:
    return DATASETS[table].title if table in DATASETS else table


def credits(results: Results) -> ReportTable:
    rows = [cells(own.title, own.credit) for name, own in DATASETS.items() if name in set(results.datasets["dataset"])]
    return ReportTable("Whose tables these are", ["Table", "Credit and licence"], rows, words=(0, 1), folded=True)


def heading(analysis: Analysis2020, method: str, learner: str = "") -> str:
    """The paper puts the learner's name before the three methods that are not ensembles."""
    if method in STACKED and not analysis.sound:
        return f"{method}†"
    return f"{learner}_{method}" if learner and method in METHODS[:3] else method


def leak(analysis: Analysis2020, methods: Iterable[str] = STACKED) -> list[str]:
    return [_LEAK] if set(methods) & set(STACKED) and not analysis.sound else []

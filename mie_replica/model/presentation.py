"""What a learner is shown of completed rows: numbers that Weka can tell apart, and which values were missing."""

from dataclasses import dataclass

import numpy as np

from mie_replica.data.table import Booleans, Column, Floats, Table

# Weka squares a value, and a recoded one can be as large as recoding.FARTHEST.
FINEST_STEP = 1e-50


def finest_step(cells: Floats) -> float:
    steps = np.diff(np.unique(cells[~np.isnan(cells)]))
    return float(steps.min(initial=1.0).clip(min=FINEST_STEP))


@dataclass(frozen=True)
class Presentation:
    """Each feature is divided by its `step`, and each of the `flagged` ones gets an indicator of its missing values.

    Weka's trees take values within 1e-5 for equal. In standard deviations, one huge value brings all others that close.
    """

    steps: tuple[float, ...]
    flagged: tuple[int, ...]

    @classmethod
    def of(cls, train: Table) -> Presentation:
        """Features that are always missing together share an indicator, which naive Bayes would count twice."""
        steps = tuple(map(finest_step, train.values.T[:-1]))
        by_pattern = {gaps.tobytes(): j for j, gaps in enumerate(train.gaps.T[:-1]) if gaps.any() and not gaps.all()}
        return cls(steps, tuple(sorted(by_pattern.values())))

    def apply(self, rows: Table, gaps: Booleans) -> Table:
        """`gaps` are those that the rows had before they were filled. The class stays last."""
        values = np.column_stack([rows.values[:, :-1] / self.steps, gaps[:, self.flagged], rows.values[:, -1]])
        flags = (Column(f"{rows.columns[j].name} is missing", ("0", "1")) for j in self.flagged)
        return Table(values, (*rows.columns[:-1], *flags, rows.columns[-1]))

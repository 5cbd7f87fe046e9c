"""A folder's scores at full size: measured wherever it or the shipped results have them, and otherwise estimated."""

from collections.abc import Iterable

import pandas as pd

from mie_replica.results.sheets import OK, SHEETS, Results
from mie_replica.stats.samples import counted
from mie_replica.studies.mie2020.calibration import Calibration, EstimationErrors, trial_errors
from mie_replica.studies.mie2020.cuts import ORIGINAL_OF
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS, METHODS
from mie_replica.studies.mie2020.scaling import estimate

CELL = SHEETS["results"].keys


def by_size(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of cut-down copies, under their datasets' own names; and the rest."""
    is_copy = rows["dataset"].isin(ORIGINAL_OF)
    return rows[is_copy].replace({"dataset": ORIGINAL_OF}), rows[~is_copy]


def of_the_paper(rows: pd.DataFrame) -> pd.DataFrame:
    """The error is known for these alone."""
    return rows[(rows["settings"] == "") & rows["method"].isin([COMPLETE, *METHODS]) & rows["learner"].isin(LEARNERS)]


def known_at_both_sizes(sheets: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Of two scores for one cell, the first counts."""
    rows = of_the_paper(pd.concat(sheets)).query("status == @OK").drop_duplicates(CELL)
    cut, full = (each.set_index(CELL)["accuracy"].astype(float) for each in by_size(rows))
    return pd.concat({"cut": cut, "full": full}, axis="columns", join="inner").reset_index()


def _lacking(rows: pd.DataFrame, present: pd.DataFrame) -> pd.DataFrame:
    return rows[~pd.MultiIndex.from_frame(rows[CELL]).isin(pd.MultiIndex.from_frame(present[CELL]))]


class Estimation:
    """`rows` has a column `estimated`, and no cut-down copy. Without `shipped` results nothing is estimated."""

    def __init__(self, results: Results, shipped: Results | None) -> None:
        copies, measured = by_size(results.results)
        self.rows = measured.assign(estimated=False)
        self.taken_from_shipped = 0
        self.calibration: Calibration | None = None
        self.error_model: EstimationErrors | None = None
        wanted = _lacking(copies, measured)
        if shipped and len(usable := of_the_paper(wanted)):
            self._add(usable, results.results, shipped.results)
        self.unused = len(_lacking(wanted, self.rows))

    def _add(self, copies: pd.DataFrame, own: pd.DataFrame, shipped: pd.DataFrame) -> None:
        taken = of_the_paper(shipped).merge(copies[CELL])
        self.taken_from_shipped = len(taken)
        # Table 2 has one dataset in each cell, so no error would average out there: it is never estimated.
        cells = _lacking(copies, taken).query("method != @COMPLETE")
        known = known_at_both_sizes([own, shipped])
        estimates = estimate(cells.assign(cut=cells["accuracy"]), known)
        estimates = estimates[estimates["estimate"].notna() | (estimates["status"] != OK)]
        if len(estimates):
            self.calibration = Calibration(trial_errors(known))
            self.error_model = EstimationErrors(self.calibration, estimates)
        estimated = estimates.assign(accuracy=estimates["estimate"], estimated=True)[self.rows.columns]
        parts = (self.rows, taken.assign(estimated=False), estimated)
        self.rows = pd.concat([part for part in parts if len(part)] or [self.rows], ignore_index=True)

    @property
    def warnings(self) -> list[str]:
        if not self.unused:
            return []
        return [
            f"{counted(self.unused, 'score')} of cut-down copies gave no estimate, and stand in results.csv alone. "
            "Estimates need the paper's protocol and settings."
        ]

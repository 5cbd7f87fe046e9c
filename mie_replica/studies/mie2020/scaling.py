"""From a cut-down copy's accuracy to its dataset's at full size. benchmarks/estimates.py tries other rules."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from mie_replica.studies.mie2020.grid import COMPLETE, SCENARIOS, STACKED

SLOPE = 0.5
"""The share of a copy's change from its anchor, on the logit scale, that shows at full size."""
HEAVY_SCENARIOS = [at for at, (share, rate) in SCENARIOS.items() if share * rate >= 0.075]
# PART's rules are the leaves of partial J48 trees, and on ForestCoverType it never finished at full size.
NEAREST_LEARNER = {"PART": "J48"}
SIZES = ["cut", "full"]


def on_logit_scale(accuracies: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(logit(accuracies.astype(float).clip(0.1, 99.9) / 100))


def _looked_up(anchors: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    keys = [str(name) for name in anchors.index.names]
    return cells[keys].join(anchors, on=keys)[SIZES]


def _own_anchors(cells: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """The same dataset, method and learner, in the scenarios that are as light or as heavy."""
    cells, known = (each.assign(heavy=each["scenario"].isin(HEAVY_SCENARIOS)) for each in (cells, known))
    return _looked_up(known.groupby(["dataset", "method", "learner", "heavy"])[SIZES].mean(), cells)


def _complete_anchors(cells: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """The same learner on the complete data. A stack has all five learners, so it takes the best at each size."""
    by_learner = known[known["method"] == COMPLETE].groupby(["dataset", "learner"])[SIZES].mean()
    nearest = _looked_up(by_learner, cells.replace({"learner": NEAREST_LEARNER}))
    single, best = _looked_up(by_learner, cells).fillna(nearest), _looked_up(by_learner.groupby("dataset").max(), cells)
    return single.mask(cells["method"].isin(STACKED), best)


def estimate(cells: pd.DataFrame, known: pd.DataFrame, slope: float = SLOPE) -> pd.DataFrame:
    """For each cell with a `cut` accuracy, its `estimate`, and whether it has an `own_anchor`. NaN without any anchor.

    An anchor is a pair of accuracies, cut down and at full size, from the `known` cells that have both.
    """
    known = known.assign(**on_logit_scale(known[SIZES]))
    own = _own_anchors(cells, known)
    anchors = own.fillna(_complete_anchors(cells, known))
    moved = anchors["full"] + slope * (on_logit_scale(cells[["cut"]])["cut"] - anchors["cut"])
    return cells.assign(estimate=100 * expit(moved.to_numpy(dtype=np.float64)), own_anchor=own["full"].notna())

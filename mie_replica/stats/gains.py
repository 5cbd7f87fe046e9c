"""Does a method really beat simple imputation, or the majority class? Each answer allows for all that were tried."""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from mie_replica.stats.folds import FoldCounts, holm, p_of_gain

REFERENCE = "SI"
KEYS = ["scenario", "method", "learner"]


class Entrant(NamedTuple):
    scenario: int
    method: str
    learner: str


def scores(results: pd.DataFrame, balanced: bool) -> dict[Entrant, FoldCounts]:
    """From the rows of results.csv that did not fail, over the repeats that all of a scenario's scores have."""
    found: dict[Entrant, FoldCounts] = {}
    for _, scenario in results.groupby("scenario"):
        groups = [own for _, own in scenario.groupby(KEYS, sort=False)]
        repeats = set.intersection(*(set(own["repeat"]) for own in groups))
        for own in groups if repeats else ():
            shared = own[own["repeat"].isin(repeats)].sort_values("repeat")
            counts = np.array(list(map(json.loads, shared["by_fold"])), dtype=float)
            found[Entrant(*own[KEYS].iloc[0])] = FoldCounts(counts[:, :, 0], counts[:, :, 1], balanced)
    return found


def compare(results: pd.DataFrame, balanced: bool) -> pd.DataFrame:
    """A row for each score, in percent. Each column of p-values is one family for Holm's adjustment."""
    found = scores(results, balanced)

    def same_learner(key: Entrant) -> list[FoldCounts]:
        rival = key._replace(method=REFERENCE)
        return [found[rival]] if rival in found and key.method != REFERENCE else []

    def every_learner(key: Entrant) -> list[FoldCounts]:
        rivals = [rival for rival in found if (rival.scenario, rival.method) == (key.scenario, REFERENCE)]
        return [found[rival] for rival in rivals] if key.method != REFERENCE else []

    def adjusted(rivals: Callable[[Entrant], Iterable[FoldCounts]]) -> "pd.Series[float]":
        # To beat several rivals is to beat each, which needs no further adjustment.
        p = pd.Series([max((p_of_gain(found[key], rival) for rival in rivals(key)), default=np.nan) for key in found])
        return pd.Series(holm(np.asarray(p.dropna(), dtype=float)), index=p.dropna().index)

    rows = [
        (*key, *100 * np.array([own.value, *own.interval(), own.majority().value]), len(own.rows))
        for key, own in found.items()
    ]
    return pd.DataFrame(rows, columns=[*KEYS, "score", "low", "high", "majority", "repeats"]).assign(
        gain=[next((100 * (found[key].value - si.value) for si in same_learner(key)), np.nan) for key in found],
        p_same_learner=adjusted(same_learner),
        p_every_learner=adjusted(every_learner),
        p_majority=adjusted(lambda key: [found[key].majority()]),
    )

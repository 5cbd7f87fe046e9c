"""What does a method really add to simple imputation, or to a guess? Each answer allows for all that were tried."""

import json
from collections.abc import Callable, Iterable, Mapping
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


class Yardstick(NamedTuple):
    """A measure with intervals and tests. `column` of results.csv has its counts by fold."""

    title: str
    column: str
    balanced: bool
    baseline: Callable[[FoldCounts], FoldCounts] = FoldCounts.majority
    scale: int = 100


ACCURACY = Yardstick("Accuracy", "by_fold", balanced=False)
BALANCED_ACCURACY = Yardstick("Balanced accuracy", "by_fold", balanced=True)
AUC = Yardstick("AUC", "auc_by_fold", balanced=True, baseline=FoldCounts.coin, scale=1)


def scores(results: pd.DataFrame, measure: Yardstick, cross_validated: bool) -> dict[Entrant, FoldCounts]:
    """From the rows of results.csv that did not fail, over the repeats that all of a scenario's scores have."""
    found: dict[Entrant, FoldCounts] = {}
    for _, scenario in results.groupby("scenario"):
        groups = [own for _, own in scenario.groupby(KEYS, sort=False)]
        repeats = set.intersection(*(set(own["repeat"]) for own in groups))
        for own in groups if repeats else ():
            shared = own[own["repeat"].isin(repeats)].sort_values("repeat")
            counts = np.array(list(map(json.loads, shared[measure.column])), dtype=float)
            counts = counts[..., counts[:, :, 1].any(axis=(0, 1))]  # A test set may lack a class.
            if not cross_validated:  # Repeats test the same rows, and so make no score surer.
                counts = counts.mean(axis=0, keepdims=True)
            right, rows = counts[:, :, 0], counts[:, :, 1]
            found[Entrant(*own[KEYS].iloc[0])] = FoldCounts(right, rows, measure.balanced, cross_validated)
    return found


def compare(
    results: pd.DataFrame, measure: Yardstick, controls: Mapping[str, str], cross_validated: bool = True
) -> pd.DataFrame:
    """A row for each score. Each column of p-values is one family for Holm's adjustment.

    `controls` names, for each ensemble, the same ensemble on simple imputation. Any other method's control is simple
    imputation itself, so a control's own `gain` is what the ensemble adds, and every other is what the imputation adds.
    """
    found = scores(results, measure, cross_validated)

    def control(key: Entrant) -> Entrant | None:
        rival = key._replace(method=controls.get(key.method, REFERENCE))
        return rival if rival in found and rival != key else None

    def same_learner(key: Entrant) -> list[Entrant]:
        """A control can be worse than no ensemble at all, and to beat only that is no gain."""
        rival = control(key)
        return [rival, *same_learner(rival)] if rival else []

    def every_learner(key: Entrant) -> list[Entrant]:
        methods = {rival.method for rival in same_learner(key)}
        return [rival for rival in found if rival.scenario == key.scenario and rival.method in methods]

    def adjusted(rivals: Callable[[Entrant], Iterable[FoldCounts]]) -> pd.Series[float]:
        # To beat several rivals is to beat each, which needs no further adjustment.
        p = pd.Series([max((p_of_gain(found[key], rival) for rival in rivals(key)), default=np.nan) for key in found])
        return pd.Series(holm(np.asarray(p.dropna(), dtype=float)), index=p.dropna().index)

    def row(key: Entrant) -> tuple[object, ...]:
        own, rival = found[key], control(key)
        gain = own.value - found[rival].value if rival else np.nan
        numbers = measure.scale * np.array([own.value, *own.interval(), measure.baseline(own).value, gain])
        return *key, *numbers, rival.method if rival else "", len(own.rows)

    columns = [*KEYS, "score", "low", "high", "majority", "gain", "control", "repeats"]
    return pd.DataFrame(map(row, found), columns=columns).assign(
        p_same_learner=adjusted(lambda key: (found[rival] for rival in same_learner(key))),
        p_every_learner=adjusted(lambda key: (found[rival] for rival in every_learner(key))),
        p_majority=adjusted(lambda key: [measure.baseline(found[key])]),
    )

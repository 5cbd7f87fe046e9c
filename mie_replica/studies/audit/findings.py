"""Each contrast's value in a folder's results."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any

import pandas as pd

from mie_replica.results.sheets import OK
from mie_replica.stats.paired import Paired
from mie_replica.studies.audit.controls import CONTROLS, Contrast, Weights
from mie_replica.studies.audit.protocol import heaviest

ARM = ["method", "protocol", "mechanism", "m"]
RUN = ["dataset", "scenario", "repeat"]
FACETS = ["scenario", "learner", "imputer"]


@dataclass(frozen=True, eq=False)
class Effect:
    """A contrast's differences by table, scenario, learner and imputer, each the mean of its repeats."""

    differences: "pd.Series[float]"
    failed: int
    """The differences that are left out because an arm failed."""

    @cached_property
    def scenarios(self) -> list[int]:
        return sorted(self.differences.index.unique("scenario"))

    @cached_property
    def overall(self) -> Paired:
        return Paired.of(self.differences)

    def by(self, facet: str) -> dict[Any, Paired]:
        return {name: Paired.of(own) for name, own in self.differences.groupby(facet) if name != ""}

    @cached_property
    def heaviest(self) -> tuple[int, Paired] | None:
        """The scenario with the most gaps, where there are others beside it."""
        if len(self.scenarios) == 1:
            return None
        [scenario] = heaviest(self.scenarios)
        return scenario, self.by("scenario")[scenario]


def _differences(rows: pd.DataFrame) -> dict[Contrast, "pd.Series[float]"]:
    """Each contrast wherever all its arms have an accuracy for the same table, gaps and learner."""
    arms = {key: own.set_index([*RUN, "learner"])["accuracy"].unstack() for key, own in rows.groupby(ARM)}

    def weighted_sum(weights: Weights) -> "pd.Series[float] | None":
        total: Any = 0
        for arm, weight in weights.items():
            scores = arms.get(attrgetter(*ARM)(arm), pd.DataFrame())
            if scores.empty or (arm.learner and arm.learner not in scores):
                return None
            total = total.add(weight * scores[arm.learner], axis="index") if arm.learner else total + weight * scores
        summed: pd.Series[float] = total.stack().dropna()
        return summed if len(summed) else None

    found = {}
    for contrast in (contrast for control in CONTROLS.values() for contrast in control.contrasts):
        parts = {name: weighted_sum(weights) for name, weights in contrast.by_imputer().items()}
        if known := {name: part for name, part in parts.items() if part is not None}:
            found[contrast] = pd.concat(known, names=["imputer"])
    return found


def findings(results: pd.DataFrame) -> dict[Contrast, Effect]:
    scored = _differences(results[results["status"] == OK].astype({"accuracy": float}))
    tried = scored if (results["status"] == OK).all() else _differences(results.assign(accuracy=0.0))
    return {
        contrast: Effect(own.groupby(["dataset", *FACETS]).mean(), failed=len(tried[contrast]) - len(own))
        for contrast, own in scored.items()
    }


def _rows(finding: Effect) -> Iterator[dict[str, Any]]:
    parts: list[tuple[dict[str, Any], Paired]] = [({}, finding.overall)]
    parts += [({facet: name}, own) for facet in (*FACETS, "dataset") for name, own in finding.by(facet).items()]
    for where, paired in parts:
        low, high = paired.interval or (None, None)
        numbers = {"gain": paired.value, "interval_low": low, "interval_high": high, "tables": len(paired.by_table)}
        yield dict.fromkeys(("dataset", *FACETS), "all") | where | numbers


def comparison_sheet(found: dict[Contrast, Effect]) -> pd.DataFrame:
    rows = (
        {"control": name, "contrast": contrast.label, **row, "formula": contrast.formula}
        for name, control in CONTROLS.items()
        for contrast in control.contrasts
        if contrast in found
        for row in _rows(found[contrast])
    )
    columns = ["control", "contrast", "dataset", *FACETS, "gain", "interval_low", "interval_high", "tables", "formula"]
    return pd.DataFrame(rows, columns=columns)

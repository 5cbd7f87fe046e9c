"""Each contrast's value in a folder's results."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from mie_replica.report.wording import extent, scenarios
from mie_replica.results.sheets import OK
from mie_replica.stats.paired import Paired
from mie_replica.stats.samples import counted, plural
from mie_replica.studies.audit.controls import CONTROL_OF, Contrast, Weights
from mie_replica.studies.audit.protocol import heaviest

ARM = ["method", "protocol", "mechanism", "m"]
RUN = ["dataset", "scenario", "repeat"]
FACETS = ["scenario", "learner", "imputer"]


@dataclass(frozen=True, eq=False)
class Effect:
    """A contrast's differences by dataset, scenario, learner and imputer, each the mean of its repeats."""

    differences: pd.Series[float]
    failed: int
    """The differences that are left out because an arm failed."""
    repeats: frozenset[int]
    """How many repeats its differences have; they need not all have as many."""

    @cached_property
    def scenarios(self) -> list[int]:
        return sorted(self.differences.index.unique("scenario"))

    @property
    def extent(self) -> str:
        """What it rests on, in words."""
        repeats = f"{extent(self.repeats)} {plural('repeat', max(self.repeats))}"
        return f"{counted(len(self.overall.by_dataset), 'dataset')}; {scenarios(self.scenarios)}; {repeats}"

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


type Found = dict[Contrast, Effect]


def _differences(rows: pd.DataFrame) -> dict[Contrast, pd.Series[float]]:
    """Each contrast wherever all its arms have an accuracy for the same dataset, gaps and learner."""
    arms = {key: own.set_index([*RUN, "learner"])["accuracy"].unstack() for key, own in rows.groupby(ARM)}

    def weighted_sum(weights: Weights) -> pd.Series[float] | None:
        total: Any = 0
        for arm, weight in weights.items():
            scores = arms.get((arm.method, arm.protocol, arm.mechanism, arm.m), pd.DataFrame())
            if scores.empty or (arm.learner and arm.learner not in scores):
                return None
            total = total.add(weight * scores[arm.learner], axis="index") if arm.learner else total + weight * scores
        summed: pd.Series[float] = total.stack().dropna()
        return summed if len(summed) else None

    found = {}
    for contrast in CONTROL_OF:
        parts = {name: weighted_sum(weights) for name, weights in contrast.by_imputer().items()}
        if known := {name: part for name, part in parts.items() if part is not None}:
            found[contrast] = pd.concat(known, names=["imputer"])
    return found


def findings(results: pd.DataFrame) -> Found:
    scored = _differences(results[results["status"] == OK].astype({"accuracy": float}))
    tried = scored if (results["status"] == OK).all() else _differences(results.assign(accuracy=0.0))
    found = {}
    for contrast, own in scored.items():
        repeats = own.groupby(["dataset", *FACETS])
        found[contrast] = Effect(repeats.mean(), len(tried[contrast]) - len(own), frozenset(repeats.size()))
    return found


def comparison_sheet(found: Found) -> pd.DataFrame:
    """A row for each contrast as a whole, and one for each of its datasets, scenarios, learners and imputers."""
    facets, rows = ["dataset", *FACETS], []
    for contrast, effect in found.items():
        parts: list[tuple[dict[str, Any], Paired]] = [({}, effect.overall)]
        parts += [({facet: at}, own) for facet in (*FACETS, "dataset") for at, own in effect.by(facet).items()]
        for where, paired in parts:
            place = [where.get(facet, "all") for facet in facets]
            low, high = paired.interval or (None, None)
            numbers = [paired.value, low, high, len(paired.by_dataset)]
            rows.append([CONTROL_OF[contrast], contrast.label, *place, *numbers, contrast.formula])
    columns = ["control", "contrast", *facets, "gain", "interval_low", "interval_high", "tables", "formula"]
    return pd.DataFrame(rows, columns=columns)

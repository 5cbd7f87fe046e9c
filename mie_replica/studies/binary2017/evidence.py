"""The observations that the paper's claims are made of. Each raises UndefinedError where the run cannot tell."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mie_replica.stats.claims import Asserts, Basis, Observation, shortfalls
from mie_replica.stats.ranks import UndefinedError
from mie_replica.stats.samples import counted
from mie_replica.studies.binary2017.analysis import FEWEST_RUNS, Analysis2017, Gains
from mie_replica.studies.binary2017.grid import COMPLETE, IMPUTERS, LEARNERS, RATES, RUNS, TABLES

Names = Sequence[str]
Rates = Sequence[int]


def beside(seen: Observation, papers: str) -> Observation:
    """The paper's figure is from other tables, so it is shown and decides nothing."""
    return replace(seen, evidence=f"{seen.evidence}. The paper's figure, not comparable: {papers}")


def _percents(values: "pd.Series[float]", label: str = "{}") -> str:
    if values.isna().any():
        raise UndefinedError("the baseline makes no error to reduce")
    return ", ".join(f"{label.format(name)} {value:+.2f}%".replace("-", "−") for name, value in values.items())


def _leaders(reductions: "pd.Series[float]", names: Names) -> bool:
    """A tie gives nobody the lead."""
    return bool(reductions[list(names)].min() > reductions.drop(list(names)).max())


class Evidence2017:
    def __init__(self, analysis: Analysis2017) -> None:
        self.analysis = analysis

    def _basis(self, gains: Gains, rates: Rates) -> Basis:
        tables, runs = tuple(map(self.analysis.title, gains.accuracy)), min(map(len, gains.accuracy.values()))
        less = shortfalls(tables=(len(tables), TABLES), runs=(runs, RUNS), rates=(len(gains.rates), len(rates)))
        return Basis(tables, less)

    def _points(self, learner: str, imputers: Names, rates: Rates) -> tuple[dict[int, pd.DataFrame], Basis]:
        gains = self.analysis.gains([learner], imputers, rates)
        return {rate: own.points() for rate, own in gains.by_rate().items()}, self._basis(gains, rates)

    def _signs(self, learner: str, imputers: Names, rates: Rates) -> tuple[dict[int, pd.DataFrame], Basis]:
        tested = self.analysis.gains([learner], imputers, rates).testable()
        if not tested.accuracy:
            raise UndefinedError(f"a t-test needs {FEWEST_RUNS} runs")
        return {rate: own.signs() for rate, own in tested.by_rate().items()}, self._basis(tested, rates)

    def effect(self, learners: Names, imputer: str, rates: Rates = RATES, *, helps: bool = True) -> Observation:
        """Whether the error falls over these rates together or, without `helps`, rises."""
        gains = self.analysis.gains(learners, [imputer], rates)
        overall, by_rate = gains.reduction(), gains.reduction_by_rate()[imputer]
        evidence = f"Error reduction: {_percents(overall)}; {_percents(by_rate, 'at {}%:')}"
        holds = overall[imputer] > 0 if helps else overall[imputer] < 0
        return Observation(bool(holds), evidence, self._basis(gains, rates))

    def lead(self, learners: Names, imputers: Names, rates: Rates = RATES, *, leads: bool = True) -> Observation:
        gains = self.analysis.gains(learners, IMPUTERS, rates)
        evidence = f"Error reduction: {_percents(gains.reduction().sort_values(ascending=False))}"
        return Observation(_leaders(gains.reduction(), imputers) == leads, evidence, self._basis(gains, rates))

    def lead_at_every_rate(self, learner: str, imputer: str) -> Observation:
        gains = self.analysis.gains([learner], IMPUTERS)
        rows = [row for _, row in gains.reduction_by_rate().iterrows()]
        best = (f"at {row.name}%: {_percents(row.nlargest(1, keep='all'))}" for row in rows)
        holds = all(_leaders(row, [imputer]) for row in rows)
        return Observation(holds, f"Largest error reduction {'; '.join(best)}", self._basis(gains, RATES))

    def trend(self, learners: Names, imputer: str, *, rises: bool) -> Observation:
        gains = self.analysis.gains(learners, [imputer])
        if len(gains.rates) < 3:
            raise UndefinedError("a trend needs 3 rates")
        by_rate = gains.reduction_by_rate()[imputer]
        evidence = f"Error reduction {_percents(by_rate, 'at {}%:')}"
        slope = round(10 * np.polyfit(gains.rates, by_rate.to_numpy(), 1)[0], 9)
        sign = "−" if slope < 0 else "+"  # It decides the claim, so even a slope of 0.00 keeps it.
        evidence += f"; the least-squares line moves {sign}{abs(slope):.2f} for 10% more gaps"
        return Observation(bool(slope > 0 if rises else slope < 0), evidence, self._basis(gains, RATES))

    def least_hurt_by_gaps(self, learner: str) -> Observation:
        found = {name: self.analysis.gains([name], [COMPLETE]) for name in LEARNERS}
        room = pd.Series({name: gains.reduction()[COMPLETE] for name, gains in found.items()})
        evidence = f"Error reduction by the complete data: {_percents(room)}"
        return Observation(_leaders(-room.abs(), [learner]), evidence, self._basis(found[learner], RATES))

    def improves_most_tables(self, learner: str, imputer: str, rates: Rates) -> Observation:
        points, basis = self._points(learner, [imputer], rates)
        improved = {rate: own[imputer] > 0 for rate, own in points.items()}
        counts = (f"at {rate}%: {own.sum()} of {len(own)} ({own.mean():.1%})" for rate, own in improved.items())
        holds = all(own.mean() > 0.5 for own in improved.values())
        return Observation(holds, f"Tables improved {', '.join(counts)}", basis)

    def significance(self, learner: str, imputer: str, rates: Rates, *, found: bool = True) -> Observation:
        """Whether most tables gain significantly at each rate or, without `found`, whether they do at none."""
        signs, basis = self._signs(learner, [imputer], rates)
        counts = (
            f"at {rate}%: {sum(own[imputer] > 0)} better, {sum(own[imputer] < 0)} worse" for rate, own in signs.items()
        )
        evidence = f"Significant differences on {counted(len(basis.tables), 'table')} {'; '.join(counts)}"
        most = [(own[imputer] > 0).mean() > 0.5 for own in signs.values()]
        if found:
            return Observation(all(most), evidence, basis, Asserts.DIFFERENCE)
        return Observation(not any(most), evidence, basis, Asserts.NO_DIFFERENCE)

    def every_table_improved(self, learner: str, rates: Rates, *, expected: bool = True) -> Observation:
        points, basis = self._points(learner, IMPUTERS, rates)
        holds, counts = _each_by_some(points)
        return Observation(holds == expected, f"Tables that some imputer improves {counts}", basis)

    def every_table_helped_significantly(self, learner: str, rates: Rates) -> Observation:
        signs, basis = self._signs(learner, IMPUTERS, rates)
        holds, counts = _each_by_some(signs)
        return Observation(holds, f"Tables that some imputer helps significantly {counts}", basis, Asserts.DIFFERENCE)


def _each_by_some(gains: dict[int, pd.DataFrame]) -> tuple[bool, str]:
    helped = {rate: (own > 0).any(axis=1) for rate, own in gains.items()}
    counts = ", ".join(f"at {rate}%: {own.sum()} of {len(own)}" for rate, own in helped.items())
    return all(own.all() for own in helped.values()), counts

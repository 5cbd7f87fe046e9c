"""The observations that the paper's claims are made of. Each raises UndefinedError where the run cannot tell."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mie_replica.data.table import Booleans, Floats
from mie_replica.report.wording import signed
from mie_replica.stats.claims import Asserts, Observation, Support, shortfall
from mie_replica.stats.ranks import UndefinedError
from mie_replica.stats.samples import counted, settle
from mie_replica.studies.binary2017.analysis import FEWEST_RUNS, Analysis2017, Gains
from mie_replica.studies.binary2017.grid import COMPLETE, DATASETS, IMPUTERS, LEARNERS, RATES, RUNS

type Names = Sequence[str]
type Rates = Sequence[int]


def beside(seen: Observation, papers: str) -> Observation:
    """The paper's figure is from other datasets, so it is shown and decides nothing."""
    return replace(seen, evidence=f"{seen.evidence}. The paper's figure, not comparable: {papers}")


def _percents(values: pd.Series[float], label: str = "{}") -> str:
    if values.isna().any():
        raise UndefinedError("the baseline makes no error to reduce")
    return ", ".join(f"{label.format(name)} {value:+.2f}%".replace("-", "−") for name, value in values.items())


def _leaders(values: Floats, among: Names, names: Names) -> Booleans:
    """Along the last axis. A tie gives nobody the lead."""
    named = np.isin(among, names)
    return np.asarray(values[..., named].min(axis=-1) > values[..., ~named].max(axis=-1))


def _counts(rates: Rates, chosen: Booleans) -> str:
    """From a matrix of datasets by rates."""
    return ", ".join(f"at {rate}%: {own.sum()} of {len(own)}" for rate, own in zip(rates, chosen.T, strict=True))


class Evidence2017:
    def __init__(self, analysis: Analysis2017) -> None:
        self.analysis = analysis

    def _support(self, gains: Gains, rates: Rates) -> Support:
        shortfalls = (
            *shortfall("datasets", [len(gains.accuracy)], DATASETS),
            *shortfall("runs", map(len, gains.accuracy.values()), RUNS),
            *shortfall("rates", [len(gains.rates)], len(rates)),
        )
        return Support(tuple(map(self.analysis.title, gains.accuracy)), shortfalls)

    def _signs(self, learner: str, imputers: Names, rates: Rates) -> tuple[dict[int, pd.DataFrame], Support]:
        tested = self.analysis.gains([learner], imputers, rates).testable()
        if not tested.accuracy:
            raise UndefinedError(f"a t-test needs {FEWEST_RUNS} runs")
        return {rate: own.signs() for rate, own in tested.by_rate().items()}, self._support(tested, rates)

    def effect(self, learners: Names, imputer: str, rates: Rates = RATES, *, helps: bool = True) -> Observation:
        """Whether the error falls over these rates together or, without `helps`, rises."""
        gains = self.analysis.gains(learners, [imputer], rates)
        by_rate, overall = gains.reduction_by_rate()[imputer], gains.reductions()[:, 0]
        evidence = f"Error reduction: {_percents(gains.reduction())}; {_percents(by_rate, 'at {}%:')}"
        return Observation(overall > 0 if helps else overall < 0, evidence, self._support(gains, rates))

    def lead(self, learners: Names, imputers: Names, rates: Rates = RATES, *, leads: bool = True) -> Observation:
        gains = self.analysis.gains(learners, IMPUTERS, rates)
        evidence = f"Error reduction: {_percents(gains.reduction().sort_values(ascending=False))}"
        holds = _leaders(gains.reductions(), IMPUTERS, imputers) == leads
        return Observation(holds, evidence, self._support(gains, rates))

    def lead_at_every_rate(self, learner: str, imputer: str) -> Observation:
        gains = self.analysis.gains([learner], IMPUTERS)
        rows = (row for _, row in gains.reduction_by_rate().iterrows())
        best = (f"at {row.name}%: {_percents(row.nlargest(1, keep='all'))}" for row in rows)
        holds = np.all(_leaders(gains.reductions_by_rate(), IMPUTERS, [imputer]), axis=1)
        return Observation(holds, f"Largest error reduction {'; '.join(best)}", self._support(gains, RATES))

    def trend(self, learners: Names, imputer: str, *, rises: bool) -> Observation:
        gains = self.analysis.gains(learners, [imputer])
        if len(gains.rates) < 3:
            raise UndefinedError("a trend needs 3 rates")
        evidence = f"Error reduction {_percents(gains.reduction_by_rate()[imputer], 'at {}%:')}"
        centred = np.array(gains.rates) - np.mean(gains.rates)
        slopes = settle(10 * gains.reductions_by_rate()[..., 0] @ centred / (centred @ centred))
        evidence += f"; the least-squares line moves {signed(slopes[0], 2)} as the rate grows by 10"
        return Observation(slopes > 0 if rises else slopes < 0, evidence, self._support(gains, RATES))

    def least_hurt_by_gaps(self, learner: str) -> Observation:
        found = {name: self.analysis.gains([name], [COMPLETE]) for name in LEARNERS}
        room = pd.Series({name: gains.reduction()[COMPLETE] for name, gains in found.items()})
        redrawn = np.hstack(np.broadcast_arrays(*(gains.reductions() for gains in found.values())))
        holds = _leaders(-np.abs(redrawn), LEARNERS, [learner])
        evidence = f"Error reduction by the complete data: {_percents(room)}"
        return Observation(holds, evidence, self._support(found[learner], RATES))

    def improves_most_datasets(self, learner: str, imputer: str, rates: Rates) -> Observation:
        gains = self.analysis.gains([learner], [imputer], rates)
        improved = gains.improved()[..., 0]
        holds = np.all(improved.mean(axis=1) > 0.5, axis=1)
        return Observation(holds, f"Datasets improved {_counts(gains.rates, improved[0])}", self._support(gains, rates))

    def significance(self, learner: str, imputer: str, rates: Rates, *, found: bool = True) -> Observation:
        """Whether most datasets gain significantly at each rate or, without `found`, whether they do at none."""
        signs, support = self._signs(learner, [imputer], rates)
        counts = (
            f"at {rate}%: {sum(own[imputer] > 0)} better, {sum(own[imputer] < 0)} worse" for rate, own in signs.items()
        )
        evidence = f"Significant differences on {counted(len(support.datasets), 'dataset')} {'; '.join(counts)}"
        most = [(own[imputer] > 0).mean() > 0.5 for own in signs.values()]
        if found:
            return Observation(all(most), evidence, support, Asserts.DIFFERENCE)
        return Observation(not any(most), evidence, support, Asserts.NO_DIFFERENCE)

    def every_dataset_improved(self, learner: str, rates: Rates, *, expected: bool = True) -> Observation:
        gains = self.analysis.gains([learner], IMPUTERS, rates)
        by_some = np.any(gains.improved(), axis=-1)
        evidence = f"Datasets that some imputer improves {_counts(gains.rates, by_some[0])}"
        return Observation(np.all(by_some, axis=(1, 2)) == expected, evidence, self._support(gains, rates))

    def every_dataset_helped_significantly(self, learner: str, rates: Rates) -> Observation:
        signs, support = self._signs(learner, IMPUTERS, rates)
        helped = np.column_stack([(own > 0).any(axis=1) for own in signs.values()])
        evidence = f"Datasets that some imputer helps significantly {_counts(list(signs), helped)}"
        return Observation(bool(helped.all()), evidence, support, Asserts.DIFFERENCE)

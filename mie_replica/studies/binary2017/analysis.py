"""A folder's results as gains over the baseline, each measured on the same folds as its baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, product

import numpy as np
import pandas as pd
from scipy import stats

from mie_replica.data.table import Booleans, Floats
from mie_replica.experiment.values import SOUND
from mie_replica.results.sheets import Results
from mie_replica.stats.ranks import ALPHA, UndefinedError
from mie_replica.stats.samples import Scores, in_papers_order, settle
from mie_replica.studies.binary2017.grid import BASELINE, COMPLETE, IMPUTERS, LEARNERS, RATES

FEWEST_RUNS = 3


def significant_sign(gains: Floats) -> int:
    """1 or -1 where a two-sided paired t-test finds that the runs' gains differ from zero, and otherwise 0."""
    gains = settle(gains)
    # Runs that all gain the same have no variance: the test's limit is certainty.
    differs = np.ptp(gains) == 0 or stats.ttest_1samp(gains, 0).pvalue < ALPHA
    return int(np.sign(gains.mean())) if differs else 0


@dataclass(frozen=True)
class Gains:
    """For each dataset, accuracy by run, rate and method, with the baseline first. Several learners are averaged."""

    accuracy: dict[str, Floats]
    rates: tuple[int, ...]
    methods: tuple[str, ...]
    redrawn: Floats
    """Mean accuracy by redraw, dataset, rate and method. The first redraw is our own results."""

    def by_rate(self) -> dict[int, Gains]:
        return {
            rate: Gains(
                {name: runs[:, [at]] for name, runs in self.accuracy.items()},
                (rate,),
                self.methods,
                self.redrawn[:, :, [at]],
            )
            for at, rate in enumerate(self.rates)
        }

    def testable(self) -> Gains:
        """On the datasets that have runs enough for a t-test."""
        enough = [len(runs) >= FEWEST_RUNS for runs in self.accuracy.values()]
        return replace(self, accuracy=dict(compress(self.accuracy.items(), enough)), redrawn=self.redrawn[:, enough])

    @staticmethod
    def _reduction(means: Floats) -> Floats:
        gain, error = settle(means[..., 1:] - means[..., :1]), 100 - means[..., :1]
        return settle(100 * gain / np.where(error > 0, error, np.nan))

    def reductions_by_rate(self) -> Floats:
        """By redraw, rate and method: the percent of the baseline's error that is removed. NaN where it makes none.

        Every dataset weighs the same, however many runs it has.
        """
        return self._reduction(self.redrawn.mean(axis=1))

    def reductions(self) -> Floats:
        """By redraw and method."""
        return self._reduction(self.redrawn.mean(axis=(1, 2)))

    def reduction_by_rate(self) -> pd.DataFrame:
        return pd.DataFrame(self.reductions_by_rate()[0], index=self.rates, columns=self.methods)

    def reduction(self) -> pd.Series[float]:
        return pd.Series(self.reductions()[0], index=self.methods)

    def improved(self) -> Booleans:
        """By redraw, dataset, rate and method: whether it is more accurate than the baseline."""
        return settle(self.redrawn[..., 1:] - self.redrawn[..., :1]) > 0

    def paired(self) -> dict[str, Floats]:
        """For each dataset, the points of accuracy gained, by run, rate and method."""
        return {name: runs[..., 1:] - runs[..., :1] for name, runs in self.accuracy.items()}

    def points(self) -> pd.DataFrame:
        """Each dataset's mean gain by each method."""
        means = {name: settle(gains.mean(axis=(0, 1))) for name, gains in self.paired().items()}
        return pd.DataFrame.from_dict(means, orient="index", columns=list(self.methods))

    def signs(self) -> pd.DataFrame:
        """Each method's significant sign on the datasets that have runs enough. A run's gain is its mean over rates."""
        tested = {name: gains.mean(axis=1) for name, gains in self.testable().paired().items()}
        signs = {name: [significant_sign(runs) for runs in gains.T] for name, gains in tested.items()}
        return pd.DataFrame.from_dict(signs, orient="index", columns=list(self.methods))


class Analysis2017:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.sound = results.record["protocol"] == SOUND
        self.rows = rows = results.results
        self.origins: dict[str, str] = dict(zip(rows["dataset"], rows.get("origin", ()), strict=True))
        self.learners = in_papers_order(rows["learner"].unique(), LEARNERS)
        self.imputers = tuple(name for name in IMPUTERS if name in set(rows["method"]))
        self.rates = tuple(rate for rate in RATES if rate in set(rows["scenario"]))
        self._scores = Scores(rows)

    def title(self, name: str) -> str:
        """No dataset is ever named without saying what it is."""
        return f"{name} ({self.origins[name]})" if name in self.origins else name

    def gains(self, learners: Sequence[str], methods: Sequence[str], rates: Sequence[int] = RATES) -> Gains:
        """At as many of the rates as any dataset has, on the datasets and runs that lack none of these results."""

        def keys(at: Sequence[int]) -> list[tuple[str, int, str]]:
            wanted = product(at, (BASELINE, *methods), learners)
            return [(learner, 0 if method == COMPLETE else rate, method) for rate, method, learner in wanted]

        present = self._scores.together(keys(rates)).reshape(len(rates), -1)
        found = tuple(rate for rate, own in zip(rates, present, strict=True) if own.all())
        if not found:
            where = "" if len(rates) == len(RATES) else f" at {' or '.join(map(str, rates))}%"
            raise UndefinedError(f"it needs {', '.join((BASELINE, *methods))} with {', '.join(learners)}{where}")
        shape = (-1, len(found), len(methods) + 1, len(learners))
        sample = self._scores.sample(keys(found))
        accuracy = {name: runs.reshape(shape).mean(axis=3) for name, runs in sample.by_dataset.items()}
        redrawn = sample.redrawn.reshape(len(sample.redrawn), *shape).mean(axis=4)
        return Gains(accuracy, found, tuple(methods), redrawn)

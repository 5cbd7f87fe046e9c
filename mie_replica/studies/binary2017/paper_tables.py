"""The paper's Tables 3 to 6, from our results. We know their titles, not their layout."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

import pandas as pd

from mie_replica.report.model import Cell, Part, ReportTable, cells
from mie_replica.stats.ranks import ALPHA, UndefinedError
from mie_replica.studies.binary2017.analysis import FEWEST_RUNS, Analysis2017, Gains
from mie_replica.studies.binary2017.grid import BASELINE
from mie_replica.studies.binary2017.notes import kinds, short_protocol_note

_TEST = (
    f"Two-sided paired t-tests against {BASELINE} over a table's runs, at p < {ALPHA}, not adjusted for their number."
)
_FEW_RUNS = f"fewer than {FEWEST_RUNS} runs"
_ABSENT = "no result"


class PaperTables:
    """Each cell rests on every table and run that has both its imputer's result and the baseline's."""

    def __init__(self, analysis: Analysis2017) -> None:
        self.analysis = analysis
        self.rates = [f"{rate}%" for rate in analysis.rates]
        self.points, self.signs = cache(self._by_table(Gains.points)), cache(self._by_table(Gains.signs))

    def _by_table(self, measure: Callable[[Gains], pd.DataFrame]) -> Callable[..., "pd.Series[float]"]:
        def find(learner: str, imputer: str, *rates: int) -> "pd.Series[float]":
            try:
                return measure(self.analysis.gains([learner], [imputer], rates))[imputer]
            except UndefinedError:
                return pd.Series(dtype=float)

        return find

    def _table(self, number: int, title: str, columns: Sequence[str], rows: list[list[Cell]], note: str) -> ReportTable:
        notes = [note, short_protocol_note(self.analysis)]
        words = range(len(columns)) if number > 4 else range(2)
        return ReportTable(f"Table {number}. {title}", columns, rows, str(number), notes, words=words)

    def improved(self) -> ReportTable:
        def share(points: "pd.Series[float]") -> Cell:
            count = f"{sum(points > 0)} of {len(points)}"
            return Cell(f"{100 * (points > 0).mean():.1f}", below=[count]) if len(points) else Cell(_ABSENT)

        analysis = self.analysis
        rows = [
            [*cells(learner, imputer), *(share(self.points(learner, imputer, rate)) for rate in analysis.rates)]
            for learner, imputer in product(analysis.learners, analysis.imputers)
        ]
        note = (
            f"A table is improved where its mean accuracy is above {BASELINE}'s. A cell counts those of the tables "
            f"that have its result: {kinds(analysis, analysis.origins)}."
        )
        return self._table(3, "Percent of the tables improved", ["Learner", "Imputer", *self.rates], rows, note)

    def over_all_rates(self) -> ReportTable:
        def gain(name: str, learner: str, imputer: str) -> Cell:
            key = learner, imputer, *analysis.rates
            if (points := self.points(*key).get(name)) is None:
                return Cell(_ABSENT)
            sign = self.signs(*key).get(name)
            return Cell(f"{points:+.2f}" + "*" * bool(sign), bool(sign), below=["not tested"] * (sign is None))

        analysis = self.analysis
        rows = [
            [*cells(analysis.title(name), learner), *(gain(name, learner, each) for each in analysis.imputers)]
            for name, learner in product(analysis.origins, analysis.learners)
        ]
        note = (
            f"Points of accuracy gained, averaged over the rates; * is significant. {_TEST} "
            f"A table with {_FEW_RUNS} is not tested."
        )
        columns = ["Table", "Learner", *analysis.imputers]
        return self._table(4, "Significant differences over all rates", columns, rows, note)

    def by_rate(self) -> ReportTable:
        def verdict(name: str, learner: str, rate: int) -> str:
            signs = {imputer: self.signs(learner, imputer, rate).get(name) for imputer in analysis.imputers}
            if all(sign is None for sign in signs.values()):
                return "not tested"
            words = {1: "better", -1: "worse", None: "not tested"}
            groups = {word: [each for each in signs if signs[each] == sign] for sign, word in words.items()}
            return "; ".join(f"{word}: {', '.join(names)}" for word, names in groups.items() if names) or "none"

        analysis = self.analysis
        runs = analysis.rows.groupby("dataset")["repeat"].nunique()
        tested = [name for name in analysis.origins if runs[name] >= FEWEST_RUNS]
        rows = [
            cells(analysis.title(name), learner, *(verdict(name, learner, rate) for rate in analysis.rates))
            for name, learner in product(tested, analysis.learners)
        ]
        rows += [
            cells(analysis.title(name), "all", *[_FEW_RUNS] * len(self.rates))
            for name in analysis.origins
            if name not in tested
        ]
        return self._table(5, "Significant differences at each rate", ["Table", "Learner", *self.rates], rows, _TEST)

    def unimproved(self) -> ReportTable:
        def learners(name: str, rate: int) -> str:
            found = []
            for learner in analysis.learners:
                points = [self.points(learner, imputer, rate).get(name) for imputer in analysis.imputers]
                if not any(each is not None and each > 0 for each in points):
                    found.append(learner + "?" * (None in points))
            return ", ".join(found) or "none"

        analysis = self.analysis
        rows = [
            cells(analysis.title(name), *(learners(name, rate) for rate in analysis.rates)) for name in analysis.origins
        ]
        note = (
            f"The learners whose mean accuracy none of {', '.join(analysis.imputers)} raises above {BASELINE}'s. "
            "A question mark means that a result is missing."
        )
        return self._table(6, "Where no imputer improves a table", ["Table", *self.rates], rows, note)


def paper_tables(analysis: Analysis2017) -> list[Part]:
    if not analysis.imputers or BASELINE not in set(analysis.rows["method"]):
        return [f"Tables 3 to 6 need an imputer and the baseline {BASELINE}."]
    tables = PaperTables(analysis)
    return [tables.improved(), tables.over_all_rates(), tables.by_rate(), tables.unimproved()]

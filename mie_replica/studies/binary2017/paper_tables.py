"""The paper's Tables 3 to 6, from our results. We know their titles, not their layout."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from mie_replica.report.model import Cell, Part, ReportTable, cells
from mie_replica.stats.ranks import ALPHA, UndefinedError
from mie_replica.studies.binary2017.analysis import FEWEST_RUNS, Analysis2017
from mie_replica.studies.binary2017.grid import BASELINE
from mie_replica.studies.binary2017.notes import kinds, short_protocol_note

_TEST = (
    f"Two-sided paired t-tests against {BASELINE} over a dataset's runs, at p < {ALPHA}, not adjusted for their number."
)
_FEW_RUNS = f"fewer than {FEWEST_RUNS} runs"
_ABSENT = "no result"


class DatasetGain(NamedTuple):
    points: float
    sign: int | None
    """That of a significant difference, or else 0. None where the dataset has too few runs for the test."""


# By dataset, learner and imputer.
type DatasetGains = dict[tuple[str, str, str], DatasetGain]


def _dataset_gains(analysis: Analysis2017, rates: Sequence[int]) -> DatasetGains:
    """Each rests on every run that has both its imputer's result and the baseline's."""
    found = {}
    for learner, imputer in product(analysis.learners, analysis.imputers):
        try:
            gains = analysis.gains([learner], [imputer], rates)
        except UndefinedError:
            continue
        signs = gains.signs()[imputer]
        for name, points in gains.points()[imputer].items():
            found[str(name), learner, imputer] = DatasetGain(points, signs.get(name))
    return found


def _improved(analysis: Analysis2017, by_rate: dict[str, DatasetGains]) -> ReportTable:
    def share(gains: DatasetGains, learner: str, imputer: str) -> Cell:
        keys = [(name, learner, imputer) for name in analysis.origins]
        improved = [gains[key].points > 0 for key in keys if key in gains]
        if not improved:
            return Cell(_ABSENT)
        return Cell(f"{100 * (sum(improved) / len(improved)):.1f}", below=[f"{sum(improved)} of {len(improved)}"])

    rows = [
        [*cells(learner, imputer), *(share(gains, learner, imputer) for gains in by_rate.values())]
        for learner, imputer in product(analysis.learners, analysis.imputers)
    ]
    note = (
        f"A dataset is improved where its mean accuracy is above {BASELINE}'s. A cell counts those of the datasets "
        f"that have its result: {kinds(analysis, analysis.origins)}."
    )
    columns = ["Learner", "Imputer", *by_rate]
    return ReportTable("Table 3. Percent of the datasets improved", columns, rows, "3", [note], words=(0, 1))


def _over_all_rates(analysis: Analysis2017) -> ReportTable:
    def cell(gain: DatasetGain | None) -> Cell:
        if gain is None:
            return Cell(_ABSENT)
        if gain.sign:
            return Cell(f"{gain.points:+.2f}*", bold=True)
        return Cell(f"{gain.points:+.2f}", below=["not tested"] if gain.sign is None else [])

    gains = _dataset_gains(analysis, analysis.rates)
    rows = [
        cells(analysis.title(name), learner) + [cell(gains.get((name, learner, each))) for each in analysis.imputers]
        for name, learner in product(analysis.origins, analysis.learners)
    ]
    note = (
        f"Points of accuracy gained, averaged over the rates; * is significant. {_TEST} "
        f"A dataset with {_FEW_RUNS} is not tested."
    )
    columns = ["Dataset", "Learner", *analysis.imputers]
    return ReportTable("Table 4. Significant differences over all rates", columns, rows, "4", [note], words=(0, 1))


def _at_each_rate(analysis: Analysis2017, by_rate: dict[str, DatasetGains]) -> ReportTable:
    def differences(gains: DatasetGains, name: str, learner: str) -> str:
        signs = {each: gains[name, learner, each].sign for each in analysis.imputers if (name, learner, each) in gains}
        if all(sign is None for sign in signs.values()):
            return "not tested"
        words = {1: "better", -1: "worse", None: "not tested"}
        groups = {word: [each for each in analysis.imputers if signs.get(each) == sign] for sign, word in words.items()}
        return "; ".join(f"{word}: {', '.join(names)}" for word, names in groups.items() if names) or "none"

    runs = analysis.rows.groupby("dataset")["repeat"].nunique()
    tested = [name for name in analysis.origins if runs[name] >= FEWEST_RUNS]
    rows = [
        cells(analysis.title(name), learner, *(differences(gains, name, learner) for gains in by_rate.values()))
        for name, learner in product(tested, analysis.learners)
    ]
    untested = [name for name in analysis.origins if name not in tested]
    rows += [cells(analysis.title(name), "all", *(_FEW_RUNS for _ in by_rate)) for name in untested]
    title, columns = "Table 5. Significant differences at each rate", ["Dataset", "Learner", *by_rate]
    return ReportTable(title, columns, rows, "5", [_TEST], words=range(len(columns)))


def _unimproved(analysis: Analysis2017, by_rate: dict[str, DatasetGains]) -> ReportTable:
    def learners(gains: DatasetGains, name: str) -> str:
        found = []
        for learner in analysis.learners:
            own = [gains.get((name, learner, imputer)) for imputer in analysis.imputers]
            if not any(gain and gain.points > 0 for gain in own):
                found.append(f"{learner}?" if None in own else learner)
        return ", ".join(found) or "none"

    rows = [
        cells(analysis.title(name), *(learners(gains, name) for gains in by_rate.values())) for name in analysis.origins
    ]
    note = (
        f"The learners whose mean accuracy none of {', '.join(analysis.imputers)} raises above {BASELINE}'s. "
        "A question mark means that a result is missing."
    )
    title, columns = "Table 6. Where no imputer improves a dataset", ["Dataset", *by_rate]
    return ReportTable(title, columns, rows, "6", [note], words=range(len(columns)))


def paper_tables(analysis: Analysis2017) -> list[Part]:
    if not analysis.imputers or BASELINE not in set(analysis.rows["method"]):
        return [f"Tables 3 to 6 need an imputer and the baseline {BASELINE}."]
    by_rate = {f"{rate}%": _dataset_gains(analysis, [rate]) for rate in analysis.rates}
    tables = [
        _improved(analysis, by_rate),
        _over_all_rates(analysis),
        _at_each_rate(analysis, by_rate),
        _unimproved(analysis, by_rate),
    ]
    return [replace(table, notes=[*table.notes, short_protocol_note(analysis)]) for table in tables]

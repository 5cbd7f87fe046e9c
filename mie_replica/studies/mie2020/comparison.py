"""Each published number beside ours, with its verdict."""

from dataclasses import dataclass, replace

import pandas as pd

from mie_replica.stats.verdicts import Estimate, Judgement, Verdict, judge, matches
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.estimates import Number, our_numbers
from mie_replica.studies.mie2020.published import (
    ACCURACY_TABLES,
    AVERAGE,
    COMPLETE_TABLE,
    Key,
    Printed,
    explanation,
    published,
)

SOUND = "the sound protocol is other work than the paper's"


@dataclass(frozen=True)
class Compared:
    """`printed` is None for a table that the paper does not have."""

    printed: Printed | None
    ours: Number
    judgement: Judgement | None
    notes: tuple[str, ...]

    @property
    def verdict(self) -> Verdict | None:
        return self.judgement.verdict if self.judgement else None

    @property
    def attempted(self) -> bool:
        return self.ours.estimate != Estimate()

    @property
    def difference(self) -> float | None:
        value = self.ours.estimate.value
        return None if value is None or self.printed is None else value - float(self.printed.value)

    @property
    def stars_agree(self) -> bool | None:
        stars = self.ours.stars
        return stars.star == self.printed.starred if self.printed and stars and stars.comparable else None

    @property
    def sds_agree(self) -> bool | None:
        if self.printed and self.printed.sd and self.ours.sd is not None and not self.ours.estimate.obstacles:
            return matches(self.printed.sd, self.ours.sd)
        return None


def _other_work(analysis: Analysis2020, key: Key) -> list[str]:
    """Why the number does not come from the paper's experiment."""

    def rests_on(dataset: str, scenario: int, method: str) -> bool:
        if key.table == COMPLETE_TABLE:
            return scenario == 0 and dataset == key.dataset
        in_scenario = scenario > 0 and key.scenario in (str(scenario), AVERAGE)
        # A rank or a p-value rests on every method.
        return in_scenario and (method == key.method or key.table not in ACCURACY_TABLES.values())

    labels = (label for *cell, label in analysis.changed.get(key.learner, ()) if rests_on(*cell))
    return [*([SOUND] if analysis.sound else []), *(f"changed settings: {label}" for label in dict.fromkeys(labels))]


def _with_obstacles(analysis: Analysis2020, key: Key, number: Number) -> Number:
    estimate = replace(number.estimate, obstacles=(*_other_work(analysis, key), *number.estimate.obstacles))
    if number.stars and (analysis.sound or key.learner in analysis.changed):
        number = replace(number, stars=replace(number.stars, comparable=False))
    return replace(number, estimate=estimate)


def compare(analysis: Analysis2020) -> dict[Key, Compared]:
    numbers, compared = our_numbers(analysis), {}
    for key in {**published(), **numbers}:
        printed, ours = published().get(key), numbers.get(key, Number(Estimate()))
        if ours.estimate.value is not None:
            ours = _with_obstacles(analysis, key, ours)
        notes = (*ours.estimate.obstacles, *ours.notes, explanation(key))
        judgement = judge(printed.value, ours.estimate) if printed else None
        compared[key] = Compared(printed, ours, judgement, tuple(filter(None, notes)))
    return compared


def _flag(value: bool | None) -> int | None:
    return None if value is None else int(value)


def comparison_sheet(compared: dict[Key, Compared]) -> pd.DataFrame:
    """The rows of comparison.csv, in the order of published.csv."""
    rows = []
    for key, cell in compared.items():
        if cell.printed and cell.judgement:
            low, high = cell.judgement.interval or (None, None)
            stars = cell.ours.stars
            rows.append(
                key._asdict()
                | {
                    "published": cell.printed.value,
                    "replicated": cell.ours.estimate.value,
                    "verdict": cell.judgement.verdict.value,
                    "note": "; ".join(cell.notes),
                    "difference": cell.difference,
                    "interval_low": low,
                    "interval_high": high,
                    "tables": cell.ours.tables or None,
                    "repeats": cell.ours.repeats or None,
                    "published_sd": cell.printed.sd,
                    "replicated_sd": cell.ours.sd,
                    "sds_agree": _flag(cell.sds_agree),
                    "published_star": _flag(cell.printed.starred),
                    "replicated_star": _flag(stars.star if stars else None),
                    "stars_agree": _flag(cell.stars_agree),
                    "star_p": stars and stars.p,
                    "other_star": _flag(stars.other_star if stars else None),
                    "other_star_p": stars and stars.other_p,
                }
            )
    return pd.DataFrame(rows, dtype=object)

"""Each published number beside ours, with its verdict."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import pandas as pd

from mie_replica.stats.verdicts import judge, matches
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.causes import explanation, inference
from mie_replica.studies.mie2020.grid import LEARNERS
from mie_replica.studies.mie2020.numbers import Number, our_numbers
from mie_replica.studies.mie2020.published import ACCURACY_TABLES, AVERAGE, COMPLETE_TABLE, Key, published

_SOUND = "run under the sound protocol, which is not the paper's"


class Compared:
    """For a dataset that the paper does not have, `printed` and all that follows from it is None."""

    def __init__(self, key: Key, ours: Number) -> None:
        self.key, self.ours, self.printed = key, ours, published().get(key)
        notes = (*ours.obstacles, *ours.sample.omissions(), ours.note, inference(key), explanation(key))
        self.notes = [note for note in notes if note]
        self.judgement = judge(self.printed.value, ours) if self.printed else None
        self.verdict = self.judgement.verdict if self.judgement else None
        self.interval = self.judgement.interval if self.judgement else None
        self.difference: float | None = None
        self.stars_agree: bool | None = None
        self.sds_agree: bool | None = None
        if self.printed and ours.value is not None:
            self.difference = ours.value - float(self.printed.value)
            if ours.stars and ours.stars_comparable and not ours.stars.too_close:
                self.stars_agree = ours.stars.star == self.printed.starred
            if self.printed.sd and ours.sd is not None and not ours.obstacles:
                self.sds_agree = matches(self.printed.sd, ours.sd)


def _rests_on(key: Key, score: Any) -> bool:
    """Whether a cell depends on this row of its learner's results."""
    if key.table == COMPLETE_TABLE:
        return bool(score.scenario == 0 and score.dataset == key.dataset)
    in_scenario = score.scenario > 0 and key.scenario in (str(score.scenario), AVERAGE)
    # A rank or a p-value rests on every method.
    return bool(in_scenario and (score.method == key.method or key.table not in ACCURACY_TABLES.values()))


def compare(analysis: Analysis2020) -> dict[Key, Compared]:
    """Every published cell, and then Table 2's for any other dataset that was run on its complete data."""
    numbers, changed = our_numbers(analysis), defaultdict(list)
    rows = analysis.rows[analysis.rows["settings"] != ""]
    for score in rows.drop_duplicates(["dataset", "scenario", "method", "learner", "settings"]).itertuples():
        changed[score.learner].append(score)
    for key, ours in numbers.items():
        if ours.value is not None and (analysis.sound or changed[key.learner]):
            labels = dict.fromkeys(str(score.settings) for score in changed[key.learner] if _rests_on(key, score))
            changes = [_SOUND] if analysis.sound else []
            changes += [f"changed settings: {label}" for label in labels]
            numbers[key] = replace(
                ours, obstacles=(*changes, *ours.obstacles), stars_comparable=False, settings=tuple(labels)
            )
    datasets = [key.dataset for key in numbers if key.table == COMPLETE_TABLE]
    keys = [*published(), *(Key(COMPLETE_TABLE, name, learner=learner) for name in datasets for learner in LEARNERS)]
    return {key: Compared(key, numbers.get(key, Number())) for key in dict.fromkeys(keys)}


def comparison_sheet(compared: dict[Key, Compared]) -> pd.DataFrame:
    """The rows of comparison.csv, in the order of published.csv."""
    rows = []
    for key, printed in published().items():
        cell = compared[key]
        ours, stars = cell.ours, cell.ours.stars
        low, high = cell.interval or (None, None)
        columns = {
            "published": printed.value,
            "replicated": ours.value,
            "verdict": str(cell.verdict),
            "note": "; ".join(cell.notes),
            "basis": ours.basis,
            "difference": cell.difference,
            "interval_low": low,
            "interval_high": high,
            "tables": len(ours.sample.datasets) or None,
            "repeats": ours.sample.repeats or None,
            "estimated_datasets": len(ours.sample.estimated) if ours.basis else None,
            "published_sd": printed.sd,
            "replicated_sd": ours.sd,
            "sds_agree": cell.sds_agree,
            "published_star": printed.starred,
            "replicated_star": stars and stars.star,
            "star_too_close": stars and stars.too_close,
            "stars_agree": cell.stars_agree,
            "star_p": stars and stars.p,
            "other_star": stars and stars.other_star,
            "other_star_p": stars and stars.other_p,
        }
        rows.append(key._asdict() | columns)
    flags = ["sds_agree", "published_star", "replicated_star", "star_too_close", "stars_agree", "other_star"]
    return pd.DataFrame(rows, dtype=object).astype(dict.fromkeys(flags, "Int64"))

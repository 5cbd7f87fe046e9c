"""The answer of `mie evaluate`, in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from mie_replica.model.training import BAGGED, STACKED
from mie_replica.stats.gains import AUC, Yardstick
from mie_replica.stats.ranks import ALPHA
from mie_replica.stats.samples import counted

MOST_NAMED = 4
ENSEMBLES_ALONE = (BAGGED.name, STACKED.name)


def figure(measure: Yardstick, value: float, sign: str = "") -> str:
    return f"{value:{sign}.{3 if measure == AUC else 1}f}"


def named(row: Mapping[Any, Any]) -> str:
    return f"{row['method']} with {row['learner']}" + (f" in scenario {row['scenario']}" if row["scenario"] else "")


def best(scores: pd.DataFrame) -> Mapping[Any, Any]:
    return scores.nlargest(1, "score").to_dict("records")[0]


def winners(measure: Yardstick, scores: pd.DataFrame, test: str) -> str:
    won = scores[scores[test] < ALPHA].sort_values(test).to_dict("records")
    more = f" and {len(won) - MOST_NAMED} more" if len(won) > MOST_NAMED else ""
    gains = (f"{named(row)} ({figure(measure, row['gain'], '+')} on {row['control']})" for row in won[:MOST_NAMED])
    return ", ".join(gains) + more


def what_it_adds(question: str, measure: Yardstick, scores: pd.DataFrame) -> Iterator[str]:
    if not (tested := scores["p_same_learner"].count()):
        return
    if not (same := winners(measure, scores, "p_same_learner")):
        yield f"{question} No gain is shown, in {counted(tested, 'comparison')}."
        return
    yield f"{question} Yes, against the same learner: {same}."
    every = ", ".join(map(named, scores[scores["p_every_learner"] < ALPHA].to_dict("records")[:MOST_NAMED]))
    yield f"It holds against every learner for {every}." if every else "None is shown to hold against every learner."


def answer(measure: Yardstick, scores: pd.DataFrame) -> Iterator[str]:
    top, unit = best(scores), "" if measure == AUC else "%"
    score, low, high, majority = (figure(measure, top[part]) for part in ("score", "low", "high", "majority"))
    yield (
        f"{measure.title} is highest for {named(top)}: {score}{unit} ({low} to {high}), "
        f"where the majority class gives {majority}{unit}."
    )
    if not (scores["p_majority"] < ALPHA).any():
        yield "No method is shown to beat always naming the commonest class."
    if not scores["p_same_learner"].count():
        yield "Nothing is compared with single imputation: that needs scores of another method and of its control."
    alone = scores["method"].isin(ENSEMBLES_ALONE)
    yield from what_it_adds("Does any method beat filling in means (SI)?", measure, scores[~alone])
    yield from what_it_adds("Does an ensemble help by itself, on those means?", measure, scores[alone])

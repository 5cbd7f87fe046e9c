"""The first sentences of the report: does the paper's main conclusion reproduce, and why does it hold?"""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from mie_replica.report.shipped import shipped_sheet
from mie_replica.report.wording import listed, signed
from mie_replica.stats.claims import shortfall
from mie_replica.stats.intervals import FEWEST_REPEATS, mean_intervals
from mie_replica.stats.paired import Paired
from mie_replica.stats.verdicts import Basis
from mie_replica.studies.audit import controls
from mie_replica.studies.audit.sentences import cause
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.comparison import Compared
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.entries import digits, our_text, papers_text
from mie_replica.studies.mie2020.grid import CONTROL, LEARNERS, METHODS, REPEATS, SCENARIOS, STACKED
from mie_replica.studies.mie2020.numbers import shortcomings
from mie_replica.studies.mie2020.published import ACCURACY_TABLES, Key, published

GAIN_SHEET = "main_gain.csv"
MOST_SPELLED_OUT = 5


class MainGain(NamedTuple):
    """What the two stacks gain on single imputation in Tables 10 to 14, over all scenarios and learners."""

    published: float
    replicated: float
    interval_low: float
    interval_high: float
    basis: str


def main_gain(analysis: Analysis2020) -> MainGain | None:
    """None unless the folder has the paper's whole grid for it, with the paper's settings."""
    methods = {CONTROL: -1.0, **dict.fromkeys(STACKED, 1 / len(STACKED))}
    keys = list(product(LEARNERS, SCENARIOS, methods))
    sample, rows = analysis.scores.sample(keys), analysis.gapped
    changed = (rows.loc[rows["method"].isin(methods), "settings"] != "").any()
    if analysis.sound or changed or shortcomings(sample, FEWEST_REPEATS):
        return None
    weights = np.array([methods[method] for _, _, method in keys]) / (len(LEARNERS) * len(SCENARIOS))
    printed = [published()[Key(ACCURACY_TABLES[learner], "", str(at), learner, method)] for learner, at, method in keys]
    gains = sample.weighted(weights)
    [(low, high)] = mean_intervals(gains, REPEATS)
    basis = Basis.ESTIMATED if sample.estimated else Basis.MEASURED
    return MainGain(
        float(weights @ [float(each.value) for each in printed]), float(gains.means.mean()), low, high, basis
    )


def _conclusion(gain: MainGain) -> str:
    verb = "reproduces" if gain.interval_low > 0 else "fails" if gain.interval_high < 0 else "is too close to call"
    about = "an estimated " if gain.basis == Basis.ESTIMATED else ""
    return (
        f"main conclusion {verb}: a stack of learners on multiple imputations gains {about}"
        f"{gain.replicated:.1f} points of accuracy over filling in means ({gain.interval_low:.1f} to "
        f"{gain.interval_high:.1f}), where the paper has {gain.published:.1f}."
    )


def _audit() -> list[str]:
    if (sheet := shipped_sheet("audit", "comparison.csv")) is None:
        return []
    gains = sheet[sheet["dataset"] != "all"].set_index(["contrast", "dataset"])["gain"].sort_index()
    contrasts = (controls.PAPERS_GAIN, controls.STACK_ON_SI, controls.MI_IN_STACK)
    whole, on_si, rest = (Paired(gains[contrast.label]) for contrast in contrasts)
    return [
        f"Our audit {cause(whole, on_si, rest)}: on {len(whole.by_dataset)} small datasets the gain is "
        f"{signed(whole.value)}, and the same stack on means gains {signed(on_si.value)}."
    ]


def _spelled_out(cell: Compared) -> str:
    interval = f" ({' to '.join(digits(cell.key, end) for end in cell.interval)})" if cell.interval else ""
    return f"{cell.key.name}: ours {our_text(cell)}{interval}, the paper's {papers_text(cell)}; {cell.verdict}."


def _sample(analysis: Analysis2020) -> str:
    if analysis.sound:
        return "This run uses the sound protocol, so its numbers are not comparable with the paper's."
    gapped = analysis.gapped
    sizes = [
        *shortfall("datasets", [len(set(analysis.rows["dataset"]) & set(DATASETS))], len(DATASETS)),
        *shortfall("scenarios", [gapped["scenario"].nunique()], len(SCENARIOS)),
        *shortfall("repeats", [gapped["repeat"].nunique() or REPEATS], REPEATS),
        *shortfall("methods", [len(analysis.methods) or len(METHODS)], len(METHODS)),
        *shortfall("learners", [len(analysis.learners)], len(LEARNERS)),
    ]
    return f"This run is a sample: {listed(sizes)}." if sizes else "This run lacks some of the paper's own scores."


def answer(analysis: Analysis2020, compared: dict[Key, Compared], gain: MainGain | None) -> list[str]:
    if gain:
        return [f"The paper's {_conclusion(gain)}", *_audit()]
    computed = [cell for cell in compared.values() if cell.printed and cell.ours.value is not None]
    if 0 < len(computed) <= MOST_SPELLED_OUT:
        return [*map(_spelled_out, computed), _sample(analysis)]
    if (shipped := shipped_sheet("2020", GAIN_SHEET)) is None or shipped.empty:
        return [_sample(analysis)]
    return [
        _sample(analysis),
        f"In our shipped results, the paper's {_conclusion(MainGain(*shipped.iloc[0]))}",
        *_audit(),
    ]


def gain_sheet(gain: MainGain | None) -> dict[str, pd.DataFrame]:
    return {GAIN_SHEET: pd.DataFrame([gain] if gain else [], columns=list(MainGain._fields))}

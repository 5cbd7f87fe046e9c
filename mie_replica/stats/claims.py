"""A paper's conclusion as a check that respects noise. See docs/verdicts.md."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from math import ceil

import numpy as np

from mie_replica.data.table import Booleans
from mie_replica.stats.ranks import UndefinedError
from mie_replica.stats.redraws import SURE, agreement


class Outcome(StrEnum):
    SUPPORTED = "supported"
    PARTLY_SUPPORTED = "partly supported"
    TOO_CLOSE = "too close to call"
    PARTLY_CONTRADICTED = "partly contradicted"
    CONTRADICTED = "contradicted"
    UNDECIDED = "undecided"


class Asserts(Enum):
    """What a claim asserts decides which of its outcomes a run with less power than the paper's can reach."""

    ORDER = auto()
    DIFFERENCE = auto()
    NO_DIFFERENCE = auto()


@dataclass(frozen=True)
class Support:
    """The work behind a finding. `shortfalls` are the ways in which it is less than the paper's, in words."""

    datasets: tuple[str, ...] = ()
    shortfalls: tuple[str, ...] = ()
    papers_datasets: int = 0
    estimated: tuple[str, ...] = ()


def shortfall(noun: str, ours: Iterable[int], papers: int) -> tuple[str, ...]:
    """Such as "3 of 20 datasets" or, where our counts vary, "1 to 3 of 5 repeats". Nothing where none is short."""
    fewest, most = min(counts := list(ours)), min(max(counts), papers)
    return (f"{fewest}{f' to {most}' * (most > fewest)} of {papers} {noun}",) if fewest < papers else ()


@dataclass(frozen=True)
class Observation:
    holds: Booleans | bool
    """In our results and then in each redraw; or one value, from a test that allows for the noise itself."""
    evidence: str
    support: Support
    asserts: Asserts = Asserts.ORDER


@dataclass(frozen=True)
class Finding:
    subject: str
    outcome: Outcome
    evidence: str
    support: Support


@dataclass(frozen=True)
class Claim:
    section: str
    statement: str
    findings: tuple[Finding, ...]

    @property
    def outcome(self) -> Outcome:
        """To be supported, a claim needs all its parts."""
        outcomes = {finding.outcome for finding in self.findings}
        if len(outcomes) == 1:
            return outcomes.pop()
        if Outcome.SUPPORTED in outcomes:
            return Outcome.PARTLY_CONTRADICTED if Outcome.CONTRADICTED in outcomes else Outcome.PARTLY_SUPPORTED
        return Outcome.CONTRADICTED if Outcome.CONTRADICTED in outcomes else Outcome.UNDECIDED


def _decide(seen: Observation) -> tuple[Outcome, str]:
    """With the reason, where the evidence alone does not show it."""
    holds = bool(np.atleast_1d(seen.holds)[0])
    agreeing = agreement(seen.holds) if isinstance(seen.holds, np.ndarray) else 1.0
    fewest_datasets = max(3, ceil(seen.support.papers_datasets / 4))
    rests_on_silence = seen.asserts is (Asserts.NO_DIFFERENCE if holds else Asserts.DIFFERENCE)
    if len(seen.support.datasets) < fewest_datasets:
        return Outcome.UNDECIDED, f"A decision needs {fewest_datasets} datasets."
    if agreeing is None:
        return Outcome.UNDECIDED, "One repeat does not show how much of this is noise."
    if rests_on_silence and seen.support.shortfalls:
        return Outcome.UNDECIDED, "A run smaller than the paper's cannot settle this."
    if agreeing < SURE:
        here, elsewhere = ("holds", "fails") if holds else ("fails", "holds")
        return Outcome.TOO_CLOSE, f"It {here} in our results, but {elsewhere} in {1 - agreeing:.0%} of their redraws."
    return Outcome.SUPPORTED if holds else Outcome.CONTRADICTED, ""


def _find(subject: str, observe: Callable[[str], Observation]) -> Finding:
    try:
        seen = observe(subject)
    except UndefinedError as reason:
        return Finding(subject, Outcome.UNDECIDED, f"Not tested: {reason}.", Support())
    outcome, why = _decide(seen)
    return Finding(subject, outcome, f"{seen.evidence}. {why}".strip(), seen.support)


def check(section: str, statement: str, subjects: Iterable[str], observe: Callable[[str], Observation]) -> Claim:
    """Observes each subject, such as a learner. `observe` raises UndefinedError where the run cannot tell."""
    return Claim(section, statement, tuple(_find(subject, observe) for subject in subjects))

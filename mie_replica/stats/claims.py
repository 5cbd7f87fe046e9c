"""A paper's conclusion as a check with three outcomes. See docs/verdicts.md."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from math import ceil

from mie_replica.stats.ranks import UndefinedError


class Outcome(StrEnum):
    SUPPORTED = "supported"
    NOT_SUPPORTED = "not supported"
    UNDECIDED = "undecided"


class Asserts(Enum):
    """What a claim asserts decides which of its outcomes a run with less power than the paper's can reach."""

    ORDER = auto()
    DIFFERENCE = auto()
    NO_DIFFERENCE = auto()


@dataclass(frozen=True)
class Basis:
    """The work behind a finding. `shortfalls` are the ways in which it is less than the paper's, in words."""

    tables: tuple[str, ...] = ()
    shortfalls: tuple[str, ...] = ()
    papers_tables: int = 0


def shortfalls(**sizes: tuple[int, int]) -> tuple[str, ...]:
    """Each size is ours and then the paper's: `tables=(3, 20)` gives "3 of 20 tables"."""
    return tuple(f"{ours} of {theirs} {noun}" for noun, (ours, theirs) in sizes.items() if ours < theirs)


@dataclass(frozen=True)
class Observation:
    holds: bool
    evidence: str
    basis: Basis
    asserts: Asserts = Asserts.ORDER


@dataclass(frozen=True)
class Finding:
    subject: str
    outcome: Outcome
    evidence: str
    basis: Basis


@dataclass(frozen=True)
class Claim:
    section: str
    statement: str
    findings: tuple[Finding, ...]

    @property
    def outcome(self) -> Outcome:
        """One part that fails refutes a claim; to be supported, it needs all its parts."""
        outcomes = {finding.outcome for finding in self.findings}
        if Outcome.NOT_SUPPORTED in outcomes:
            return Outcome.NOT_SUPPORTED
        return Outcome.SUPPORTED if outcomes == {Outcome.SUPPORTED} else Outcome.UNDECIDED


def _find(subject: str, observe: Callable[[str], Observation]) -> Finding:
    try:
        seen = observe(subject)
    except UndefinedError as reason:
        return Finding(subject, Outcome.UNDECIDED, f"Not tested: {reason}.", Basis())
    outcome, why = Outcome.SUPPORTED if seen.holds else Outcome.NOT_SUPPORTED, ""
    fewest_tables = max(3, ceil(seen.basis.papers_tables / 4))
    rests_on_silence = seen.asserts is (Asserts.NO_DIFFERENCE if seen.holds else Asserts.DIFFERENCE)
    if len(seen.basis.tables) < fewest_tables:
        outcome, why = Outcome.UNDECIDED, f" A decision needs {fewest_tables} tables."
    elif rests_on_silence and seen.basis.shortfalls:
        outcome, why = Outcome.UNDECIDED, " A run smaller than the paper's cannot settle this."
    return Finding(subject, outcome, f"{seen.evidence}.{why}", seen.basis)


def check(section: str, statement: str, subjects: Iterable[str], observe: Callable[[str], Observation]) -> Claim:
    """Observes each subject, such as a learner. `observe` raises UndefinedError where the run cannot tell."""
    return Claim(section, statement, tuple(_find(subject, observe) for subject in subjects))

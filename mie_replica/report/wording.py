"""The words and signs that the page and the terminal share."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from mie_replica.stats.claims import Claim, Finding, Outcome
from mie_replica.stats.intervals import LEVEL, Interval
from mie_replica.stats.samples import counted, plural
from mie_replica.stats.verdicts import Tally, Verdict

SIGNS = {
    Verdict.EXACT: "=",
    Verdict.CONSISTENT: "≈",
    Verdict.DIFFERS: "≠",
    Verdict.NOT_COMPARABLE: "○",
    Verdict.NOT_RUN: "–",
    Outcome.SUPPORTED: "✓",
    Outcome.NOT_SUPPORTED: "✗",
    Outcome.UNDECIDED: "?",
}
MEANINGS = {
    Verdict.EXACT: "equal to the printed digits",
    Verdict.CONSISTENT: f"inside our {LEVEL:.0%} interval",
    Verdict.DIFFERS: "neither equal nor inside",
    Verdict.NOT_COMPARABLE: "ours is from other work",
    Verdict.NOT_RUN: "we have no value",
}


def fixed(value: float | None, digits: int = 2) -> str:
    """Empty where there is no value."""
    return "" if value is None or math.isnan(value) else f"{value:.{digits}f}"


def signed(value: float, digits: int = 1) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")


def span(interval: Interval) -> str:
    return " to ".join(map(signed, interval))


def spans(numbers: Iterable[int]) -> str:
    """1, 2, 3, 7 becomes "1 to 3, 7"."""
    ordered = sorted(set(numbers))
    firsts, lasts = [n for n in ordered if n - 1 not in ordered], [n for n in ordered if n + 1 not in ordered]
    runs = zip(firsts, lasts, strict=True)
    return ", ".join(f"{first}, {last}" if last == first + 1 else extent([first, last]) for first, last in runs)


def scenarios(numbers: Iterable[int]) -> str:
    distinct = set(numbers)
    return f"{plural('scenario', len(distinct))} {spans(distinct)}"


def extent(numbers: Iterable[int]) -> str:
    ordered = sorted(set(numbers))
    return f"{ordered[0]} to {ordered[-1]}" if len(ordered) > 1 else str(ordered[0])


def chance(tally: Tally) -> str:
    if not tally.intervals:
        return "No number was judged by an interval, so chance explains no difference."
    return (
        f"Of the {counted(tally.intervals, 'number')} judged by an interval, {tally.outside:,} fell outside; "
        f"chance alone would put about {tally.by_chance:.1f} there."
    )


def outcomes(claims: Sequence[Claim]) -> str:
    found = [claim.outcome for claim in claims]
    return ", ".join(f"{found.count(outcome)} {outcome}" for outcome in Outcome)


def merged(findings: Sequence[Finding]) -> list[Finding]:
    """Neighbours that say the same become one, under all their subjects."""
    groups = groupby(findings, key=lambda found: replace(found, subject=""))
    return [replace(said, subject="; ".join(found.subject for found in group)) for said, group in groups]


def scope(claim: Claim) -> str:
    """In a few words, how far a decided claim falls short of the paper's work; its findings have the details."""
    decisive = [found.basis for found in claim.findings if found.outcome is claim.outcome and found.basis.shortfalls]
    if claim.outcome is Outcome.UNDECIDED or not decisive:
        return ""
    return ", ".join(min(decisive, key=lambda basis: len(basis.tables)).shortfalls[:2]).replace(" of ", "/")

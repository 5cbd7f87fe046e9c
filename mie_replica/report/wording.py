"""The words and signs that the page and the terminal share."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, product

from mie_replica.report.model import Entry
from mie_replica.stats.claims import Claim, Finding, Outcome
from mie_replica.stats.intervals import LEVEL, Interval
from mie_replica.stats.samples import plural
from mie_replica.stats.verdicts import Basis, Verdict

ESTIMATE_MARK = "ᵉ"
SIGNS = {
    Verdict.EXACT: "=",
    Verdict.CONSISTENT: "≈",
    Verdict.DIFFERS: "≠",
    Verdict.NOT_COMPARABLE: "○",
    Verdict.NOT_RUN: "–",
    Outcome.SUPPORTED: "✓",
    Outcome.PARTLY_SUPPORTED: "◐",
    Outcome.PARTLY_CONTRADICTED: "±",
    Outcome.TOO_CLOSE: "≈",
    Outcome.CONTRADICTED: "✗",
    Outcome.UNDECIDED: "?",
}
MEANINGS = {
    Verdict.EXACT: "equal, but for rounding in the last digit",
    Verdict.CONSISTENT: f"the paper's value is inside our {LEVEL:.0%} interval",
    Verdict.DIFFERS: "further apart than rounding or noise explains",
    Verdict.NOT_COMPARABLE: "our run is smaller than the paper's, or changed",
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


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def anchor(title: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower().replace("'", "")))


def grouped(entries: Sequence[Entry]) -> dict[Verdict, dict[Basis | None, list[Entry]]]:
    """Every verdict, with the bases that it has."""
    groups: dict[Verdict, dict[Basis | None, list[Entry]]] = {verdict: {} for verdict in Verdict}
    for verdict, basis in product(Verdict, (*Basis, None)):
        if own := [entry for entry in entries if (entry.verdict, entry.basis) == (verdict, basis)]:
            groups[verdict][basis] = own
    return groups


def tally(entries: Sequence[Entry]) -> str:
    """Measured and estimated numbers are never counted together."""
    parts, groups = [], grouped(entries)
    for basis in (*Basis, None):
        if counts := [f"{len(own[basis]):,} {verdict}" for verdict, own in groups.items() if basis in own]:
            parts.append(", ".join(counts) + (f" ({basis})" if basis else ""))
    return f"The paper's {len(entries):,} numbers: {'; '.join(parts)}."


def outcomes(judged: Sequence[Claim] | Sequence[Finding]) -> str:
    counts = Counter(each.outcome for each in judged)
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome if counts[outcome])


def merged(findings: Sequence[Finding]) -> list[Finding]:
    """Neighbours that say the same become one, under all their subjects."""
    groups = groupby(findings, key=lambda found: replace(found, subject=""))
    return [replace(said, subject="; ".join(found.subject for found in group)) for said, group in groups]

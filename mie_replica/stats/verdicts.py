"""One verdict for one published number. See docs/verdicts.md."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from mie_replica.stats.intervals import Interval

# In units of the last printed digit: papers sometimes truncate, and sometimes round twice.
ROUNDING = 1.5


class Verdict(StrEnum):
    EXACT = "exact"
    CONSISTENT = "consistent"
    DIFFERS = "differs"
    NOT_COMPARABLE = "not comparable"
    NOT_RUN = "not run"


class Basis(StrEnum):
    MEASURED = "measured"
    ESTIMATED = "estimated"


@dataclass(frozen=True)
class OurValue:
    """Our side of a number. `obstacles` say why it is other work than the paper's, or why there is no value."""

    value: float | None = None
    interval: Interval | None = None
    repeatable: bool = False
    obstacles: tuple[str, ...] = ()

    @property
    def attempted(self) -> bool:
        return self.value is not None or bool(self.obstacles)


@dataclass(frozen=True)
class Judgement:
    """`interval` is set where the verdict rests on one, and includes the allowance for rounding."""

    verdict: Verdict
    interval: Interval | None = None


def _last_digit(printed: str) -> float:
    return 10.0 ** int(Decimal(printed).as_tuple().exponent)


def matches(printed: str, value: float) -> bool:
    return abs(value - float(printed)) <= ROUNDING * _last_digit(printed) * (1 + 1e-9)


def judge(printed: str, ours: OurValue) -> Judgement:
    if ours.value is None:
        return Judgement(Verdict.NOT_RUN)
    if ours.obstacles:
        return Judgement(Verdict.NOT_COMPARABLE)
    if ours.repeatable and matches(printed, ours.value):
        return Judgement(Verdict.EXACT)
    if ours.interval is None:
        return Judgement(Verdict.DIFFERS)
    # Only ordinary rounding here: with ROUNDING, a printed p of 0.01 would agree with any smaller one.
    low, high = ours.interval
    half = _last_digit(printed) / 2
    low, high = max(low - half, min(low, 0)), high + half
    return Judgement(Verdict.CONSISTENT if low <= float(printed) <= high else Verdict.DIFFERS, (low, high))

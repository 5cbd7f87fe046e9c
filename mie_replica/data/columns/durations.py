"""Durations and times of day, as seconds."""

import math
import re
from collections.abc import Sequence

import numpy as np

from mie_replica.data.table import Floats

TWO_PARTS, THREE_PARTS, WITH_FRACTIONS = "h:mm", "h:mm:ss", "h:mm:ss.s"
DURATION = re.compile(r"(?:(-?[0-9]+) days?,? \+?)?(-?)([0-9]+):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?")


def format_of(texts: Sequence[str]) -> str:
    if any(text.count(":") == 2 for text in texts):
        return WITH_FRACTIONS if any("." in text for text in texts) else THREE_PARTS
    return TWO_PARTS


def parse(texts: Sequence[str], form: str) -> Floats:
    """NaN where a text does not fit. Beside 1:02:03, 59:30 could be hours or minutes, so it does not."""
    return np.array([_seconds(text, form) for text in texts], dtype=float)


def _seconds(text: str, form: str) -> float:
    match = DURATION.fullmatch(text)
    if not match or (match[5] is None) != (form == TWO_PARTS):
        return math.nan
    days, sign, hours, minutes, seconds = match.groups("0")
    clock = int(hours) * 3600 + int(minutes) * 60 + float(seconds)
    return int(days) * 86_400 + (-clock if sign else clock)


def spell(seconds: float, form: str) -> str:
    step = {TWO_PARTS: 60_000_000, THREE_PARTS: 1_000_000, WITH_FRACTIONS: 1}[form]
    microseconds = round(abs(seconds) * 1e6 / step) * step
    minutes, rest = divmod(microseconds, 60_000_000)
    clock = f"{'-' if seconds < 0 and microseconds else ''}{minutes // 60}:{minutes % 60:02}"
    return clock if form == TWO_PARTS else f"{clock}:{rest / 1e6:09.6f}".rstrip("0").removesuffix(".")

"""Dates and timestamps, as seconds since 1970."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import product

import pandas as pd

from mie_replica.data.table import Floats
from mie_replica.errors import InputError

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
LOOKS_LIKE_A_DATE = re.compile(
    r"\d{4}-\d\d$|\d{1,4}([-/. ])\w{1,9}\1\d|\d\d?[A-Za-z]{3}\d\d|[A-Za-z]{3,9} \d{1,2}, \d{4}"
)
ZONE = re.compile(r"(?<=:\d\d)(?:\.\d+)?(Z| UTC|[+-]\d\d:?\d\d)$")
ISO = "%Y-%m-%d"
YEAR_FIRST = (ISO, "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%y-%m-%d")
NAMED_MONTH = ("%d %b ", "%d-%b-", "%d%b", "%d %B ", "%b %d, ", "%B %d, ")
YEAR_LAST = ("%d/%m/", "%m/%d/", "%d-%m-", "%m-%d-", "%d.%m.", *NAMED_MONTH)
DAYS = (*YEAR_FIRST, *(start + year for start in YEAR_LAST for year in ("%Y", "%y")))
TIMES = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p")


def formats_of(text: str) -> list[str]:
    """Every usual format that reads this text."""
    if not LOOKS_LIKE_A_DATE.match(text):
        return []
    zones = (zone[1], "%z") if (zone := ZONE.search(text)) else ("",)
    formats = []
    for date_format in map("".join, product(DAYS, " T:", TIMES, zones)) if ":" in text else DAYS:
        with suppress(ValueError):
            datetime.strptime(text, date_format)
            formats.append(date_format)
    return formats


def is_unmistakable(date_format: str) -> bool:
    """It leaves no doubt about day, month or century."""
    return "%Y" in date_format and date_format.startswith((*YEAR_FIRST, *NAMED_MONTH))


def is_day_first(date_format: str) -> bool:
    return date_format.find("%d") < date_format.find("%m")


def parse(texts: Sequence[str], date_format: str, last_year: int | None = None) -> Floats:
    """NaN where a text does not fit."""
    try:
        moments = pd.to_datetime(list(texts), format=date_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"{date_format!r} is not a date format. Give one such as --date-format %d/%m/%Y") from error
    if last_year and "%y" in date_format:
        centuries = (last_year - moments.year) // 100
        for shift in centuries.dropna().unique():
            moments = moments.where(centuries != shift, moments + pd.DateOffset(years=100 * int(shift)))
    seconds: Floats = (moments - pd.Timestamp(EPOCH).as_unit("s")).total_seconds().to_numpy()
    return seconds


def spell(seconds: float, date_format: str) -> str:
    nearest = seconds if "%M" in date_format else round(seconds / 86_400) * 86_400
    return (EPOCH + timedelta(seconds=nearest)).strftime(date_format)

"""Numbers as people write them: 1234.5, 1.234,5, $1,234.50, (12.50), 12 %, 3e-7."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

GROUPING = "' \u00a0\u202f’"
CURRENCY = "$€£¥₹"
MOST_DECIMALS = 12
INFINITY = re.compile(r"[+−-]?(inf|infinity|∞)", re.IGNORECASE)


@dataclass(frozen=True)
class Notation:
    """How one column spells its numbers. `precision` ends a Python format. `whole` numbers may be spelt 2.0."""

    decimal: str = "."
    grouping: str = ""
    precision: str = ".0f"
    prefix: str = ""
    suffix: str = ""
    whole: bool = False

    def spell(self, value: float) -> str:
        value = round(value) if self.whole else value
        digits = format(abs(value), "," + self.precision)
        sign = "-" if value < 0 and digits.strip("0.") else ""
        return sign + self.prefix + digits.translate({ord("."): self.decimal, ord(","): self.grouping}) + self.suffix


@cache
def _pattern(decimal: str) -> re.Pattern[str]:
    grouping = GROUPING + ".,".replace(decimal, "")
    return re.compile(
        rf"(?P<sign>[+−-]?)(?P<prefix>[{CURRENCY}]\s?)?(?P<late_sign>(?<=[{CURRENCY}])-)?(?=[{decimal}]?[0-9])"
        rf"(?P<whole>[0-9]*+|[1-9][0-9]{{0,2}}(?P<grouping>[{grouping}])[0-9]{{3}}(?:(?P=grouping)[0-9]{{3}})*)"
        rf"(?:[{decimal}](?P<fraction>[0-9]*+))?(?P<exponent>[eE][+-]?[0-9]+)?(?P<suffix>\s?[%{CURRENCY}])?"
    )


def _match(text: str, decimal: str) -> re.Match[str] | None:
    accountants_minus = text.endswith("-") or (text.startswith("(") and text.endswith(")"))
    return _pattern(decimal).fullmatch("-" + text[:-1].removeprefix("(") if accountants_minus else text)


def parse(text: str, decimal: str) -> float | None:
    if not (match := _match(text, decimal)):
        return math.inf if INFINITY.fullmatch(text) else None
    whole = match["whole"].replace(match["grouping"] or " ", "")
    value = float(f"{whole}.{match['fraction'] or ''}{match['exponent'] or ''}")
    return -value if match["sign"] in ("-", "−") or match["late_sign"] else value


def is_number(text: str, marks: str = ".,") -> bool:
    return any(_match(text, mark) for mark in marks) or bool(INFINITY.fullmatch(text))


def proven_mark(texts: Collection[str]) -> str | None:
    """The decimal mark of the first text that is a number with only one of the two."""
    for text in texts:
        if ("." in text or "," in text) and (with_point := is_number(text, ".")) != is_number(text, ","):
            return "." if with_point else ","
    return None


def units(texts: Collection[str]) -> dict[str, str]:
    """Each sign of a currency or percentage ("" for none), with a text that has it."""
    signs = {text.strip("0123456789eE+−-.,()" + GROUPING): text for text in texts}
    return {sign: text for sign, text in signs.items() if sign in CURRENCY + "%"}


def notation_of(texts: Collection[str], decimal: str) -> Notation:
    """As many decimals as the most precise text; in scientific notation, as many significant digits."""
    first = {"grouping": "", "prefix": "", "suffix": ""}
    decimals, digits, scientific, fractional = 0, 1, False, False
    for match in filter(None, (_match(text, decimal) for text in texts)):
        fraction = match["fraction"] or ""
        fractional = fractional or bool(fraction.strip("0"))
        decimals = max(decimals, len(fraction))
        digits = max(digits, len((match["whole"] + fraction).lstrip("0")))
        scientific = scientific or bool(match["exponent"])
        if match["grouping"] or match["prefix"] or match["suffix"]:
            first = {part: found or match[part] or "" for part, found in first.items()}
    precision = f".{min(digits, 17)}g" if scientific or decimals > MOST_DECIMALS else f".{decimals}f"
    return Notation(decimal, precision=precision, whole=not (fractional or scientific), **first)

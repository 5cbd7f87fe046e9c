"""How one column is read, and how a value is written back into it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal

from mie_replica.data.columns import dates
from mie_replica.data.columns.numbers import Notation, parse
from mie_replica.data.sheet import quoted
from mie_replica.data.table import Column

Kind = Literal["numeric", "nominal", "date", "ignored"]

WHOLE_WITH_A_POINT = re.compile(r"(-?[0-9]+)[.,]00?")
PLAIN_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]*)(\.[0-9]*)?([eE][+-]?[0-9]+)?")
GAP_MARKERS = frozenset({"NA", "NaN", "nan", "N/A", "n/a", "#N/A", "<NA>", "NaT", "NULL", "null", "?"})


@dataclass(frozen=True)
class Field:
    """`markers` are the texts that mean a gap, besides an empty cell. `reason` says why the column is of its kind."""

    name: str
    kind: Kind
    markers: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    notation: Notation = Notation()  # noqa: RUF009 (it is frozen)
    date_format: str = ""
    reason: str = ""

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Field":
        raw = cls(**data)
        return replace(raw, markers=tuple(raw.markers), levels=tuple(raw.levels), notation=Notation(**data["notation"]))

    @property
    def column(self) -> Column:
        return Column(self.name, self.levels if self.kind == "nominal" else None)

    @property
    def description(self) -> str:
        parts = [self.reason]
        if self.kind == "nominal":
            parts.append(f"{len(self.levels)} level{'s' * (len(self.levels) != 1)}: {quoted(list(self.levels))[1:-1]}")
        if self.kind == "numeric":
            parts.append("whole numbers" if self.notation.whole else "")
            parts.append("decimal comma" if self.notation.decimal == "," else "")
            parts.append(f"thousands parted by {self.notation.grouping!r}" if self.notation.grouping else "")
            parts.append(f"in {unit}" if (unit := (self.notation.prefix + self.notation.suffix).strip()) else "")
        if self.kind == "date":
            parts.append(f"{self.date_format}, modelled as a number")
        if self.markers:
            parts.append(f"gaps marked {quoted(list(self.markers))[1:-1]}")
        return "; ".join(filter(None, parts))

    def spell(self, value: float) -> str:
        """A cell of the Table as this column would have it."""
        if self.kind == "nominal":
            return self.levels[int(value)]
        return dates.spell(value, self.date_format) if self.kind == "date" else self.notation.spell(value)


def level_key(text: str) -> str:
    """Programs respell 1 as 1.0, True as TRUE and a space as a no-break one. Those are still one level."""
    if whole := WHOLE_WITH_A_POINT.fullmatch(text):
        return whole[1]
    return text.lower() if text.lower() in ("true", "false") else text.replace("\u00a0", " ")


def marked(texts: Collection[str], markers: Collection[str]) -> list[str]:
    """Those of the texts that are one of the markers. A marker such as -999 is also -999.000 and -9.99e2."""
    keys, values = set(map(level_key, markers)), set(map(_value, markers)) - {None}
    return [text for text in texts if level_key(text) in keys or (values and _value(text) in values)]


def _value(text: str) -> float | None:
    # Inf and -Inf are two markers, and 099 is a code.
    return parse(text, ".") if PLAIN_NUMBER.fullmatch(text) else None

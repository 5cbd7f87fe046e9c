"""How one column is read, and how a value is written back into it."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from mie_replica.data.columns import dates, durations
from mie_replica.data.columns.numbers import Notation
from mie_replica.data.sheet import quoted
from mie_replica.data.table import Column

type Kind = Literal["numeric", "nominal", "date", "duration", "ignored"]


@dataclass(frozen=True)
class Field:
    """`markers` are the texts that mean a gap, besides an empty cell. `reason` says why the column is of its kind.

    A duration, too, has a `date_format`. Two-digit years lie in the century that ends with `last_year`.
    """

    name: str
    kind: Kind
    markers: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    notation: Notation = Notation()  # noqa: RUF009 (it is frozen)
    date_format: str = ""
    reason: str = ""
    last_year: int | None = None
    letter_case: Literal["", "upper", "lower"] = ""

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Field:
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
            parts.append(f"thousands separated by {self.notation.grouping!r}" if self.notation.grouping else "")
            parts.append(f"in {unit}" if (unit := (self.notation.prefix + self.notation.suffix).strip()) else "")
        if self.kind in ("date", "duration"):
            parts.append(f"{self.date_format}, modelled as a number")
            parts.append(f"years up to {self.last_year}" if self.last_year else "")
        if self.markers:
            parts.append(f"missing values marked {quoted(list(self.markers))[1:-1]}")
        return "; ".join(filter(None, parts))

    def spell(self, value: float) -> str:
        """A cell of the Table as this column would have it."""
        if self.kind == "nominal":
            return self.levels[int(value)]
        if self.kind == "date":
            text = dates.spell(value, self.date_format)
            return {"": text, "upper": text.upper(), "lower": text.lower()}[self.letter_case]
        return durations.spell(value, self.date_format) if self.kind == "duration" else self.notation.spell(value)

"""How a whole table was read: enough to read new rows in the same way."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from mie_replica.data.columns import numbers, values
from mie_replica.data.columns.field import GAP_MARKERS, Field, level_key, marked
from mie_replica.data.options import DEFAULTS, ReadOptions
from mie_replica.data.sheet import Sheet
from mie_replica.data.table import Floats, Table


class Encoded(NamedTuple):
    """`unseen` counts, by column, the cells whose level is new. They are gaps in `table`."""

    table: Table
    unseen: dict[str, int]


@dataclass(frozen=True)
class Schema:
    """`fields` has every column, in the file's order. What `--missing` named is a gap in new rows too."""

    fields: tuple[Field, ...]
    target: str | None = None
    missing: tuple[str, ...] = ()

    @property
    def features(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if field.kind != "ignored" and field.name != self.target)

    @property
    def modelled(self) -> tuple[Field, ...]:
        """The Table's columns: the features, then the target."""
        return (*self.features, *(field for field in self.fields if field.name == self.target))

    def encode(self, sheet: Sheet, options: ReadOptions = DEFAULTS, with_target: bool = False) -> Encoded:
        """Columns match by name; any others are passed over."""
        fields = self.modelled if with_target else self.features
        matrix, unseen = np.empty((len(sheet), len(fields))), {}
        usual_mark = values.usual_mark(sheet)
        for j, field in enumerate(fields):
            position = sheet.position(field.name)
            cells = sheet.columns[position]
            implied = GAP_MARKERS.difference(field.levels)
            gaps = {"", *marked(cells.texts, [*implied, *field.markers, *self.missing, *options.missing])}
            texts = [text for text in cells.texts if text not in gaps]
            by_text = np.full(len(cells.texts), np.nan)
            if texts:
                read = _read(field, sheet, position, texts, options, usual_mark)
                by_text[[text not in gaps for text in cells.texts]] = read
                if new := [texts[k] for k in np.flatnonzero(np.isnan(read))]:
                    unseen[field.name] = cells.count(new)
            matrix[:, j] = by_text[cells.codes]
        return Encoded(Table(matrix, tuple(field.column for field in fields)), unseen)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, for `json.dumps`."""
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Schema":
        """Raises KeyError or TypeError on anything of another shape."""
        return cls(tuple(Field.from_dict(field) for field in data["fields"]), data["target"], tuple(data["missing"]))


def _read(
    field: Field, sheet: Sheet, position: int, texts: Sequence[str], options: ReadOptions, usual_mark: str | None
) -> Floats:
    """New rows may be saved in another notation than the first ones, which then only settles what is in doubt."""
    cells = sheet.columns[position]
    if field.kind == "nominal":
        codes = {level_key(level): code for code, level in enumerate(field.levels)}
        return np.array([codes.get(level_key(text), np.nan) for text in texts], dtype=float)
    if field.kind == "date":
        form = values.date_format(cells, texts, options.date_format, usual=[field.date_format])
        return values.read_dates(cells, texts, form or field.date_format)
    if numbers.is_number(texts[0]) and texts[0].endswith("%") != field.notation.suffix.endswith("%"):
        raise cells.error(texts[0], "but the first table differs in its use of %. Write both in one unit")
    mark = values.decimal_mark(sheet, position, texts, options.decimal, usual_mark or field.notation.decimal)
    return values.read_numbers(cells, texts, mark)

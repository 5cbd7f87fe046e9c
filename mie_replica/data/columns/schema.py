"""How a whole table was read: enough to read new rows in the same way."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from mie_replica.data.columns import values
from mie_replica.data.columns.field import Field
from mie_replica.data.columns.gaps import USUAL_MARKS, marked, named_marks
from mie_replica.data.columns.labels import with_labels
from mie_replica.data.options import DEFAULTS, ReadOptions
from mie_replica.data.sheet import Sheet
from mie_replica.data.table import Table
from mie_replica.errors import InputError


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
        positions, missing = self._positions(sheet, fields), (*self.missing, *options.missing)
        labelled = [
            position
            for field, position in zip(fields, positions, strict=True)
            if position in sheet.labels and set(field.levels).intersection(sheet.labels[position].values())
        ]
        sheet = with_labels(sheet, labelled, missing)
        matrix, unseen = np.empty((len(sheet), len(fields))), {}
        for j, (field, position) in enumerate(zip(fields, positions, strict=True)):
            cells = sheet.columns[position]
            implied = USUAL_MARKS.difference(field.levels)
            gaps = {"", *marked(cells.texts, [*implied, *field.markers, *named_marks(missing, field.name)])}
            texts = [text for text in cells.texts if text not in gaps]
            by_text = np.full(len(cells.texts), np.nan)
            if texts:
                read = values.read(field, sheet, position, texts, options)
                by_text[[text not in gaps for text in cells.texts]] = read
                if new := [texts[k] for k in np.flatnonzero(np.isnan(read))]:
                    unseen[field.name] = cells.count(new)
            matrix[:, j] = by_text[cells.codes]
        return Encoded(Table(matrix, tuple(field.column for field in fields)), unseen)

    def _positions(self, sheet: Sheet, fields: tuple[Field, ...]) -> list[int]:
        if sheet.dialect.has_header:
            return [sheet.position(field.name) for field in fields]
        names = [field.name for field in self.fields]
        needed = len(names) - (names[-1] == self.target and fields == self.features)
        if not needed <= len(sheet.names) <= len(names):
            counts = f"The file has {len(sheet.names)} columns, but the training file had {len(names)}"
            raise InputError(f"{counts}. With --no-header, give the same columns in the same order")
        return [names.index(field.name) for field in fields]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, for `json.dumps`."""
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Schema:
        """Raises KeyError or TypeError on anything of another shape."""
        return cls(tuple(Field.from_dict(field) for field in data["fields"]), data["target"], tuple(data["missing"]))

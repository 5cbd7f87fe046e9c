"""The one reader of users' tables: a file or DataFrame becomes a Sheet of text, and that a Schema and a Table."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from narwhals.typing import IntoFrame

from mie_replica.data.columns.gaps import marked, named_marks
from mie_replica.data.columns.inference import infer_schema
from mie_replica.data.columns.labels import mostly_labelled, with_labels
from mie_replica.data.columns.schema import Schema
from mie_replica.data.columns.sentinels import check_sentinels
from mie_replica.data.formats.arff import is_arff, read_arff
from mie_replica.data.formats.footer import without_footer
from mie_replica.data.formats.frames import as_pandas, frame_sheet
from mie_replica.data.options import DEFAULTS, ReadOptions, check_bytes
from mie_replica.data.sheet import Sheet, quoted
from mie_replica.data.table import Table
from mie_replica.errors import InputError

__all__ = ["ReadOptions", "Reading", "Schema", "Sheet", "read_sheet", "read_table"]

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
STATISTICAL = (".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt")


@dataclass(frozen=True)
class Reading:
    """`table` has the sheet's rows, and `schema.modelled` as its columns. Its target, too, may have gaps."""

    sheet: Sheet
    schema: Schema
    table: Table

    def summary(self) -> list[tuple[str, str, int, str]]:
        """How each column was read: its name, kind, number of gaps and description."""
        kinds = ["target" if field.name == self.schema.target else field.kind for field in self.schema.fields]
        return [
            (field.name, kind, cells.count(["", *field.markers]), field.description)
            for field, kind, cells in zip(self.schema.fields, kinds, self.sheet.columns, strict=True)
        ]

    def notes(self) -> list[str]:
        """What else the user should know: rows that were skipped, and names that clash."""
        clashes = [(name, count) for name, count in Counter(self.sheet.header).items() if count > 1 and name.strip()]
        told_apart = [f"{count} columns are named {quoted(name)}; later ones get a number" for name, count in clashes]
        unused = [
            entry
            for entry in self.schema.missing
            if not entry.endswith("=")
            and not any(marked(field.markers, named_marks([entry], field.name)) for field in self.schema.fields)
        ]
        empty = len(self.sheet.empty_lines)
        return [
            *self.sheet.notes,
            *([f"Rows with no value at all were skipped: {empty}"] if empty else []),
            *told_apart,
            *([f"No cell holds what --missing names: {quoted(unused)[1:-1]}"] if unused else []),
        ]

    def completed(self, imputed: Table) -> Sheet:
        """The sheet with its features' gaps filled from `imputed`, whose first columns are those features.

        A value that the column already holds gets its spelling there. NaN leaves the gap. Nothing else changes.
        """
        cells = self.sheet.cells.copy()
        for j, field in enumerate(self.schema.features):
            position, values = self.sheet.position(field.name), self.table.values[:, j]
            gaps = np.isnan(values)
            rows = np.flatnonzero(gaps & np.isfinite(imputed.values[:, j]))
            known = dict(zip(values[~gaps].tolist(), cells[~gaps, position], strict=True)) if rows.size else {}
            cells[rows, position] = [known.get(fill) or field.spell(fill) for fill in imputed.values[rows, j].tolist()]
        return replace(self.sheet, cells=cells)


def read_table(source: Path | IntoFrame, options: ReadOptions = DEFAULTS, target: str | int | None = None) -> Reading:
    """`target` is a column's name in any letter case, or its position: -1 is the last."""
    sheet = read_sheet(source, options)
    sheet = with_labels(sheet, mostly_labelled(sheet, options.missing), options.missing)
    schema = infer_schema(sheet, options, target)
    if not schema.features:
        ignored = [f"{field.name}: {field.reason}" for field in schema.fields if field.kind == "ignored"]
        advice = (
            f"Ignored: {quoted(ignored)}; to use one as categories, name it in --nominal"
            if ignored
            else "Check its separator, or name it with --separator"
        )
        raise InputError(f"The dataset has no column to learn from. {advice}")
    table = schema.encode(sheet, options, with_target=True).table
    for field, values in zip(schema.modelled, table.values.T, strict=True):
        if field.kind == "numeric":
            check_sentinels(sheet.columns[sheet.position(field.name)], values, options.missing)
    return Reading(sheet, schema, table)


def read_sheet(source: Path | IntoFrame, options: ReadOptions = DEFAULTS, levels: Collection[str] = ()) -> Sheet:
    """The cells as text, as `Schema.encode` takes new rows. A last row that starts with one of `levels` is a case."""
    try:
        sheet = _file_sheet(source, options, levels) if isinstance(source, Path) else frame_sheet(as_pandas(source))
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or 'it is damaged'}. Name a dataset's file") from error
    if not options.skip_rows:
        return sheet
    kept = ~np.isin(sheet.lines, options.skip_rows)
    notes = (*sheet.notes, f"Rows skipped as asked: {quoted(list(options.skip_rows))[1:-1]}")
    return replace(sheet, cells=sheet.cells[kept], lines=np.array(sheet.lines)[kept].tolist(), notes=notes)


def _file_sheet(path: Path, options: ReadOptions, levels: Collection[str]) -> Sheet:
    """A format's library is imported only for a file of that format."""
    check_bytes(path.stat().st_size)
    suffix = path.suffix.lower()
    if suffix in (".parquet", ".pq") or any(path.glob("*.parquet")) or any(path.glob("*=*/")):
        from mie_replica.data.formats.parquet import read_parquet

        return read_parquet(path)
    if suffix in STATISTICAL:
        from mie_replica.data.formats.statistical import read_statistical

        return read_statistical(path)
    if suffix in WORKBOOKS:
        from mie_replica.data.formats.workbook import read_workbook

        return without_footer(read_workbook(path, options), levels)
    if is_arff(text := _text(path, options.encoding)):
        return read_arff(text)
    from mie_replica.data.formats.delimited import read_delimited

    return without_footer(read_delimited(text, options), levels)


def _text(path: Path, encoding: str) -> str:
    advice = "Name its encoding, such as --encoding cp1252 or --encoding utf-16"
    try:
        text = path.read_bytes().decode(encoding)
    except UnicodeError as error:
        raise InputError(f"{path} is not {encoding} text. {advice}") from error
    except LookupError as error:
        raise InputError(f"There is no encoding {quoted(encoding)}. Try utf-8, cp1252 or utf-16") from error
    if "\0" in text:
        raise InputError(f"{path} holds NUL characters, so it is not plain {encoding} text. {advice}")
    return text

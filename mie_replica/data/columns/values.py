"""The numbers that a column's texts stand for. Whatever could be read in two ways is refused."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from mie_replica.data.columns import dates, durations, numbers
from mie_replica.data.columns.field import Field
from mie_replica.data.columns.levels import BOOLEANS, level_key, likeness
from mie_replica.data.options import ReadOptions
from mie_replica.data.sheet import Cells, Sheet, quoted
from mie_replica.data.table import Floats
from mie_replica.errors import InputError

DETECTION_LIMIT = re.compile(r"[<>≤≥]=? ?(-?[0-9.,]+|LO[DQ])|BDL|LO[DQ]|[LU]LOQ|BLQ", re.IGNORECASE)


def read(field: Field, sheet: Sheet, position: int, texts: Sequence[str], options: ReadOptions) -> Floats:
    """Each text is read by the field and the options alone, whatever the other rows hold. A new level is NaN."""
    cells = sheet.columns[position]
    if field.kind == "nominal":
        return _levels(field, cells, texts)
    if field.kind == "numeric":
        return _numbers(field, sheet, position, texts, options.decimal)
    if field.kind == "date":
        return _dates(field, sheet, position, texts, options)
    return checked(cells, texts, durations.parse(texts, field.date_format), f"times of the form {field.date_format}")


def checked(cells: Cells, texts: Sequence[str], values: Floats, kind: str, remedy: str = "Correct it") -> Floats:
    for k in np.flatnonzero(np.isnan(values)).tolist():
        raise _misfit(cells, texts[k], kind, remedy)
    return values


def check_mark(sheet: Sheet, position: int, texts: Sequence[str], known: str = "") -> None:
    """1,234 may have decimals or thousands, and so may 1.234 between semicolons, unless that sign's use is known."""
    for sign in set(",." if sheet.dialect.separator == ";" else ",").difference(known):
        for text in (text for text in texts if sign in text and not numbers.proven_mark([text])):
            if numbers.is_number(text):
                problem = "which may have decimals or thousands. Name the decimal mark: --decimal . or --decimal ,"
                raise sheet.columns[position].error(text, problem)


def _misfit(cells: Cells, text: str, kind: str, remedy: str) -> InputError:
    """--missing is advised only for a text with no digit, as it would throw a measurement away."""
    if DETECTION_LIMIT.fullmatch(text):
        problem = "which is beyond a detection limit, and so not missing. Replace it by a number, such as that limit"
        return cells.error(text, problem)
    remedies = [remedy]
    if not any(map(str.isdigit, text)):
        remedies.append(f"if it marks a missing value, pass --missing {quoted(f'{cells.name}={text}')}")
    if cells.count([text]) == 1:
        remedies.append(f"if the row is not data, pass --skip-rows {cells.line(text)}")
    remedies.append(f"if the column holds categories, pass --nominal {quoted(cells.name)} (except in `mie predict`)")
    return cells.error(text, f"among {kind}. {'; '.join(remedies)}")


def _levels(field: Field, cells: Cells, texts: Sequence[str]) -> Floats:
    codes = {level_key(level): code for code, level in enumerate(field.levels)}
    alike = {likeness(level): level for level in field.levels}
    for text in texts:
        if level_key(text) not in codes and (level := alike.get(likeness(text))):
            choice = f"Use that spelling, or pass --missing {quoted(f'{cells.name}={text}')} if it is a new level"
            raise cells.error(text, f"but the model knows {quoted(level)}. {choice}")
    return np.array([codes.get(level_key(text), np.nan) for text in texts], dtype=float)


def _numbers(field: Field, sheet: Sheet, position: int, texts: Sequence[str], given: str | None) -> Floats:
    cells, notation = sheet.columns[position], field.notation
    mark = "." if position in sheet.stored else given or notation.decimal
    values = np.array([numbers.parse(text, mark) for text in texts], dtype=float)
    for k in np.flatnonzero(~np.isfinite(values)).tolist():
        text = texts[k]
        if text.lower() in BOOLEANS:
            values[k] = float(level_key(text))
        elif np.isinf(values[k]):
            raise cells.error(text, "which is infinite. Replace it, or pass it to --missing if it is a missing value")
        elif numbers.is_number(text):
            remedy = "Correct it, or pass --decimal if the whole file has the other mark"
            raise cells.error(text, f"among numbers with the decimal mark {mark!r}. {remedy}")
        else:
            raise _misfit(cells, text, "numbers", "Correct it")
    if not (given or position in sheet.stored):
        has_decimals = notation.precision != ".0f"
        check_mark(sheet, position, texts, known=notation.grouping + notation.decimal * has_decimals)
    # A bare number may stand among amounts of money, but 0.5 among percentages could be either.
    unit = (notation.prefix + notation.suffix).strip()
    for sign, text in numbers.units(texts).items():
        if sign != unit and (sign or unit == "%"):
            stated = f"is in {unit}" if unit else "has no unit"
            raise cells.error(text, f"but the column {stated}. Write all of its numbers in one unit")
    return values


def _dates(field: Field, sheet: Sheet, position: int, texts: Sequence[str], options: ReadOptions) -> Floats:
    cells, last_year = sheet.columns[position], options.last_year or field.last_year
    given = options.date_format
    form = given if given and np.isfinite(dates.parse(texts, given)).any() else field.date_format
    form = dates.ISO if position in sheet.stored else sheet.date_formats.get(position, form)
    values = dates.parse(texts, form, last_year).copy()
    if "%y" in form and not last_year:
        this_year = datetime.now(UTC).year
        for k in np.flatnonzero(values >= datetime(this_year + 1, 1, 1, tzinfo=UTC).timestamp()).tolist():
            choice = f"Name the latest year that a date can have, such as --last-year {this_year}"
            raise cells.error(texts[k], f"which may be in the last century or in the future. {choice}")
    # A date that has only one reading may be spelled in any way, unless the column's own has the day before the month.
    while (unread := np.flatnonzero(np.isnan(values))).size and not re.match("%Y.%d", form):
        others = list(filter(dates.is_unmistakable, dates.formats_of(texts[int(unread[0])])))
        if others:
            values[unread] = dates.parse([texts[k] for k in unread.tolist()], others[-1])
        if np.isnan(values[unread[0]]):
            break
    remedy = "Correct it, or pass --date-format if the whole file has another form"
    return checked(cells, texts, values, f"dates of the form {form}", remedy)

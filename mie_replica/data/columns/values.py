"""The numbers that a column's texts stand for. Whatever could be read in two ways is refused."""

from collections.abc import Sequence

import numpy as np

from mie_replica.data.columns import dates, numbers
from mie_replica.data.sheet import Cells, Sheet, quoted
from mie_replica.data.table import Floats

NOT_A_VALUE = "Correct it; if it marks a gap, pass it to --missing; or, unless predicting, use --nominal or --ignore"


def usual_mark(sheet: Sheet) -> str | None:
    """The decimal mark that the sheet's columns agree on."""
    marks = {numbers.proven_mark(column.texts) for j, column in enumerate(sheet.columns) if j not in sheet.declared}
    marks.discard(None)
    return marks.pop() if len(marks) == 1 else None


def decimal_mark(sheet: Sheet, position: int, texts: Sequence[str], given: str | None, usual: str | None) -> str:
    """In turn: the format's, the user's, the one that the column proves, the one that is usual around it."""
    if sheet.declared.get(position) == "numeric":
        return "."
    if mark := given or numbers.proven_mark(texts) or usual:
        return mark
    doubtful = ",." if sheet.dialect.separator == ";" else ","
    for text in texts:
        if any(mark in text for mark in doubtful) and numbers.is_number(text):
            problem = "which may have decimals or thousands. Pass --decimal . or --decimal , to name the decimal mark"
            raise sheet.columns[position].error(text, problem)
    return "."


def read_numbers(cells: Cells, texts: Sequence[str], decimal: str) -> Floats:
    values = np.array([numbers.parse(text, decimal) for text in texts], dtype=float)
    for k in np.flatnonzero(~np.isfinite(values)).tolist():
        if np.isinf(values[k]):
            raise cells.error(texts[k], "which is infinite. Replace it, or pass it to --missing to make it a gap")
        mark = f" with the decimal mark {decimal!r}" if numbers.is_number(texts[k]) else ""
        raise cells.error(texts[k], f"among numbers{mark}. {NOT_A_VALUE}")
    return values


def check_one_unit(cells: Cells, texts: Sequence[str]) -> None:
    """A bare number may stand among amounts of money, but 0.5 among percentages could be either."""
    units = numbers.units(texts)
    if len(units.keys() - {""}) > 1 or {"", "%"} <= units.keys():
        first, second = list(units.values())[-2:]
        raise cells.error(second, f"but also {quoted(first)}. Write all of its numbers in one unit")


def date_format(cells: Cells, texts: Sequence[str], given: str | None, usual: Sequence[str] = ()) -> str | None:
    """The format that reads the most texts, if that is at least half of them. `usual` ones settle a tie."""
    if given and np.isfinite(dates.parse(texts, given)).mean() >= 0.5:
        return given
    samples = dict.fromkeys([texts[0], texts[len(texts) // 2], texts[-1]])
    readings = {form: dates.parse(texts, form) for text in samples for form in dates.formats_of(text)}
    shares = {form: np.isfinite(values).mean() for form, values in readings.items()}
    best = [form for form, share in shares.items() if share == max(0.5, *shares.values())]
    best = [form for form in best if form in usual] or best
    for other in best[1:]:
        differing = np.flatnonzero(np.abs(readings[other] - readings[best[0]]) > 0)
        if differing.size and "%z" not in other:
            problem = f"which may be day or month first. Pass --date-format '{best[0]}' or --date-format '{other}'"
            raise cells.error(texts[differing[0]], problem)
    return best[0] if best else None


def read_dates(cells: Cells, texts: Sequence[str], form: str) -> Floats:
    values = dates.parse(texts, form)
    for k in np.flatnonzero(np.isnan(values)).tolist():
        raise cells.error(texts[k], f"among dates of the form {form}. {NOT_A_VALUE}")
    return values

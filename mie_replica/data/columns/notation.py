"""How the first table spells its numbers and dates. New rows are then read in the same way."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from mie_replica.data.columns import dates, numbers, values
from mie_replica.data.sheet import Sheet, quoted

CHOICES = re.compile(r"[1-9](,[1-9])?")


def decimal_marks(sheet: Sheet, columns: Mapping[int, Sequence[str]], given: str | None) -> dict[int, str]:
    """The mark of each column of numbers. A file has one, but for the numbers that it stores as such."""
    written = {j: texts for j, texts in columns.items() if j not in sheet.stored}
    return dict.fromkeys(columns, ".") | dict.fromkeys(written, given or _proven_mark(sheet, written))


def _proven_mark(sheet: Sheet, columns: Mapping[int, Sequence[str]]) -> str:
    marks = {j: numbers.proven_mark(texts) for j, texts in columns.items()}
    with_points = [sheet.names[j] for j, mark in marks.items() if mark == "."]
    with_commas = [j for j, mark in marks.items() if mark == ","]
    for j in with_commas:
        cells, example = sheet.columns[j], max(columns[j], key=lambda text: numbers.proven_mark([text]) == ",")
        as_codes = f"If each cell lists several choices, pass --nominal {quoted(cells.name)}"
        if with_points:
            other = quoted(with_points[0])
            advice = f"{as_codes}; if {other} holds codes, pass that to --nominal; or use one decimal mark throughout"
            raise cells.error(example, f"but column {other} has decimal points. {advice}")
        if _may_list_choices(columns[j], sheet.dialect.separator):
            raise cells.error(example, f"which may be two numbers or one. {as_codes}; if not, pass --decimal ,")
    if not (with_points or with_commas):
        for j, texts in columns.items():
            values.check_mark(sheet, j, texts)
    return "," if with_commas else "."


def _may_list_choices(texts: Sequence[str], separator: str) -> bool:
    """Single digits and rising pairs, such as 1,3. Where decimal commas are usual, 1 and 1,5 and 2,5 are halves."""
    if not all(CHOICES.fullmatch(text) for text in texts):
        return False
    pairs = [text.split(",") for text in texts if "," in text]
    rising = all(first < second for first, second in pairs)
    return rising and (separator == "," or (len(pairs) < len(texts) and len({second for _, second in pairs}) > 1))


def date_format(sheet: Sheet, position: int, texts: Sequence[str], given: str | None) -> str | None:
    """The format that reads the most texts, if that is at least half of them. It must then read them all."""
    cells = sheet.columns[position]
    if position in sheet.date_formats:
        return sheet.date_formats[position]
    samples = dict.fromkeys([texts[0], texts[len(texts) // 2], texts[-1]])
    forms = [form for text in samples for form in dates.formats_of(text)]
    readings = {form: dates.parse(texts, form) for form in dict.fromkeys([given, *forms] if given else forms)}
    shares = {form: np.isfinite(seconds).mean() for form, seconds in readings.items()}
    best = [form for form, share in shares.items() if share == max(0.5, *shares.values())]
    if given and shares[given] >= 0.5 and position not in sheet.stored:
        best = [given]
    elif given:
        best = [form for form in best if dates.is_day_first(form) == dates.is_day_first(given)] or best
    if not best:
        return None
    for other in best[1:]:
        differing = np.flatnonzero(np.abs(readings[other] - readings[best[0]]) > 0)
        if differing.size and "%z" not in other:
            choice = f"Pass --date-format '{best[0]}' or --date-format '{other}'"
            raise cells.error(texts[int(differing[0])], f"which may have the year, day or month first. {choice}")
    values.checked(cells, texts, readings[best[0]], f"dates of the form {best[0]}")
    return best[0]

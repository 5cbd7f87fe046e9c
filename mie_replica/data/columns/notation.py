"""How the first table spells its numbers and dates. New rows are then read in the same way."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from mie_replica.data.columns import dates, numbers, values
from mie_replica.data.sheet import Sheet, quoted

TWO_CHOICES = re.compile(r"([1-9]),([1-9])")


def decimal_marks(sheet: Sheet, columns: Mapping[int, Sequence[str]], given: str | None) -> dict[int, str]:
    """The mark of each column of numbers. A file has one, but for the numbers that it stores as such."""
    written = {j: texts for j, texts in columns.items() if j not in sheet.stored}
    return dict.fromkeys(columns, ".") | dict.fromkeys(written, given or _proven_mark(sheet, written))


def _proven_mark(sheet: Sheet, columns: Mapping[int, Sequence[str]]) -> str:
    proofs = {numbers.proven_mark(texts): j for j, texts in columns.items()}
    if "," not in proofs:
        for j, texts in columns.items() if "." not in proofs else ():
            values.check_mark(sheet, j, texts)
        return "."
    commas = sheet.columns[proofs[","]]
    examples = [text for text in columns[proofs[","]] if "," in text] or columns[proofs[","]]
    as_codes = f"If it lists choices, pass --nominal {quoted(commas.name)}"
    if "." in proofs:
        points = quoted(sheet.names[proofs["."]])
        advice = f"{as_codes}; if {points} holds codes, name that instead; or write all numbers with one mark"
        raise commas.error(examples[0], f"but column {points} has decimal points. {advice}")
    if sheet.dialect.separator == "," and all(map(_lists_choices, examples)):
        raise commas.error(examples[0], f"which may be two numbers or one. {as_codes}; if not, --decimal ,")
    return ","


def _lists_choices(text: str) -> bool:
    match = TWO_CHOICES.fullmatch(text)
    return bool(match and match[1] < match[2])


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
            raise cells.error(texts[differing[0]], f"which may have the year, day or month first. {choice}")
    values.checked(cells, texts, readings[best[0]], f"dates of the form {best[0]}")
    return best[0]

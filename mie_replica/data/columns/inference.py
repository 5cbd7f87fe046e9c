"""Decide what each column of a sheet is. docs/input.md states these rules."""

from collections.abc import Sequence
from dataclasses import replace

from mie_replica.data.columns import durations, notation, numbers
from mie_replica.data.columns.field import Field
from mie_replica.data.columns.gaps import USUAL_MARKS, marked, marks_in_text, named_marks, observed
from mie_replica.data.columns.identifiers import FEW, identifying
from mie_replica.data.columns.levels import BOOLEANS, level_key, likeness
from mie_replica.data.columns.schema import Schema
from mie_replica.data.options import MAX_LEVELS, ReadOptions
from mie_replica.data.sheet import Cells, Sheet, quoted, tidy
from mie_replica.errors import InputError


def infer_schema(sheet: Sheet, options: ReadOptions, target: str | int | None) -> Schema:
    target_position = _target_position(sheet, target)
    nominal, ignored = nominal_positions(sheet, options), dict.fromkeys(_positions(sheet, options.ignore), "as asked")
    if target_position in ignored:
        raise InputError(f"Column {quoted(sheet.names[target_position])} is the target. Take it out of --ignore")
    named = [named_marks(options.missing, name) for name in sheet.names]
    words = [observed(cells, [*USUAL_MARKS, *marks]) for cells, marks in zip(sheet.columns, named, strict=True)]
    numeric = {j for j, texts in enumerate(words) if texts and all(map(numbers.is_number, texts))}
    chosen = nominal if target_position is None else nominal | {target_position}
    # A file may declare an identifier nominal. Only the user can make it a feature.
    for j in set(range(len(words))) - {target_position, *ignored, *_positions(sheet, options.nominal)}:
        if len(words) > 2 and (reason := identifying(sheet.columns[j], words[j])):
            ignored[j] = reason
    open_to_inference = [j for j, texts in enumerate(words) if texts and j not in {*chosen, *ignored}]
    found = _measurements(sheet, {j: words[j] for j in open_to_inference}, numeric, options)
    found |= {j: Field(sheet.names[j], "ignored", reason=reason) for j, reason in ignored.items()}
    among_numbers = {text for j in numeric for text in marked(sheet.columns[j].texts, USUAL_MARKS)}
    has_empty = any("" in cells.texts and len(cells.texts) > 1 for cells in sheet.columns)
    fields = []
    for j, cells in enumerate(sheet.columns):
        if j in found or (j in numeric and not (sheet.typed_gaps and j in chosen)):
            implied = list(USUAL_MARKS)
        else:
            implied = [] if sheet.typed_gaps else marks_in_text(cells, named[j], among_numbers, has_empty)
        markers = tuple(marked([text for text in cells.texts if text], [*implied, *named[j]]))
        field = found.get(j) or _category(cells, observed(cells, markers), j in chosen)
        if j not in nominal:
            _check_lookalikes(cells, field.levels)
        if j == target_position and field.kind == "ignored":
            raise InputError(f"The target {quoted(cells.name)} is empty. Name a column that holds the classes")
        fields.append(replace(field, markers=markers))
    target_name = None if target_position is None else sheet.names[target_position]
    return Schema(tuple(fields), target_name, tuple(filter(None, options.missing)))


def nominal_positions(sheet: Sheet, options: ReadOptions) -> set[int]:
    """The columns that the user or the file declares nominal."""
    return _positions(sheet, options.nominal) | {j for j, kind in sheet.declared.items() if kind == "nominal"}


def _positions(sheet: Sheet, lists: Sequence[str]) -> set[int]:
    """Each is `a,b`, or the name of one column, which may hold a comma itself."""
    names = {name.casefold() for name in sheet.names}
    split = ([typed] if tidy(typed).casefold() in names else typed.split(",") for typed in lists)
    return {sheet.position(name) for parts in split for name in parts}


def _target_position(sheet: Sheet, target: str | int | None) -> int | None:
    if not isinstance(target, str):
        return None if target is None else range(len(sheet.names))[target]
    position = sheet.position(target)
    if sheet.header.count(sheet.header[position]) > 1:
        raise InputError(f"More than one column is named {quoted(target)}. Give the target a name of its own")
    return position


def _measurements(
    sheet: Sheet, columns: dict[int, list[str]], numeric: set[int], options: ReadOptions
) -> dict[int, Field]:
    """The fields of numbers, dates and durations. Text is left out, and so are numbers that are only codes."""
    fields, measured = {}, {}
    for j, texts in columns.items():
        cells, declared = sheet.columns[j], sheet.declared.get(j)
        if declared == "text":
            continue
        if form := notation.date_format(sheet, j, texts, options.date_format):
            fields[j] = _date(cells.name, texts, form, options.last_year)
        elif j not in numeric and _are_durations(texts):
            fields[j] = Field(cells.name, "duration", date_format=durations.format_of(texts))
        elif declared == "numeric" or ((j in numeric or _numbers_with_slips(cells, texts)) and not _are_codes(texts)):
            measured[j] = texts
    for j, mark in notation.decimal_marks(sheet, measured, options.decimal).items():
        fields[j] = Field(sheet.names[j], "numeric", notation=numbers.notation_of(measured[j], mark))
    return fields


def _date(name: str, texts: Sequence[str], form: str, last_year: int | None) -> Field:
    field = Field(name, "date", date_format=form, last_year=last_year if "%y" in form else None)
    if "%b" in form.lower() and not texts[0].istitle():
        return replace(field, letter_case="upper" if texts[0].isupper() else "lower" if texts[0].islower() else "")
    return field


def _are_durations(texts: Sequence[str]) -> bool:
    """A few texts such as 1:20 and 1:40 are more likely ratios."""
    found = list(filter(durations.DURATION.fullmatch, texts))
    return len(found) > len(texts) / 2 and (len(found) > FEW or durations.format_of(found) != durations.TWO_PARTS)


def _numbers_with_slips(cells: Cells, texts: Sequence[str]) -> bool:
    """A typing error or a row of units must not turn a measurement into levels. Reading it will name the cell."""
    found = [text for text in texts if numbers.is_number(text)]
    slips = len(texts) - len(found)
    if slips >= len(found):
        return False
    has_fractions = any("." in text or "," in text for text in found)
    occur_once = cells.count(texts) - cells.count(found) == slips and cells.count(found) > FEW
    only_signs = not any(map(str.isalnum, "".join(set(texts).difference(found))))
    return has_fractions or occur_once or only_signs or (len(found) > FEW and slips <= max(5, len(texts) / 10))


def _are_codes(texts: Sequence[str]) -> bool:
    """0 and 1, or digits padded to one length, as postcodes are."""
    if len(texts) <= FEW and set(map(level_key, texts)) == {"0", "1"}:
        return True
    padded = all(text.isdigit() and len(text) == len(texts[0]) > 2 for text in texts)
    return padded and any(text.startswith("0") for text in texts)


def _category(cells: Cells, texts: Sequence[str], chosen: bool) -> Field:
    if not texts:
        return Field(cells.name, "ignored", reason="empty")
    share_distinct = len(texts) / cells.count(texts)
    if not chosen and ((len(texts) > FEW and share_distinct > 0.9) or (len(texts) > 100 and share_distinct > 0.5)):
        return Field(cells.name, "ignored", reason="an identifier or free text: most values occur once")
    levels = list({level_key(text): text for text in reversed(texts)}.values())
    if len(levels) > MAX_LEVELS:
        raise InputError(
            f"Column {quoted(cells.name)} has {len(levels):,} levels, and the limit is {MAX_LEVELS:,}. "
            "Group its values, or name it in --ignore"
        )
    levels.sort(key=_natural_order)
    return Field(cells.name, "nominal", levels=tuple(levels))


def _check_lookalikes(cells: Cells, levels: Sequence[str]) -> None:
    seen: dict[str, str] = {}
    for level in levels:
        if (other := seen.setdefault(likeness(level), level)) != level:
            rare, common = sorted((level, other), key=lambda text: cells.count([text]))
            choice = f"Spell them alike, or pass --nominal {quoted(cells.name)} to keep them apart"
            raise cells.error(rare, f"but also {quoted(common)}. {choice}")


def _natural_order(level: str) -> tuple[float, str]:
    """Sorted, so that the order of the rows has no say; and 2 comes before 10."""
    return numbers.parse(level, ".") or 0.0, level.lower() if level.lower() in BOOLEANS else level_key(level)

"""Decide what each column of a sheet is. docs/input.md states these rules."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace

from mie_replica.data.columns import numbers, values
from mie_replica.data.columns.field import GAP_MARKERS, Field, level_key, marked
from mie_replica.data.columns.schema import Schema
from mie_replica.data.options import MAX_LEVELS, ReadOptions
from mie_replica.data.sheet import Cells, Sheet, quoted, tidy
from mie_replica.errors import InputError

# With no more distinct values than this, a column is taken for neither an identifier nor a measurement.
FEW = 10
IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])id)$|[a-z]I[dD]$|^column 1$|^Unnamed: 0$")


def infer_schema(sheet: Sheet, options: ReadOptions, target: str | int | None) -> Schema:
    target_position = _target_position(sheet, target)
    nominal, ignored = _positions(sheet, options.nominal), _positions(sheet, options.ignore)
    if target_position in ignored:
        raise InputError(f"Column {quoted(sheet.names[target_position])} is the target. Take it out of --ignore")
    words = [_observed(cells, [*GAP_MARKERS, *options.missing]) for cells in sheet.columns]
    all_numbers = [all(map(numbers.is_number, texts)) for texts in words]
    text_markers = _text_markers(sheet, options, [j for j, texts in enumerate(words) if texts and all_numbers[j]])
    usual_mark = values.usual_mark(sheet)
    fields = []
    for j, cells in enumerate(sheet.columns):
        chosen = j == target_position or j in nominal or sheet.declared.get(j) == "nominal"
        field = None
        if j in ignored:
            field = Field(cells.name, "ignored", reason="as asked")
        elif words[j] and not chosen:
            field = _measurement(sheet, j, words[j], all_numbers[j], options, usual_mark)
        if field or (all_numbers[j] and not (chosen and sheet.typed_gaps)):
            implied = GAP_MARKERS
        else:
            implied = frozenset() if "" in cells.texts else text_markers
        markers = tuple(marked([text for text in cells.texts if text], [*implied, *options.missing]))
        field = field or _category(cells, _observed(cells, markers), chosen)
        if j == target_position and field.kind == "ignored":
            raise InputError(f"The target {quoted(cells.name)} is empty. Name a column that holds the classes")
        fields.append(replace(field, markers=markers))
    target_name = None if target_position is None else sheet.names[target_position]
    return Schema(tuple(fields), target_name, tuple(filter(None, options.missing)))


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


def _observed(cells: Cells, markers: Collection[str]) -> list[str]:
    gaps = {"", *marked(cells.texts, markers)}
    return [text for text in cells.texts if text not in gaps]


def _text_markers(sheet: Sheet, options: ReadOptions, numeric: Sequence[int]) -> frozenset[str]:
    """`NA` may be a region and `?` an answer. They are gaps in text only if that is how this file marks gaps."""
    if sheet.typed_gaps:
        return frozenset()
    among_numbers = frozenset(text for j in numeric for text in marked(sheet.columns[j].texts, GAP_MARKERS))
    has_empty_cells = any("" in cells.texts and len(cells.texts) > 1 for cells in sheet.columns)
    return among_numbers if among_numbers or has_empty_cells or options.missing else GAP_MARKERS


def _measurement(
    sheet: Sheet, position: int, texts: list[str], all_numbers: bool, options: ReadOptions, usual_mark: str | None
) -> Field | None:
    """A field for a column of numbers or dates; None for text, and for numbers that are only codes."""
    cells = sheet.columns[position]
    if form := values.date_format(cells, texts, options.date_format):
        return Field(cells.name, "date", date_format=form)
    if not (all_numbers or sheet.declared.get(position) == "numeric" or _numbers_with_slips(texts)):
        return None
    if _are_codes(texts):
        return None
    if reason := _numbering(sheet, cells, texts):
        return Field(cells.name, "ignored", reason=reason)
    mark = values.decimal_mark(sheet, position, texts, options.decimal, usual_mark)
    values.check_one_unit(cells, texts)
    return Field(cells.name, "numeric", notation=numbers.notation_of(texts, mark))


def _numbers_with_slips(texts: Sequence[str]) -> bool:
    """One typing error must not turn a measurement into hundreds of levels. Reading it will name the error."""
    found = [text for text in texts if numbers.is_number(text)]
    slips = len(texts) - len(found)
    has_fractions = any("." in text or "," in text for text in found)
    return slips < len(found) and (has_fractions or (len(found) > FEW and slips <= max(5, len(texts) / 10)))


def _are_codes(texts: Sequence[str]) -> bool:
    """0 and 1, or digits padded to one length, as postcodes are."""
    if len(texts) <= FEW and set(map(level_key, texts)) == {"0", "1"}:
        return True
    padded = all(text.isdigit() and len(text) == len(texts[0]) > 2 for text in texts)
    return padded and any(text.startswith("0") for text in texts)


def _numbering(sheet: Sheet, cells: Cells, texts: Sequence[str]) -> str | None:
    """In a file sorted by class, a row number would predict it perfectly."""
    if len(texts) != len(sheet) or len(texts) <= FEW or len(sheet.names) < 3:
        return None
    first = level_key(texts[0])
    if first.isdecimal() and all(level_key(text) == str(count) for count, text in enumerate(texts, int(first))):
        return "row numbers"
    named_so = IDENTIFIER_NAME.search(cells.name)
    return "an identifier" if named_so and all(level_key(text).isdigit() for text in texts) else None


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
    return Field(cells.name, "nominal", levels=tuple(levels), reason=_stray_mark(levels) or _lookalikes(levels))


def _stray_mark(levels: Sequence[str]) -> str:
    words = [level for level in levels if not numbers.is_number(level)]
    if len(words) == 1 and len(levels) > 2 and not words[0].isalnum():
        return f"numbers but for {quoted(words[0])}, which --missing would make a gap"
    return ""


def _lookalikes(levels: Sequence[str]) -> str:
    """Only the user knows whether `Aa` and `AA` are two genotypes or a slip, so they stay apart and are shown."""
    seen: dict[str, str] = {}
    for level in levels:
        plain = unicodedata.normalize("NFKC", level).casefold().replace("’", "'").rstrip(".")
        if seen.setdefault(plain, level) != level:
            return f"{quoted(seen[plain])} and {quoted(level)} look alike but are kept apart"
    return ""


def _natural_order(level: str) -> tuple[float, str]:
    """Sorted, so that the order of the rows has no say; and 2 comes before 10."""
    return numbers.parse(level, ".") or 0.0, level_key(level)

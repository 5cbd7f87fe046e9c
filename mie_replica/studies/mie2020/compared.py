"""A table whose cells hold our value, the paper's, the difference and the verdict."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mie_replica.report.model import Cell, Part, ReportTable
from mie_replica.report.wording import extent
from mie_replica.studies.mie2020.comparison import Compared
from mie_replica.studies.mie2020.published import COMPLETE_TABLE, FRIEDMAN_TABLE, Key

KeysByRow = dict[str, list[Key]]


def _number(key: Key, value: float) -> str:
    if key.table == FRIEDMAN_TABLE and value < 0.01:
        return f"{value:.2E}" if value > 0 else "0"
    return f"{value:.2f}"


def _text(value: str, sd: str, star: bool | None) -> str:
    return value + (f" ({sd})" if sd else "") + ("*" if star else "")


def _cell(key: Key, cell: Compared | None, best: float | None) -> Cell:
    if cell is None:
        return Cell("")
    value, stars, below, text = cell.ours.estimate.value, cell.ours.stars, [], ""
    if value is not None:
        text = _text(
            _number(key, value), "" if cell.ours.sd is None else f"{cell.ours.sd:.2f}", bool(stars and stars.star)
        )
    if cell.printed:
        below.append(f"paper {_text(cell.printed.value, cell.printed.sd, cell.printed.starred)}")
    if cell.difference is not None and key.table != FRIEDMAN_TABLE:
        below[0] += f" · {round(cell.difference, 2) + 0:+.2f}".replace("-", "−").replace("+0.00", "0.00")
    if cell.judgement and (interval := cell.judgement.interval):
        below.append(f"[{_number(key, interval[0])}, {_number(key, interval[1])}]")
    if stars and key.table == FRIEDMAN_TABLE:
        below.append(f"Iman-Davenport {_number(key, stars.other_p)}{'*' * stars.other_star}")
    mark = "‡" if stars and stars.other_star and key.table != FRIEDMAN_TABLE else ""
    bold = value is not None and best is not None and abs(value - best) < 1e-9
    return Cell(text, bold, mark, cell.verdict, below, "; ".join(cell.notes))


def _remarks(rows: KeysByRow, columns: Sequence[str], compared: dict[Key, Compared]) -> Iterator[str]:
    """Each distinct note once, with the cells that it is about."""
    places: dict[str, list[tuple[str, str]]] = defaultdict(list)
    filled = set()
    for label, keys in rows.items():
        for column, key in zip(columns, keys, strict=True):
            if key in compared:
                filled |= {(label, column)} if compared[key].ours.estimate.value is not None else set()
                for note in compared[key].notes:
                    places[note].append((label, column))
    for note, at in places.items():
        labels, names = (list(dict.fromkeys(side)) for side in zip(*at, strict=True))
        if set(at) >= filled and len(filled) > 1:
            where = "All values"
        elif set(at) >= {place for place in filled if place[1] in names} and len(labels) > 1:
            where = ", ".join(names)
        elif len(names) == len(columns):
            where = f"Row {', '.join(labels)}"
        else:
            where = f"{', '.join(names)} in row {', '.join(labels)}"
        yield f"{where}: {note.rstrip('.')}."


def _widths(rows: KeysByRow, compared: dict[Key, Compared]) -> list[str]:
    keys = [key for keys in rows.values() for key in keys if key in compared]
    found = [compared[key].ours for key in keys if compared[key].ours.tables]
    if not found or keys[0].table == COMPLETE_TABLE:
        return []
    tables, repeats = extent(ours.tables for ours in found), extent(ours.repeats for ours in found)
    return [f"Tables behind each value: {tables}. Repeats: {repeats}."]


def fill(
    blank: ReportTable,
    rows: KeysByRow,
    compared: dict[Key, Compared],
    best: Callable[[list[float]], float] | None = None,
) -> Part:
    """Fills a table that has its title and columns. Rows that were never attempted are named, not drawn."""
    tried = {
        label: keys for label, keys in rows.items() if any(key in compared and compared[key].attempted for key in keys)
    }
    if not tried:
        return f"{blank.title}: not run."
    attempted = [compared[key] for keys in tried.values() for key in keys if key in compared]
    if all(cell.ours.estimate.value is None for cell in attempted):
        reasons = dict.fromkeys(reason for cell in attempted for reason in cell.ours.estimate.obstacles)
        return f"{blank.title}: no value; {'; '.join(reasons)}."
    body = []
    for label, keys in tried.items():
        values = [value for key in keys if key in compared and (value := compared[key].ours.estimate.value) is not None]
        top = best(values) if best and len(values) > 1 else None
        body.append([Cell(label), *(_cell(key, compared.get(key), top) for key in keys)])
    absent = [label for label in rows if label not in tried]
    notes = [*_widths(tried, compared), *blank.notes]
    remarks = [*_remarks(tried, blank.columns[1:], compared), *([f"Not run: {', '.join(absent)}."] if absent else [])]
    return replace(blank, rows=body, notes=notes, page_notes=[*blank.page_notes, *remarks])

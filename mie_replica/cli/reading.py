"""The options of every command that reads a user's table, and what it says about that table."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any

import click

from mie_replica.cli.printing import show, show_table

REPEAT = "Repeat it for several."
_OPTIONS: dict[str, dict[str, Any]] = {
    "encoding": {"metavar": "NAME", "default": "utf-8", "show_default": True, "help": "Such as cp1252 or utf-16."},
    "missing": {
        "metavar": "[COLUMN=]TEXT",
        "multiple": True,
        "help": f"A further mark of a missing value, such as -999, or rating=99 for one column. {REPEAT}",
    },
    "nominal": {"metavar": "A,B", "multiple": True, "help": "Columns whose values are categories."},
    "ignore": {"metavar": "A,B", "multiple": True, "help": "Columns to keep out of every model."},
    "decimal": {"type": click.Choice([".", ","]), "help": "The decimal mark, where the file leaves it in doubt."},
    "date_format": {"metavar": "FORMAT", "help": "Such as %d/%m/%Y, where the file leaves it in doubt."},
    "sheet": {"metavar": "NAME", "help": "Which sheet of a workbook."},
    "separator": {"metavar": "SIGN", "help": "One of , ; | tab space, where the file leaves it in doubt."},
    "no_header": {"is_flag": True, "help": "The first row is data. The columns are then named 1, 2 and so on."},
    "skip_rows": {"metavar": "N", "type": click.IntRange(1), "multiple": True, "help": f"A row to leave out. {REPEAT}"},
    "last_year": {
        "metavar": "YEAR",
        "type": click.IntRange(1800, 2200),
        "help": "The latest year that a two-digit year can mean.",
    },
}


def reading_options(*left_out: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The command gets them together, as `how`."""
    names = [name for name in _OPTIONS if name not in left_out]

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def gathered(**given: Any) -> Any:
            from mie_replica.data.options import ReadOptions

            how = ReadOptions(**{name: given.pop(name) for name in names})
            return command(how=how, **given)

        decorated: Callable[..., Any] = gathered
        for name in reversed(names):
            decorated = click.option(f"--{name.replace('_', '-')}", **_OPTIONS[name])(decorated)
        return decorated

    return decorate


def show_columns(summary: Iterable[Sequence[object]]) -> None:
    show_table(("Column", "Read as", "Gaps", "Details"), summary, numbers=range(2, 3))


def show_notes(notes: Iterable[str]) -> None:
    show(*(f"{note}." for note in notes))

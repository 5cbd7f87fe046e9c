"""The options of every command that reads a user's table, and what it says about that table."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any

import click

from mie_replica.cli.printing import show, show_table

REPEAT = "Repeat it for several."
_OPTIONS: dict[str, dict[str, Any]] = {
    "encoding": {
        "metavar": "NAME",
        "default": "utf-8",
        "show_default": True,
        "help": "The file's text encoding, such as cp1252 or utf-16.",
    },
    "missing": {
        "metavar": "[COLUMN=]TEXT",
        "multiple": True,
        "help": f"Also read this text as a missing value: -999 in every column, or rating=99 in one. {REPEAT}",
    },
    "nominal": {
        "metavar": "A,B",
        "multiple": True,
        "help": "Read these columns as categories, even if they hold numbers.",
    },
    "ignore": {"metavar": "A,B", "multiple": True, "help": "Columns to keep out of every model."},
    "decimal": {"type": click.Choice([".", ","]), "help": "The decimal mark, if the file can be read with either."},
    "date_format": {"metavar": "FORMAT", "help": "How dates are written, such as %d/%m/%Y, if that is ambiguous."},
    "sheet": {"metavar": "NAME", "help": "Which sheet of a workbook to read."},
    "separator": {"metavar": "SIGN", "help": "What separates the columns, if that is ambiguous: , ; | tab or space."},
    "no_header": {"is_flag": True, "help": "The first row is data. The columns are then named 1, 2 and so on."},
    "skip_rows": {
        "metavar": "N",
        "type": click.IntRange(1),
        "multiple": True,
        "help": f"Leave out row N of the file. {REPEAT}",
    },
    "last_year": {
        "metavar": "YEAR",
        "type": click.IntRange(1800, 2200),
        "help": "The latest year that a two-digit year can mean: with 2025, 44 is 1944.",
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
    show_table(("Column", "Read as", "Missing", "Details"), summary, numbers=range(2, 3))


def show_notes(notes: Iterable[str]) -> None:
    show(*(f"{note}." for note in notes))

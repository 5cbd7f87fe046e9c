"""Text and tables for the terminal. A name is never read as markup, or as a command to the terminal."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import RenderableType

# Control codes other than tab and new line, which a terminal would obey, and the bytes of a name that is not UTF-8.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\udc80-\udcff]")


def printable(text: str) -> str:
    """With each such byte spelled out, as in `\\x1b`."""
    return UNPRINTABLE.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", text)


def command_line() -> str:
    """This command, for a record."""
    return printable(shlex.join(["mie", *sys.argv[1:]]))


def show(*things: RenderableType) -> None:
    from rich.console import Console
    from rich.segment import Segment, Segments

    console = Console(markup=False, highlight=False, emoji=False)
    for thing in things:
        if isinstance(thing, str):
            console.print(printable(thing), soft_wrap=True)
        else:
            pieces = (Segment(printable(piece.text), piece.style) for piece in console.render(thing))
            console.print(Segments(pieces), crop=False)


def report_on(folder: Path) -> None:
    from mie_replica.studies.catalogue import write_report

    show(write_report(folder))


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]], numbers: range = range(0)) -> None:
    from rich import box
    from rich.table import Column, Table

    columns = (
        Column(name, justify="right" if i in numbers else "left", overflow="fold") for i, name in enumerate(header)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else printable(str(cell)) for cell in row))
    show(table)

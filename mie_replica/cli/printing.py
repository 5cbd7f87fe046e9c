"""Text and tables for the terminal. Names are printed as they are, never read as markup."""

from collections.abc import Iterable, Sequence
from pathlib import Path


def show(*things: object) -> None:
    from rich.console import Console

    for thing in things:
        Console(markup=False, highlight=False, emoji=False).print(thing, soft_wrap=isinstance(thing, str))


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
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row))
    show(table)

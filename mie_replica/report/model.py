"""What a report holds, whatever its study. Every string is plain text; each output escapes it in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.figure import Figure as Drawing
from rich.console import RenderableType

from mie_replica.stats.claims import Claim
from mie_replica.stats.verdicts import Tally, Verdict


@dataclass(frozen=True)
class Cell:
    """CSV and LaTeX show `text`. The page adds the rest, and shows `hint` under the pointer."""

    text: str
    bold: bool = False
    mark: str = ""
    verdict: Verdict | None = None
    below: Sequence[str] = ()
    hint: str = ""


@dataclass(frozen=True)
class ReportTable:
    """With a `name`, it is also written as tables/table-NAME.csv and .tex. `words` are its columns of text."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    name: str = ""
    notes: Sequence[str] = ()
    page_notes: Sequence[str] = ()
    words: Sequence[int] = (0,)
    folded: bool = False
    settings: str = ""
    """The changed settings that some of its numbers rest on."""

    @property
    def file_notes(self) -> list[str]:
        return [*self.notes, *([f"Includes changed settings: {self.settings}."] if self.settings else [])]


@dataclass(frozen=True)
class Figure:
    """Written as figures/figure-NAME.svg and .pdf."""

    name: str
    title: str
    caption: str
    drawing: Drawing


@dataclass(frozen=True)
class Bullets:
    title: str
    points: Sequence[str]


Part = str | Bullets | ReportTable | Figure


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Report:
    """The first screen runs from `title` to `claims`, and the terminal repeats it.

    `figures` stand beside the `findings`; `claim_notes` head the claims' evidence; `sheets` are further CSV files
    by their name; `closing` is printed in the terminal alone.
    """

    title: str
    subtitle: str
    ran: str
    sections: Sequence[Section]
    warnings: Sequence[str] = ()
    tally: Tally | None = None
    findings: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    remarks: Sequence[str] = ()
    claims: Sequence[Claim] = ()
    claim_notes: Sequence[str] = ()
    sheets: dict[str, pd.DataFrame] = field(default_factory=dict)
    closing: RenderableType = ""


def cells(*values: object) -> list[Cell]:
    return [Cell(str(value)) for value in values]

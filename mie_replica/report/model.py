"""What a report holds, whatever its study. Every string is plain text; each output escapes it in its own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure as Drawing
from rich.console import RenderableType

from mie_replica.stats.claims import Claim
from mie_replica.stats.verdicts import Basis, Verdict


@dataclass(frozen=True)
class Cell:
    """CSV and LaTeX show `text`. The page adds the rest, and a link to the `entry` with that anchor."""

    text: str
    bold: bool = False
    mark: str = ""
    verdict: Verdict | None = None
    below: Sequence[str] = ()
    entry: str = ""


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


@dataclass(frozen=True)
class Definitions:
    title: str
    terms: Mapping[str, str]
    as_code: bool = False


type Part = str | Bullets | Definitions | ReportTable | Figure


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Entry:
    """One published number, with all that is known of it. It has no `basis` where we have no value."""

    anchor: str
    name: str
    paper: str
    ours: str
    verdict: Verdict
    basis: Basis | None
    facts: Mapping[str, str]
    command: str


class Topic(NamedTuple):
    title: str
    claims: Sequence[Claim]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    answer: Sequence[str]
    """A few plain sentences. With `warnings` and `checks`, they open both the page and the terminal's summary."""
    rests_on: Sequence[str]
    sections: Sequence[Section]
    warnings: Sequence[str] = ()
    checks: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    """These stand beside the answer."""
    entries: Sequence[Entry] = ()
    remarks: Sequence[str] = ()
    """On the entries as a whole."""
    topics: Sequence[Topic] = ()
    """The paper's claims, the main ones first."""
    caveats: Sequence[str] = ()
    """What goes with any number that stands apart from the study's own tables, as in a claim's evidence."""
    sheets: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Further CSV files, by their names."""
    closing: RenderableType | None = None
    """For the terminal alone."""
    of_a_paper: bool = False
    """If so, the page links to the shipped reports."""

    @property
    def claims(self) -> list[Claim]:
        return [claim for topic in self.topics for claim in topic.claims]

    @property
    def parts(self) -> list[Part]:
        return [*self.figures, *(part for section in self.sections for part in section.parts)]


def cells(*values: object) -> list[Cell]:
    return [Cell(str(value)) for value in values]

"""A report's answer, for a terminal. Only `Text` is printed, so that no name is read as markup."""

from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from mie_replica.report import wording
from mie_replica.report.model import Report


def summary(report: Report, page: Path) -> RenderableType:
    lines: list[RenderableType] = [Text(warning, style="yellow") for warning in report.warnings]
    lines.append(Text(" ".join(report.answer), style="bold"))
    if report.entries:
        lines.append(Text(wording.tally(report.entries)))
    if report.claims:
        lines.append(Text(f"The paper's {len(report.claims)} claims: {wording.outcomes(report.claims)}."))
    lines += map(Text, report.checks)
    lines += [report.closing] if report.closing else []
    return Group(*lines, Text(f"Report: {page}", overflow="fold"))

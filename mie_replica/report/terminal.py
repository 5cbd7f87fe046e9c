"""A report's first screen, for a terminal. Only `Text` is printed, so that no name is read as markup."""

from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from mie_replica.report import wording
from mie_replica.report.model import Report
from mie_replica.stats.claims import Outcome


def summary(report: Report, page: Path) -> RenderableType:
    lines = [Text(report.title, style="bold"), Text(report.ran)]
    lines += [Text(warning.replace("†", "").strip(), style="yellow") for warning in report.warnings]
    if tally := report.tally:
        counts = ", ".join(f"{count:,} {verdict}" for verdict, count in tally.counts.items())
        lines += [Text(), Text(f"{sum(tally.counts.values()):,} published numbers: {counts}.", style="bold")]
        lines.append(Text(wording.chance(tally)))
    if report.findings:
        lines += [Text(), Text("\n\n".join(report.findings)), Text()]
    lines += map(Text, report.remarks)
    if report.claims:
        lines.append(Text(f"{len(report.claims)} claims: {wording.outcomes(report.claims)}.", style="bold"))
        for claim in report.claims:
            if claim.outcome is Outcome.NOT_SUPPORTED:
                scope = wording.scope(claim)
                lines.append(Text(f"  not supported: {claim.statement}" + (f" ({scope})" if scope else "")))
    return Group(*lines, report.closing, Text(f"Report: {page}", overflow="fold"))

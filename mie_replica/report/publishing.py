"""From a study's page to a folder's report, with what every report says."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import RenderableType

from mie_replica.report import provenance
from mie_replica.report.changes import with_changes
from mie_replica.report.model import Report
from mie_replica.report.outputs import write_outputs
from mie_replica.report.shipped import shipped_for, with_shipped
from mie_replica.report.terminal import summary
from mie_replica.results.sheets import Results


def publish(build: Callable[[Results], Report], results: Results, folder: Path, first: Sequence[str]) -> RenderableType:
    """`first` are warnings to put before all others."""
    shown, shipped = results.shown(), shipped_for(results)
    report = build(shown)
    mismatches, checked = provenance.spot_checks(results)
    warnings = [*first, *mismatches, *provenance.stale_rows(results), *provenance.failures(shown), *report.warnings]
    report = with_changes(replace(report, warnings=warnings, checks=[*report.checks, *checked]), results, shipped)
    report = with_shipped(report, results, shipped)
    return summary(report, write_outputs(report, folder))

"""Tables, figures and the page of an output folder. It needs neither R nor Java, and is cheap to import."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from mie_replica.errors import InputError

if TYPE_CHECKING:
    from rich.console import RenderableType

# A record's study -> the module whose `build(results)` gives its Report.
BUILDERS = {
    "2020": "mie_replica.studies.mie2020.page",
    "evaluate": "mie_replica.studies.evaluation.page",
    "2017": "mie_replica.studies.binary2017.page",
    "audit": "mie_replica.studies.audit.page",
}


def write_report(folder: Path) -> RenderableType:
    """Rebuilds everything that derives from the folder's results, and returns the headline for a terminal."""
    from mie_replica.report.outputs import write_outputs
    from mie_replica.report.reference import with_shipped
    from mie_replica.report.terminal import summary
    from mie_replica.results.sheets import read_results

    results = read_results(folder)
    study = results.record.get("study")
    if study not in BUILDERS:
        raise InputError(f"{folder} holds a study that this mie-replica does not know ({study}); upgrade to open it.")
    report = with_shipped(import_module(BUILDERS[study]).build(results), results)
    return summary(report, write_outputs(report, folder))

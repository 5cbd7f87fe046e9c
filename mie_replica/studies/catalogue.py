"""Every study, and what follows from a folder's naming one."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mie_replica.errors import InputError
from mie_replica.results.folder import Folder
from mie_replica.results.plan import Plan
from mie_replica.results.sheets import OK, STALE, read_record, read_results
from mie_replica.studies.audit.protocol import STUDY as AUDIT
from mie_replica.studies.binary2017.protocol import STUDY as BINARY_2017
from mie_replica.studies.evaluation.protocol import STUDY as EVALUATION
from mie_replica.studies.files import find_datasets
from mie_replica.studies.mie2020.protocol import STUDY as MIE_2020
from mie_replica.studies.study import Selection, Study

if TYPE_CHECKING:
    from rich.console import RenderableType

REPLICATIONS = {study.name: study for study in (MIE_2020, BINARY_2017, AUDIT)}
STUDIES = REPLICATIONS | {EVALUATION.name: EVALUATION}


def study_of(record: dict[str, Any], folder: Path) -> Study:
    name = record["study"]
    if name not in STUDIES:
        raise InputError(f"{folder} holds a study that this mie-replica does not know ({name}); upgrade to open it.")
    return STUDIES[name]


def recorded_plans(folder: Folder, data_dir: Path | None = None) -> Iterator[Plan]:
    """What the folder's runs asked for, as today's code would do it."""
    study, lines = study_of(folder.record, folder.path), folder.sheet("datasets")
    for run in {repr(run["selection"]): run for run in folder.record["runs"]}.values():
        moved = {"data_dir": str(data_dir.absolute())} if data_dir else {}
        try:
            selection = Selection(**run["selection"] | moved)
            yield study.plan(selection, find_datasets(study, selection, folder.path / run["started_in"], lines))
        except KeyError, TypeError, InputError:
            continue  # It names something that is gone, so nothing vouches for its rows.


def outdated_scores(folder: Path) -> list[str]:
    """A warning of the scores that the next run would mark stale. Until then, a report shows them as they are."""
    opened = Folder(folder, read_record(folder))
    scores = [line for line in opened.sheet("results") if line["status"] == OK]
    opened.mark_stale(recorded_plans(opened))
    if count := sum(line["status"] == STALE for line in scores):
        return [
            f"Stale: {count:,} of these scores came from another version of the code or packages. "
            "They are shown as stored; run their commands again to update them."
        ]
    return []


def write_report(folder: Path, warnings: Sequence[str] = ()) -> RenderableType:
    """Rebuilds everything that derives from the folder's results, and returns the headline for a terminal."""
    from mie_replica.report.publishing import publish

    results = read_results(folder)
    return publish(import_module(study_of(results.record, folder).page).build, results, folder, warnings)

"""Gathers an export's files, and writes them without replacing anything of the user's."""

import hashlib
import json
from pathlib import Path
from typing import Any

from mie_replica.data.table import Table
from mie_replica.data.writers import write_arff, write_csv
from mie_replica.engine.files import write_atomically
from mie_replica.engine.in_memory import compute
from mie_replica.engine.progress import follow
from mie_replica.engine.schedule import Executor
from mie_replica.engine.scratch import Scratch
from mie_replica.errors import InputError
from mie_replica.experiment import settings
from mie_replica.experiment.methods import COMPLETE
from mie_replica.experiment.planner import prepare
from mie_replica.experiment.values import Trial
from mie_replica.studies.mie2020.protocol import SCENARIOS, STUDY, seeded
from mie_replica.studies.mie2020.redo.scripts import ImputeAndTell, write_scripts
from mie_replica.studies.request import Request

MANIFEST = "export.json"


def export(
    executor: Executor,
    dataset: str,
    scenario: int,
    repeat: int,
    method: str | None,
    learner: str | None,
    out: Path,
    **choices: Any,
) -> list[Path]:
    if method and method.lower() == COMPLETE.name and not scenario:
        method = None
    if method and not scenario:
        raise InputError("Scenario 0 is the complete data, which needs no method; leave --method out.")
    if scenario and bool(method) != bool(learner):
        raise InputError("An accuracy needs a --method and a --learner; give both, or neither for the rows alone.")
    choices |= {"datasets": dataset, "scenarios": str(scenario), "methods": method or "MD", "learners": learner or "NB"}
    request = Request.parse(STUDY, "quick", out, **choices)
    if len(request.datasets) + len(request.selection.methods) + len(request.selection.learners) > 3:
        raise InputError("An export is of one dataset, method and learner; run it once for each.")
    [chosen], changes = request.datasets, request.selection.settings
    *_, experiment = (settings.changed(each, changes) for each in STUDY.experiments(request.selection, chosen))
    trial = Trial(chosen, experiment.protocol, SCENARIOS[scenario], repeat)
    [the_method], [the_learner] = experiment.methods, experiment.learners
    _, [training] = prepare(trial)
    imputations = [ImputeAndTell.like(copy.imputation) for copy in training.imputed(the_method)]
    inputs = compute([training.train, training.test, *imputations], executor, follow)
    train, outputs = training.train.table(inputs), [inputs.outputs[task.key] for task in imputations]

    cell = f"{chosen.name}, scenario {scenario}, repeat {repeat}, {request.selection.protocol} protocol"
    if label := next(row.known["settings"] for row in request.plan.rows if row.sheet == "results"):
        cell += f", changed settings {label}"
    tables = {"train": train, "test": training.test.table(inputs)}
    tables |= {f"imputed-{k}": train.with_gaps_filled(each.arrays["cells"]) for k, each in enumerate(outputs, start=1)}
    with Scratch() as private:
        (scratch := private / "export").mkdir()
        write_tables(tables, scratch, f"mie-replica: {cell}")
        if learner:
            the_learner = the_learner if scenario else seeded(the_learner, repeat)
            write_scripts(scratch, cell, trial, the_method if scenario else COMPLETE, the_learner, tables, outputs)
        return deliver(scratch, out)


def write_tables(tables: dict[str, Table], folder: Path, relation: str) -> None:
    for name, table in tables.items():
        write_arff(table, folder / f"{name}.arff", relation)
        write_csv(table, folder / f"{name}.csv")


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def deliver(scratch: Path, out: Path) -> list[Path]:
    """Only what an earlier export wrote, and nobody has edited since, is replaced or removed."""
    ours = {path.relative_to(scratch).as_posix(): checksum(path) for path in scratch.rglob("*") if path.is_file()}
    try:
        earlier = json.loads((out / MANIFEST).read_bytes())["files"] if (out / MANIFEST).exists() else {}
        present = {path.relative_to(out).as_posix() for path in (*out.glob("*"), *out.glob("for-r/*"))}
        unedited = {name for name in earlier.keys() & present if checksum(out / name) == earlier[name]}
    except ValueError, LookupError, TypeError, AttributeError:
        raise InputError(f"{out / MANIFEST} exists and is not an earlier export's; choose another --out.") from None
    for name in sorted(ours.keys() & present - unedited):
        if not (out / name).is_file() or checksum(out / name) != ours[name]:
            raise InputError(
                f"{out / name} exists and is not an earlier export's, or was edited; choose another --out."
            )
    for name in unedited:
        (out / name).unlink()
    for name in ours:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out / name, (scratch / name).read_bytes())
    if "redo.sh" in ours:
        (out / "redo.sh").chmod((out / "redo.sh").stat().st_mode | 0o100)
    write_atomically(out / MANIFEST, json.dumps({"files": ours}, indent=1, sort_keys=True).encode())
    return sorted(out / name for name in ours if "/" not in name)

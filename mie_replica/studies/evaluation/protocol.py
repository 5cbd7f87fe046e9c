"""The experiment of `mie evaluate`: stratified cross-validation of the methods on one dataset."""

from collections.abc import Sequence
from pathlib import Path

from mie_replica.data.table import Table
from mie_replica.errors import InputError
from mie_replica.experiment.values import SOUND, Dataset, Experiment
from mie_replica.methods.learners import LEARNERS
from mie_replica.methods.measures import accuracy, auc, auc_by_fold, balanced_accuracy, brier, by_fold, confusion
from mie_replica.model.groups import source_of
from mie_replica.model.training import METHODS, SIMPLE, GivenTestSet, OwnCrossValidation, control_of, protocol
from mie_replica.studies.files import printable_stem
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.protocol import SCENARIOS
from mie_replica.studies.study import Selection, Study

CONTROLS = {name: control.name for name, method in METHODS.items() if (control := control_of(method))}


def with_controls(names: Sequence[str]) -> list[str]:
    """Without them, what an ensemble adds would be credited to its imputer."""
    controls = [CONTROLS[name] for name in names if name in CONTROLS]
    return list(dict.fromkeys([*names, *([SIMPLE.name] if controls else []), *controls]))


def experiments(selection: Selection, dataset: Dataset) -> list[Experiment]:
    shape = dataset.source.shape
    if shape.rows < selection.folds and not selection.test:
        raise InputError(f"{shape.rows} labelled rows are too few for {selection.folds} folds. Lower --folds.")
    if any(selection.scenarios) and shape.incomplete:
        raise InputError(
            "--scenarios removes values from a complete dataset, and this one already has missing values. Leave it out."
        )
    return [
        Experiment(
            [dataset],
            protocol(GivenTestSet() if selection.test else OwnCrossValidation(selection.folds)),
            [SCENARIOS[number] for number in selection.scenarios],
            selection.repeats,
            [METHODS[name] for name in with_controls(selection.methods)],
            [LEARNERS[name] for name in selection.learners],
            measures=(accuracy, balanced_accuracy, auc, brier, by_fold, auc_by_fold, confusion),
        )
    ]


def dataset_of(path: Path, labelled: Table) -> Dataset:
    stem, source = printable_stem(path), source_of(labelled)
    starts_a_formula = stem.startswith(tuple("=+-@"))
    facts = {"fingerprint": source.fingerprint, "incomplete_features": source.shape.incomplete}
    return Dataset(f"file {stem}" if starts_a_formula else stem, source, facts)


def from_file(path: Path, selection: Selection) -> Dataset:
    # The reader is slow to import.
    from mie_replica.data.reader import ReadOptions
    from mie_replica.model.labelled import Labelled

    labelled = Labelled.read(path, ReadOptions(**selection.reading), selection.target, selection.group)
    return dataset_of(
        path, labelled.with_test_set(path.parent / selection.test)[0] if selection.test else labelled.table
    )


STUDY = Study(
    "evaluate",
    {
        "quick": Selection((), (0,), (1,), grid.METHODS, grid.LEARNERS, SOUND),
        "full": Selection((), tuple(SCENARIOS), (1,), grid.METHODS, grid.LEARNERS, SOUND),
    },
    METHODS,
    experiments,
    built_in={},
    from_file=from_file,
    page="mie_replica.studies.evaluation.page",
    seeds="The folds, any removal of values and each imputation have a seed hashed from --seed and their identity; "
    "imputations.csv lists the imputations' seeds, fold after fold. Weka's learners keep their default seed of 1.",
)

"""The experiment of `mie evaluate`: stratified cross-validation of the methods on one dataset."""

from pathlib import Path

from mie_replica.data.table import Table
from mie_replica.engine.graph import Source
from mie_replica.errors import InputError
from mie_replica.experiment.values import SOUND, Dataset, Experiment
from mie_replica.methods.learners import LEARNERS
from mie_replica.methods.measures import accuracy, balanced_accuracy, by_fold
from mie_replica.model.training import METHODS, protocol
from mie_replica.studies.files import printable_stem
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.protocol import SCENARIOS
from mie_replica.studies.study import Selection, Study


def experiments(selection: Selection, dataset: Dataset) -> list[Experiment]:
    shape = dataset.source.shape
    if shape.rows < selection.folds:
        raise InputError(f"{shape.rows} labelled rows are too few for {selection.folds} folds. Lower --folds.")
    if any(selection.scenarios) and shape.incomplete:
        raise InputError("--scenarios adds gaps to a complete dataset, and this one has its own. Leave it out.")
    return [
        Experiment(
            [dataset],
            protocol(selection.folds),
            [SCENARIOS[number] for number in selection.scenarios],
            selection.repeats,
            [METHODS[name] for name in selection.methods],
            [LEARNERS[name] for name in selection.learners],
            measures=(accuracy, balanced_accuracy, by_fold),
        )
    ]


def dataset_of(path: Path, labelled: Table) -> Dataset:
    stem, source = printable_stem(path), Source.of(labelled)
    starts_a_formula = stem.startswith(tuple("=+-@"))
    facts = {"fingerprint": source.fingerprint, "incomplete_features": source.shape.incomplete}
    return Dataset(f"file {stem}" if starts_a_formula else stem, source, facts)


def from_file(path: Path, selection: Selection) -> Dataset:
    # The reader is slow to import.
    from mie_replica.data.reader import ReadOptions, read_table
    from mie_replica.model.checks import labelled_rows

    return dataset_of(path, labelled_rows(read_table(path, ReadOptions(**selection.reading), selection.target).table))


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
    seeds="The folds, any added gaps and each imputation have a seed hashed from --seed and from what they are; "
    "imputations.csv lists the imputations' seeds, fold after fold. Weka's learners keep their default seed of 1.",
)

"""The 2020 study's experiments. docs/protocol.md gives the evidence, and experiment/methods.py has the methods."""

from dataclasses import replace
from functools import partial

from mie_replica.experiment.methods import COMPLETE, METHODS
from mie_replica.experiment.splits import Holdout
from mie_replica.experiment.values import PUBLISHED, SOUND, Dataset, Experiment, Mechanism, Protocol, Scenario, Seeds
from mie_replica.methods.learners import LEARNERS, Learner
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.cuts import COPY_OF, LARGE, cut_down
from mie_replica.studies.mie2020.datasets import BUNDLED, DATASETS
from mie_replica.studies.mie2020.files import from_file
from mie_replica.studies.study import Selection, Study

SEEDS = Seeds(
    gaps="2020/{dataset}/{scenario}/{repeat}", imputation="2020/{dataset}/{scenario}/{repeat}/{imputer}/{copy}"
)
PROTOCOLS = {
    PUBLISHED: Protocol(
        Holdout(),
        Mechanism.AUTHORS,
        SEEDS,
        papers_targets=True,
        imputers_see_class=True,
        mice_leaves_gaps=True,
        stacks_see_test_labels=True,
    ),
    SOUND: Protocol(Holdout(), Mechanism.MCAR, SEEDS),
}
ALL_REPEATS = tuple(range(1, grid.REPEATS + 1))
SCENARIOS = {0: Scenario()} | {number: Scenario(number, *shares) for number, shares in grid.SCENARIOS.items()}


def seeded(learner: Learner, repeat: int) -> Learner:
    """On the complete data only RF draws random numbers, so only RF has repeats: its seeds."""
    return learner.with_default("-S", str(repeat)) if learner.name == "RF" else learner


def experiments(selection: Selection, dataset: Dataset) -> list[Experiment]:
    with_gaps = Experiment(
        [dataset],
        PROTOCOLS[selection.protocol],
        [SCENARIOS[number] for number in selection.scenarios if number],
        selection.repeats,
        [METHODS[name] for name in selection.methods],
        [LEARNERS[name] for name in selection.learners],
    )
    if 0 not in selection.scenarios:
        return [with_gaps]
    complete = replace(with_gaps, scenarios=[SCENARIOS[0]], methods=[COMPLETE])
    table_2 = [
        replace(complete, repeats=[seed], learners=[seeded(learner, seed)])
        for learner in complete.learners
        for seed in (ALL_REPEATS if learner.name == "RF" else [1])
    ]
    return [*table_2, with_gaps]


FULL = Selection(tuple(DATASETS), tuple(SCENARIOS), ALL_REPEATS, grid.METHODS, grid.LEARNERS)
STUDY = Study(
    "2020",
    {
        "quick": replace(FULL, datasets=BUNDLED, scenarios=(0, 1, 7, 12), repeats=(1,)),
        "bundled": replace(FULL, datasets=BUNDLED),
        "baselines": replace(FULL, repeats=(1,), methods=("MD", "SI")),
        "paper": replace(FULL, datasets=tuple(COPY_OF[name] if name in LARGE else name for name in DATASETS)),
        "full": FULL,
    },
    METHODS,
    experiments,
    {name: entry.dataset for name, entry in DATASETS.items()}
    | {copy: partial(cut_down, name) for name, copy in COPY_OF.items()},
    from_file,
    page="mie_replica.studies.mie2020.page",
    seeds="An imputation's seed is a SHA-256 hash of its study, dataset, scenario, repeat, imputer and copy; "
    "imputations.csv lists them. Weka keeps its default seed of 1, except RF on complete data (1 to 5).",
)

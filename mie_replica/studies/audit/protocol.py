"""Which arms run where. docs/audit.md gives the design."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from mie_replica.errors import InputError
from mie_replica.experiment.values import PUBLISHED, Dataset, Experiment, Mechanism
from mie_replica.methods.learners import LEARNERS
from mie_replica.studies.audit.arms import (
    BAGGING,
    INTENDED,
    METHODS,
    NO_GAPS,
    ON_COMPLETE_DATA,
    PROTOCOLS,
    RFIMPUTE,
    Arm,
)
from mie_replica.studies.audit.controls import CONTROLS, Control, Weights
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.protocol import SCENARIOS
from mie_replica.studies.mie2020.protocol import STUDY as MIE_2020
from mie_replica.studies.study import Selection, Study

BOTH = "both"
SEEDS = (
    "The seeds of an imputation (imputations.csv lists them), of a bootstrap sample and of any gaps but the authors' "
    "are SHA-256 hashes of the dataset, scenario and repeat, as in the 2020 study. Weka keeps its default seed of 1."
)
# The methods that the audit adds, each with the one of the paper's that selects it too.
ADDED = {"SI_SE": "SI", "MD_SE": "MD", BAGGING: "SI", RFIMPUTE: "RFI"}


def heaviest(scenarios: Iterable[int]) -> list[int]:
    """The one scenario with the most gaps, or none where no scenario has gaps."""
    return sorted(filter(None, scenarios), key=lambda scenario: (math.prod(grid.SCENARIOS[scenario]), scenario))[-1:]


def runs(control: Control, weights: Weights, selection: Selection, dataset: Dataset) -> list[tuple[int, int]]:
    """The scenarios and repeats in which a contrast is wanted."""
    subject = next(iter(weights))
    if subject.protocol == INTENDED and not dataset.intended:
        return []
    if subject.mechanism == NO_GAPS:
        return [(0, 1)] if 0 in selection.scenarios else []
    if not {subject.method, ADDED.get(subject.method)} & set(selection.methods):
        return []
    scenarios = filter(None, selection.scenarios) if control.in_every_scenario else heaviest(selection.scenarios)
    return [(scenario, repeat) for scenario in scenarios for repeat in selection.repeats]


def experiment(dataset: Dataset, arm: Arm, run: tuple[int, int], learners: Sequence[str]) -> Experiment:
    protocol, (scenario, repeat) = PROTOCOLS[arm.protocol], run
    return Experiment(
        [dataset],
        protocol if arm.mechanism == NO_GAPS else replace(protocol, mechanism=Mechanism(arm.mechanism)),
        [SCENARIOS[scenario]],
        [repeat],
        [replace((METHODS | ON_COMPLETE_DATA)[arm.method], m=arm.m)],
        [LEARNERS[name] for name in ([arm.learner] if arm.learner else learners)],
        labels={"protocol": arm.protocol, "mechanism": arm.mechanism},
    )


def wanted(selection: Selection, dataset: Dataset) -> Iterator[tuple[Arm, tuple[int, int]]]:
    for control in (CONTROLS[name] for name in selection.controls):
        if selection.protocol in (BOTH, control.protocol):
            for weights in (each for contrast in control.contrasts for each in contrast.by_imputer().values()):
                yield from product(weights, runs(control, weights, selection, dataset))


def experiments(selection: Selection, dataset: Dataset) -> list[Experiment]:
    """Whatever an arm leaves unchanged is the 2020 study's own task, under the same key."""
    if selection.changes(dataset.name):
        raise InputError("The audit makes its own changes to the paper's settings; leave --set and --ranger out.")
    # What several protocols share is listed under the first, and the dataset as the paper has it.
    arms = sorted(dict.fromkeys(wanted(selection, dataset)), key=lambda each: list(PROTOCOLS).index(each[0].protocol))
    as_published = Experiment([dataset], PROTOCOLS[PUBLISHED], (), (), (), ())
    return [as_published, *(experiment(dataset, arm, run, selection.learners) for arm, run in arms)] if arms else []


def preset(name: str) -> Selection:
    """The 2020 study's own, so that an audit can take that run's tasks."""
    return replace(MIE_2020.presets[name], methods=tuple(METHODS), protocol=BOTH, controls=tuple(CONTROLS))


STUDY = Study(
    "audit",
    {name: preset(name) for name in ("quick", "bundled", "full")},
    METHODS,
    experiments,
    MIE_2020.built_in,
    from_file=None,
    page="mie_replica.studies.audit.page",
    seeds=SEEDS,
    further_keys={
        "results": ("protocol", "mechanism", "m"),
        "imputations": ("protocol", "mechanism"),
        "gaps": ("protocol", "mechanism"),
    },
)

"""Which arms run where. docs/audit.md gives the design."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from mie_replica.errors import InputError
from mie_replica.results.plan import Plan
from mie_replica.studies.audit.arms import BAGGING, INTENDED, NO_GAPS, PROTOCOLS, RFIMPUTE, Arm
from mie_replica.studies.audit.controls import CONTROLS, Control, Weights
from mie_replica.studies.audit.tasks import TableTasks
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.datasets import DATASETS, Dataset
from mie_replica.studies.mie2020.protocol import STUDY as MIE_2020
from mie_replica.studies.study import Selection, Study

BOTH = "both"
SEEDS = (
    "The seeds of an imputation (imputations.csv lists them), of a bootstrap sample and of any gaps but the authors' "
    "are SHA-256 hashes of the table, scenario and repeat, as in the 2020 study. Weka keeps its default seed of 1."
)
# The methods that the audit adds, each with the one of the paper's that selects it too.
ADDED = {"SI_SE": "SI", "MD_SE": "MD", BAGGING: "SI", RFIMPUTE: "RFI"}


def heaviest(scenarios: Iterable[int]) -> list[int]:
    """The one scenario with the most gaps, or none where no scenario has gaps."""
    return sorted(filter(None, scenarios), key=lambda scenario: (math.prod(grid.SCENARIOS[scenario]), scenario))[-1:]


def runs(control: Control, weights: Weights, selection: Selection, dataset: Dataset) -> list[tuple[int, int]]:
    """The scenarios and repeats in which a contrast is wanted."""
    subject = next(iter(weights))
    if subject.protocol == INTENDED and not dataset.intended_layout:
        return []
    if subject.mechanism == NO_GAPS:
        return [(0, 1)] if 0 in selection.scenarios else []
    if not {subject.method, ADDED.get(subject.method)} & set(selection.methods):
        return []
    scenarios = filter(None, selection.scenarios) if control.in_every_scenario else heaviest(selection.scenarios)
    return [(scenario, repeat) for scenario in scenarios for repeat in range(1, selection.repeats + 1)]


def wanted(selection: Selection, dataset: Dataset) -> Iterator[tuple[Arm, int, int, str]]:
    for control in (CONTROLS[name] for name in selection.controls):
        if selection.protocol in (BOTH, control.protocol):
            for weights in (each for contrast in control.contrasts for each in contrast.by_imputer().values()):
                for run, arm in product(runs(control, weights, selection, dataset), weights):
                    for learner in (arm.learner,) if arm.learner else selection.learners:
                        yield arm._replace(learner=""), *run, learner


def plan_for(datasets: Iterable[Dataset], selection: Selection, data_dir: Path | None) -> Plan:
    plan = Plan()
    for dataset in datasets:
        tasks = TableTasks(plan, dataset, data_dir)
        # An imputation that two protocols share is listed under the first.
        scores = sorted(dict.fromkeys(wanted(selection, dataset)), key=lambda s: list(PROTOCOLS).index(s[0].protocol))
        for score in scores:
            tasks.add(*score)
        if scores:
            plan.add("datasets", {"dataset": dataset.name, "kind": dataset.kind}, tasks.split(False)[0].partition)
    if not plan.rows:
        raise InputError("No control applies to this selection; choose more --controls, --methods or --scenarios.")
    return plan


def make_plan(selection: Selection, base: Path) -> Plan:
    data_dir = base / selection.data_dir if selection.data_dir else None
    return plan_for((DATASETS[name] for name in selection.datasets), selection, data_dir)


def preset(name: str) -> Selection:
    """The 2020 study's own, so that an audit can take that run's tasks."""
    return replace(MIE_2020.presets[name], methods=(*grid.METHODS, *ADDED), protocol=BOTH, controls=tuple(CONTROLS))


STUDY = Study(
    "audit",
    {name: preset(name) for name in ("quick", "bundled", "full")},
    make_plan,
    seeds=SEEDS,
    further_keys={
        "results": ("protocol", "mechanism", "m"),
        "imputations": ("protocol", "mechanism"),
        "gaps": ("protocol", "mechanism"),
    },
)

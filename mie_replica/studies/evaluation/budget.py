"""What `mie evaluate` tries unless it is told: the most that fits a stated time."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from mie_replica.engine.costs import cost
from mie_replica.engine.graph import Task
from mie_replica.experiment.learning import Prediction
from mie_replica.model.training import CALIBRATION_FOLDS
from mie_replica.studies.mie2020.grid import LEARNERS, METHODS
from mie_replica.studies.request import Request

CPU_MINUTES = 5
# From the widest to the quickest.
CHOICES = (
    {"methods": METHODS, "learners": LEARNERS},
    {"methods": ("MD", "SI", "RFI", "MICE_Hom", "EMB_Hom"), "learners": LEARNERS},
    {"methods": ("MD", "SI", "MICE_Hom", "EMB_Hom"), "learners": ("J48", "NB", "RF")},
    {"methods": ("MD", "SI", "MICE_Hom"), "learners": ("NB", "RF")},
    {"methods": ("MD", "SI", "MICE_Hom"), "learners": ("J48", "NB")},
    {"methods": ("MD", "SI"), "learners": ("NB", "RF")},
    {"methods": ("MD", "SI"), "learners": ("NB",)},
)


def seconds(task: Task) -> float:
    """The cost model prices one SMO, and its calibration fits one more for each fold."""
    calibrated = isinstance(task, Prediction) and task.learner.name == "SMO" and "-V" in task.learner.arguments
    return cost(task).seconds * (1 + CALIBRATION_FOLDS if calibrated else 1)


def minutes_for_one_pass(request: Request) -> float:
    """One repeat of one scenario, so that asking for more of those never changes what is compared."""
    selection = request.selection
    once = replace(selection, repeats=selection.repeats[:1], scenarios=[max(selection.scenarios)])
    return sum(map(seconds, request.study.plan(once, request.datasets).tasks)) / 60


def within_budget(request: Request, open_parts: Collection[str]) -> tuple[Request, list[str]]:
    """`open_parts` are those of `methods` and `learners` that the user left out. Also returns what to say of that."""
    narrowed = request
    for choice in CHOICES if open_parts else ():
        parts: dict[str, Any] = {part: choice[part] for part in open_parts}
        narrowed = replace(request, selection=replace(request.selection, **parts))
        if minutes_for_one_pass(narrowed) <= CPU_MINUTES:
            break
    if narrowed.selection == request.selection:
        return request, []
    methods, learners = ", ".join(narrowed.selection.methods), ", ".join(narrowed.selection.learners)
    return narrowed, [
        f"To take about {CPU_MINUTES} CPU-minutes or less, this run tries only {methods} with {learners}. "
        "--methods and --learners add more"
    ]

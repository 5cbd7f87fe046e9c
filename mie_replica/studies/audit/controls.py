"""The audit's design: each control is some contrasts between arms. docs/audit.md gives the reasons."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mie_replica.experiment.values import PUBLISHED, SOUND, Mechanism
from mie_replica.studies.audit.arms import (
    BAGGING,
    CLASS_HIDDEN,
    INTENDED,
    LEAKY,
    MOST_COPIES,
    MULTIPLE_IMPUTERS,
    ON_MI,
    RFIMPUTE,
    USUAL_COPIES,
    Arm,
    arm,
)

type Weights = Mapping[Arm, int]
COPIES = (1, 2, 3, 10, MOST_COPIES)


@dataclass(frozen=True, eq=False)
class Contrast:
    """A weighted sum of accuracies. The first arm is its subject."""

    label: str
    weights: Weights

    def by_imputer(self) -> dict[str, Weights]:
        if all(each.method not in ON_MI for each in self.weights):
            return {"": self.weights}
        return {name: {each.by(name): w for each, w in self.weights.items()} for name in MULTIPLE_IMPUTERS}

    @property
    def formula(self) -> str:
        terms = (f"{'+' if weight > 0 else '-'} {each}" for each, weight in self.weights.items() if weight)
        return " ".join(terms).removeprefix("+ ")


def gain(method: str, baseline: str, **setting: Any) -> Weights:
    return {arm(method, **setting): 1, arm(baseline, **setting): -1}


def only_with(weights: Weights, method: str) -> Weights:
    """Only where `method` has a score too. A dataset that was run for another control alone stays out."""
    return {**weights, arm(method): 0}


def change(method: str, baseline: str, before: str = Mechanism.AUTHORS, **setting: Any) -> Weights:
    """The gain in this setting, less the gain under the published protocol with the gaps `before`."""
    return {**gain(method, baseline, **setting), **gain(baseline, method, mechanism=before)}


def leak(method: str) -> Weights:
    return {arm(method, LEAKY): 1, arm(method, SOUND): -1}


class SetUp(NamedTuple):
    change_in_stack: Contrast
    change_in_vote: Contrast
    stack: Contrast
    mi_in_stack: Contrast


def set_up(words: str, **setting: Any) -> SetUp:
    return SetUp(
        Contrast(f"{words}: change in the stack's gain", change("MI_SE", "SI", **setting)),
        Contrast(f"{words}: change in the vote's gain", change("MI_Hom", "SI", **setting)),
        Contrast(f"{words}: stack on MI over SI", gain("MI_SE", "SI", **setting)),
        Contrast(f"{words}: stack on MI over stack on SI", gain("MI_SE", "SI_SE", **setting)),
    )


class UnderMechanism(NamedTuple):
    mi_in_stack: Contrast
    change_from_mcar: Contrast
    stack: Contrast
    vote: Contrast


def under(mechanism: str) -> UnderMechanism:
    return UnderMechanism(
        Contrast(f"{mechanism}: stack on MI over stack on SI", gain("MI_SE", "SI_SE", mechanism=mechanism)),
        Contrast(
            f"{mechanism}: change in that from MCAR", change("MI_SE", "SI_SE", Mechanism.MCAR, mechanism=mechanism)
        ),
        Contrast(f"{mechanism}: stack on MI over SI", gain("MI_SE", "SI", mechanism=mechanism)),
        Contrast(f"{mechanism}: vote on MI over SI", gain("MI_Hom", "SI", mechanism=mechanism)),
    )


def by_copies(words: str, method: str) -> dict[int, Contrast]:
    return {
        m: Contrast(f"{words} with m = {m} over m = {USUAL_COPIES}", {arm(method, m=m): 1, arm(method): -1})
        for m in COPIES
    }


PAPERS_GAIN = Contrast("The paper's stack on MI over SI", only_with(gain("MI_SE", "SI"), "SI_SE"))
STACK_ON_SI = Contrast("Stack on SI over SI", gain("SI_SE", "SI"))
STACK_ON_MD = Contrast("Stack on MD over MD", gain("MD_SE", "MD"))
STACK_ON_COMPLETE = Contrast("Stack on complete data over one model", gain("complete_SE", "complete"))
MI_IN_STACK = Contrast("Stack on MI over stack on SI", gain("MI_SE", "SI_SE"))
VOTES_GAIN = Contrast("The paper's vote on MI over SI", only_with(gain("MI_Hom", "SI"), BAGGING))
BAGGING_ON_SI = Contrast("Bagging on SI over SI", gain(BAGGING, "SI"))
MI_IN_VOTE = Contrast("Vote on MI over bagging on SI", gain("MI_Hom", BAGGING))

TEST_LABELS = Contrast("What test labels add to the stack on MI", leak("MI_SE"))
SOUND_GAIN = Contrast("Sound: stack on MI over SI", gain("MI_SE", "SI", protocol=SOUND))
SOUND_STACK_ON_SI = Contrast("Sound: stack on SI over SI", gain("SI_SE", "SI", protocol=SOUND))
SOUND_MI_IN_STACK = Contrast("Sound: stack on MI over stack on SI", gain("MI_SE", "SI_SE", protocol=SOUND))
SOUND_OVER_FOREST = Contrast(
    "Sound: stack on MI over RF on SI", {arm("MI_SE", SOUND): 1, arm("SI", SOUND, learner="RF"): -1}
)

MASKS = set_up("True MCAR", mechanism=Mechanism.MCAR)
TARGETS = set_up("Intended classes", protocol=INTENDED)
NO_CLASS = set_up("Imputers without the class", protocol=CLASS_HIDDEN)
RFIMPUTE_OVER_MISSFOREST = Contrast("rfImpute over missForest", gain(RFIMPUTE, "RFI"))

STACK_BY_COPIES, VOTE_BY_COPIES = by_copies("Stack", "MI_SE"), by_copies("Vote", "MI_Hom")
UNDER = {mechanism: under(mechanism) for mechanism in (Mechanism.MAR, Mechanism.MNAR)}


class Control(NamedTuple):
    question: str
    contrasts: tuple[Contrast, ...]
    protocol: str = PUBLISHED
    """The protocol that it starts from."""
    in_every_scenario: bool = False
    """Otherwise it runs in the heaviest alone, where the imputer matters most."""


IMPUTATION, LABELS = "Is it the imputation?", "Is it the test labels?"
SET_UP, FUTURE_WORK = "Is it the set-up?", "The paper's future work"
STACKS = (PAPERS_GAIN, STACK_ON_SI, STACK_ON_MD, STACK_ON_COMPLETE, MI_IN_STACK)
CONTROLS = {
    "imputation": Control(IMPUTATION, (*STACKS, VOTES_GAIN, BAGGING_ON_SI, MI_IN_VOTE), in_every_scenario=True),
    "labels": Control(
        LABELS,
        (
            TEST_LABELS,
            Contrast("What test labels add to the stack on SI", leak("SI_SE")),
            Contrast("What test labels add to the stack on MD", leak("MD_SE")),
            Contrast("What test labels add to the stack on complete data", leak("complete_SE")),
            SOUND_GAIN,
            SOUND_STACK_ON_SI,
            Contrast("Sound: stack on MD over MD", gain("MD_SE", "MD", protocol=SOUND)),
            Contrast("Sound: stack on complete data over one model", gain("complete_SE", "complete", protocol=SOUND)),
            SOUND_MI_IN_STACK,
            SOUND_OVER_FOREST,
            Contrast("Sound: vote on MI over SI", gain("MI_Hom", "SI", protocol=SOUND)),
        ),
        SOUND,
        in_every_scenario=True,
    ),
    # The authors' masks are furthest from MCAR where gaps are few.
    "masks": Control(SET_UP, MASKS, in_every_scenario=True),
    "targets": Control(SET_UP, TARGETS),
    "class": Control(SET_UP, NO_CLASS),
    "forest": Control(
        SET_UP,
        (
            RFIMPUTE_OVER_MISSFOREST,
            Contrast("rfImpute over SI", gain(RFIMPUTE, "SI")),
            Contrast("missForest over SI", gain("RFI", "SI")),
        ),
    ),
    "m": Control(FUTURE_WORK, (*STACK_BY_COPIES.values(), *VOTE_BY_COPIES.values())),
    "mechanism": Control(FUTURE_WORK, (*UNDER[Mechanism.MAR], *UNDER[Mechanism.MNAR])),
}
CONTROL_OF = {contrast: name for name, control in CONTROLS.items() for contrast in control.contrasts}

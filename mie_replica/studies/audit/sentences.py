"""The audit's findings in words. Every number and every verb follows from the results."""

import math

from mie_replica.report.wording import scenarios, signed, span
from mie_replica.stats.paired import Paired
from mie_replica.studies.audit import controls as c
from mie_replica.studies.audit.arms import MOST_COPIES, USUAL_COPIES
from mie_replica.studies.audit.controls import Contrast
from mie_replica.studies.audit.findings import Found
from mie_replica.studies.mie2020.notes import title


def in_words(paired: Paired) -> str:
    """A gain or a loss is named as one only where its interval leaves out zero."""
    if paired.interval is None:
        return f"differs by {signed(paired.value)} points (no interval)"
    if paired.clear:
        return f"{'gains' if paired.value > 0 else 'loses'} {abs(paired.value):.1f} points ({span(paired.interval)})"
    return f"makes no clear difference ({signed(paired.value)}; {span(paired.interval)})"


def say(found: Found, *parts: tuple[Contrast, str]) -> list[str]:
    return [words.format(in_words(found[contrast].overall)) for contrast, words in parts if contrast in found]


def share(found: Found) -> list[str]:
    """Only of a clear gain whose parts add up to it, which they do where all rest on the same scores."""
    if not found.keys() >= {c.PAPERS_GAIN, c.STACK_ON_SI, c.MI_IN_STACK}:
        return []
    whole, on_si, rest = (found[contrast].overall for contrast in (c.PAPERS_GAIN, c.STACK_ON_SI, c.MI_IN_STACK))
    adds_up = math.isclose(whole.value, on_si.value + rest.value, abs_tol=0.05)
    if adds_up and whole.clear and on_si.clear and 0 < on_si.value < whole.value:
        return [f"That is {on_si.value / whole.value:.0%} of the gain."]
    return []


def stacks(found: Found) -> list[str]:
    papers = "Against mean or mode imputation (SI), the paper's stack on multiple imputations (MI) {}."
    return [
        *say(found, (c.PAPERS_GAIN, papers), (c.STACK_ON_SI, "The same stack built on SI {}.")),
        *share(found),
        *say(found, (c.STACK_ON_COMPLETE, "With no missing value at all, stacking {}.")),
    ]


def imputation(found: Found) -> list[str]:
    said = say(found, (c.MI_IN_STACK, "Within the stack, MI in place of SI {}."))
    if said and (heaviest := found[c.MI_IN_STACK].heaviest):
        scenario, paired = heaviest
        said.append(f"With the most missing values, in scenario {scenario}, it {in_words(paired)}.")
    return said + say(found, (c.MI_IN_VOTE, "Against ordinary bagging on SI, a vote on MI {}."))


def labels(found: Found) -> list[str]:
    return say(
        found,
        (c.SOUND_GAIN, "With no test labels and a sound set-up, the stack on MI, set against SI, {}."),
        (c.TEST_LABELS, "Giving it the test labels there {}."),
        (c.SOUND_STACK_ON_SI, "The sound stack on SI {}."),
        (c.SOUND_MI_IN_STACK, "Within the sound stack, MI in place of SI {}."),
    )


def set_up(found: Found) -> list[str]:
    said = []
    for words, contrast in (
        ("Values missing completely at random move", c.MASKS),
        ("Hiding the class from imputers moves", c.NO_CLASS),
    ):
        if contrast.change_in_stack in found:
            moved = found[contrast.change_in_stack].overall
            interval = f" ({span(moved.interval)})" if moved.interval else ""
            said.append(f"{words} the stack's gain over SI by {signed(moved.value)}{interval}.")
    if c.TARGETS.change_in_stack in found:  # Two datasets at most have one, so each is given.
        by_dataset = found[c.TARGETS.change_in_stack].overall.by_dataset
        moves = " and by ".join(f"{signed(value)} on {title(str(name))}" for name, value in by_dataset.items())
        said.append(f"The intended class moves it by {moves}.")
    return said + say(found, (c.RFIMPUTE_OVER_MISSFOREST, "rfImpute in place of missForest {}."))


def future_work(found: Found) -> list[str]:
    parts = [
        (c.STACK_BY_COPIES[MOST_COPIES], f"Using {MOST_COPIES} copies in place of {USUAL_COPIES} {{}}."),
        (c.STACK_BY_COPIES[1], "Using one {}."),
        *((own.mi_in_stack, f"Under {name}, MI in place of SI {{}}.") for name, own in c.UNDER.items()),
    ]
    run = {scenario for contrast, _ in parts if contrast in found for scenario in found[contrast].scenarios}
    return [f"These are for the paper's stack in {scenarios(run)}.", *say(found, *parts)] if run else []


PARAGRAPHS = {
    c.IMPUTATION: (stacks, imputation),
    c.LABELS: (labels,),
    c.SET_UP: (set_up,),
    c.FUTURE_WORK: (future_work,),
}


def answer(found: Found, question: str) -> list[str]:
    return [" ".join(said) for paragraph in PARAGRAPHS[question] if (said := paragraph(found))]


def cause(whole: Paired, on_si: Paired, by_imputation: Paired) -> str:
    """Where the gain comes from, in one sentence that the 2020 report repeats."""
    if whole.interval is None:
        return "has too few datasets to say where any gain comes from"
    if not (whole.clear and whole.value > 0):
        return "shows no clear gain to explain"
    if on_si.clear and on_si.value > whole.value / 2:
        return "traces most of the gain to stacking, not to multiple imputation"
    if by_imputation.clear and by_imputation.value > whole.value / 2:
        return "traces most of the gain to multiple imputation"
    return "cannot tell whether the gain comes from stacking or from multiple imputation"


def opening(found: Found) -> list[str]:
    """The answer in a few sentences. The rest stand in their own sections."""
    if not found.keys() >= {c.PAPERS_GAIN, c.STACK_ON_SI, c.MI_IN_STACK}:
        paragraphs = [paragraph for question in PARAGRAPHS for paragraph in answer(found, question)]
        return paragraphs[:2] or ["This folder has no pair of scores to compare yet."]
    whole, on_si, rest = (found[contrast].overall for contrast in (c.PAPERS_GAIN, c.STACK_ON_SI, c.MI_IN_STACK))
    return [
        f"This audit {cause(whole, on_si, rest)}.",
        f"Against filling in means, the paper's stack of five learners {in_words(whole)}. The same stack on means "
        f"{in_words(on_si)}. Using multiple imputation within the stack {in_words(rest)}.",
        *say(found, (c.SOUND_GAIN, "That stack also learns from test labels. Run soundly, without them, it {}.")),
    ]

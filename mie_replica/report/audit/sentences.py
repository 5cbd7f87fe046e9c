"""The audit's opening words. Every number and every verb in them follows from the results."""

from collections.abc import Iterator, Mapping

from mie_replica.analysis.paired import Paired
from mie_replica.report.mie2020.names import title
from mie_replica.studies.audit import controls as c
from mie_replica.studies.audit.arms import MOST_COPIES, USUAL_COPIES
from mie_replica.studies.audit.controls import Contrast
from mie_replica.studies.audit.findings import Finding

Found = Mapping[Contrast, Finding]


def signed(value: float, digits: int = 1) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")


def span(paired: Paired, digits: int = 1) -> str:
    return " to ".join(signed(end, digits) for end in paired.interval) if paired.interval else "one table"


def effect(paired: Paired) -> str:
    """A gain or a loss is named as one only where its interval leaves out zero."""
    if paired.clear:
        return f"{'gains' if paired.value > 0 else 'loses'} {abs(paired.value):.1f} points ({span(paired)})"
    if paired.interval:
        return f"makes no clear difference ({signed(paired.value)}; {span(paired)})"
    return f"differs by {signed(paired.value)} points (one table, so no interval)"


def say(found: Found, *parts: tuple[Contrast, str]) -> list[str]:
    return [words.format(effect(found[contrast].overall)) for contrast, words in parts if contrast in found]


def stacks(found: Found) -> list[str]:
    said = say(
        found,
        (c.PAPERS_GAIN, "Against mean or mode imputation (SI), the paper's stack on multiple imputations (MI) {}."),
        (c.STACK_ON_SI, "The same stack built on SI {}."),
    )
    if c.PAPERS_GAIN in found and c.MI_IN_STACK in found:
        whole, added = found[c.PAPERS_GAIN].overall, found[c.MI_IN_STACK].overall
        if whole.clear and 0 < added.value < whole.value:
            said.append(f"So {1 - added.value / whole.value:.0%} of the gain needs no multiple imputation.")
    return said


def imputation(found: Found) -> list[str]:
    said = say(found, (c.MI_IN_STACK, "Within the stack, MI in place of SI {}."))
    if said and (heaviest := found[c.MI_IN_STACK].heaviest):
        said.append(f"Under the heaviest gaps, scenario {heaviest[0]}, it {effect(heaviest[1])}.")
    return said + say(found, (c.MI_IN_VOTE, "Against ordinary bagging on SI, a vote on MI {}."))


def labels(found: Found) -> list[str]:
    return say(
        found,
        (c.TEST_LABELS, "Training the stack on test labels, as the paper does, {}."),
        (c.SOUND_GAIN, "Trained soundly, the stack {} against SI."),
        (c.SOUND_OVER_FOREST, "Against one random forest on SI, it {}."),
    )


def set_up(found: Found) -> list[str]:
    changes = {
        "true MCAR": c.MASKS[0],
        "the intended classes": c.TARGETS[0],
        "imputers without the class": c.NO_CLASS[0],
    }
    moves = {name: found[contrast].overall for name, contrast in changes.items() if contrast in found}
    # With two tables at most, the intended classes have no useful interval, so their own values are given.
    own = moves.pop("the intended classes", None)
    said = [
        f"With {name} the stack's lead moves by {signed(p.value)} ({span(p)})." for name, p in moves.items() if p.clear
    ]
    if unclear := [name for name, paired in moves.items() if paired.interval and not paired.clear]:
        said.append(f"The stack's lead does not clearly change with {' or with '.join(unclear)}.")
    if own:
        tables = " and by ".join(f"{signed(value)} on {title(str(name))}" for name, value in own.by_table.items())
        said.append(f"With the intended class the lead moves by {tables}.")
    return said + say(found, (c.RFIMPUTE_OVER_MISSFOREST, "rfImpute in place of missForest {}."))


def future_work(found: Found) -> list[str]:
    return say(
        found,
        (c.STACK_BY_COPIES[MOST_COPIES], f"A stack on {MOST_COPIES} copies in place of {USUAL_COPIES} {{}}."),
        *((contrasts[0], f"Under {name}, MI within the stack {{}}.") for name, contrasts in c.UNDER.items()),
    )


def sentences(found: Found) -> Iterator[str]:
    for paragraph in (stacks, imputation, labels, set_up, future_work):
        if said := paragraph(found):
            yield " ".join(said)

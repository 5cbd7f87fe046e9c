"""What a reader must know to weigh the results. docs/study-2017.md has the reasons."""

from collections import Counter
from collections.abc import Collection

from mie_replica.report.model import Bullets
from mie_replica.stats.samples import counted
from mie_replica.studies.binary2017.analysis import Analysis2017
from mie_replica.studies.binary2017.datasets import PAPERS_OWN, STAND_IN
from mie_replica.studies.binary2017.grid import METHODS

UNAVAILABLE = (
    "Of the paper's 14 datasets, 13 are unidentified or private, and its own tables and figures were not available to "
    "us. So no number here is compared with one of the paper's: each claim is judged by its direction."
)
RULES = (
    "Error reduction is against MD, which fills nothing in. A percent in a claim is the rate of missing values. A gain "
    "counts as significant where more than half of the datasets that have three runs or more show it in a paired "
    "t-test, at each rate named."
)
_LEAK = (
    "As in the paper, the whole dataset is imputed, class included, before the folds are cut. Test rows therefore "
    "shape the training rows, so these scores are not estimates of accuracy on new data; --protocol sound gives those."
)
_SOUND = "The sound protocol imputes inside each training fold. The paper did not, so this is a different experiment."

ASSUMED = Bullets(
    "Where the paper is silent",
    [
        "The number of missing values in a row is rounded, and at least 1. The class is never missing.",
        "MF grows 100 trees for at most 10 iterations. MILR runs 5 iterations. MIEM treats every column as nominal.",
        "HD gives a missing value at the top of a column the column's last observed value.",
        "Imputers see the class. The five models of MILR and of MIEM are combined by their mean class probabilities.",
        "The learners keep Weka 3.9.3's defaults, and a test fold holds the original, complete rows.",
        "Error reduction is computed from mean accuracies, in which every dataset weighs the same.",
    ],
)


def protocol_note(analysis: Analysis2017) -> list[str]:
    """Only imputers differ between the protocols."""
    return [_SOUND if analysis.sound else _LEAK] if analysis.imputers else []


def short_protocol_note(analysis: Analysis2017) -> str:
    """For a table or figure, which may be read without the page."""
    if analysis.sound:
        return "Imputed inside each training fold."
    return "Imputed before the folds were cut, with the test rows and their classes in view."


def unmoved(analysis: Analysis2017) -> list[str]:
    """With its default gamma the SVM can be blind to a dataset, and then no imputer gains or loses."""
    scores = analysis.rows.groupby(["dataset", "learner"], sort=False)["accuracy"].agg(["nunique", "count"])
    same = scores[(scores["nunique"] == 1) & (scores["count"] >= len(METHODS))].index
    listed = "; ".join(f"{learner} on {analysis.title(name)}" for name, learner in same)
    note = f"One score under every method, as where a model always names the commoner class: {listed}."
    return [note] if listed else []


def kinds(analysis: Analysis2017, shown: Collection[str]) -> str:
    """What sorts of dataset these are: "SPECT and 2 stand-ins"."""
    origins = Counter(analysis.origins[name] for name in shown)
    said = {PAPERS_OWN: "SPECT", STAND_IN: counted(origins[STAND_IN], STAND_IN)}
    return " and ".join(said.get(origin, f"{count} {origin}") for origin, count in origins.items())

"""What we know of why a published number is not ours. Each is shown as a note, and changes no verdict."""

from mie_replica.studies.mie2020.grid import STACKED
from mie_replica.studies.mie2020.published import ACCURACY_TABLES, COMPLETE_TABLE, Key

_CHANCE = "Chance alone puts about 1 number in 20 outside its interval."
_RANKS = "Ranks and their tests move with any method's accuracy, such as that of the stacks or of MICE_Hom."
_STACKS = (
    "In our shipped results the stacks lie above the paper's, most where much is missing. Ruled out: five equal "
    "copies, which cost a stack little; and the splits or the missing values, since MD, SI and RFI agree. On the "
    "one large dataset where we could check them, our estimates are within 2 points, but 3 to 4 too high with PART."
)
_MICE_VOTE = (
    "In our shipped results this vote lies above the paper's. Five equal copies would lower the same learners' "
    "accuracy, but we cannot tell whether the authors had them. Ruled out: how the vote is counted or "
    "estimated, since EMB_Hom shares both and is not too high."
)


def inference(key: Key) -> str:
    if key.table in ACCURACY_TABLES.values() and key.method in ("MD", "SI"):
        return (
            "Flags' column types were inferred from the MD and SI cells, so agreement here is no independent evidence"
        )
    return ""


def explanation(key: Key) -> str:
    if key.dataset == "lsvt" and key.learner in ("NB", "PART"):
        return "the paper's value equals the accuracy on the training rows"
    if key.dataset == "epileptic_seizure" and key.learner in ("J48", "SMO"):
        return "Weka breaks ties by the order of the classes, and gives the paper's value with them sorted"
    if key.dataset == "hill_valley" and key.learner == "SMO":
        return "SMO is numerically unstable on this dataset"
    if key.table == ACCURACY_TABLES["RF"] and key.scenario == "5":
        return "the paper's row 5 repeats its row 4"
    return ""


def ruled_out(key: Key) -> str:
    """For a difference that has no explanation. docs/results.md has the evidence."""
    if key.table == COMPLETE_TABLE:
        return "Ruled out: chance, since this learner draws no random numbers."
    if key.table not in ACCURACY_TABLES.values():
        return _RANKS
    if key.method in STACKED:
        return _STACKS
    return _MICE_VOTE if key.method == "MICE_Hom" and key.learner in ("J48", "PART", "RF") else _CHANCE

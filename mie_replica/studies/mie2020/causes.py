"""What we know of why a published number is not ours. Each is shown as a note, and changes no verdict."""

from mie_replica.studies.mie2020.published import ACCURACY_TABLES, COMPLETE_TABLE, Key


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
    """For a difference that has no explanation."""
    if key.table == COMPLETE_TABLE:
        return "Ruled out: chance, since this learner draws no random numbers."
    return "Chance alone puts about 1 number in 20 outside its interval."

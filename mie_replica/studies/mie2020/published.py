"""The 1,035 numbers of the paper's Tables 2 and 4 to 14, as printed. They are only ever compared with."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from mie_replica.studies.mie2020.grid import LEARNERS

COMPLETE_TABLE = 2
RANK_TABLES = dict(zip(LEARNERS, range(4, 9), strict=True))
FRIEDMAN_TABLE = 9
ACCURACY_TABLES = dict(zip(LEARNERS, range(10, 15), strict=True))
AVERAGE = "average"


class Key(NamedTuple):
    table: int
    dataset: str = ""
    scenario: str = ""
    learner: str = ""
    method: str = ""


@dataclass(frozen=True)
class Printed:
    """Text, because the digits that were printed say how closely a value can be matched."""

    value: str
    sd: str
    starred: bool | None


@cache
def published() -> dict[Key, Printed]:
    rows = csv.reader((files(__package__) / "published.csv").read_text(encoding="utf-8").splitlines()[1:])
    return {
        Key(int(table), *names): Printed(value, sd, starred == "1" if starred else None)
        for table, *names, value, sd, starred in rows
    }


def explanation(key: Key) -> str:
    """What is known to be odd about a printed number. It is shown as a note and changes no verdict."""
    if key.dataset == "lsvt" and key.learner in ("NB", "PART"):
        return "the paper's value equals the accuracy on the training rows"
    if key.dataset == "epileptic_seizure" and key.learner in ("J48", "SMO"):
        return "Weka breaks ties by the order of the classes, and gives the paper's value with them sorted"
    if key.dataset == "hill_valley" and key.learner == "SMO":
        return "SMO is numerically unstable on this table"
    if key.table == ACCURACY_TABLES["RF"] and key.scenario == "5":
        return "the paper's row 5 repeats its row 4"
    return ""

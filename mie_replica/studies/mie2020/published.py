"""The 1,035 numbers of the paper's Tables 2 and 4 to 14, as printed. They are only ever compared with."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from mie_replica.studies.mie2020.grid import LEARNERS
from mie_replica.studies.mie2020.notes import title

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

    @property
    def name(self) -> str:
        """As the paper would spell it, such as "Table 10, scenario 7, J48_EMB_SE"."""
        row = {"": title(self.dataset), AVERAGE: "average rank"}.get(self.scenario, f"scenario {self.scenario}")
        return f"Table {self.table}, {row}, {'_'.join(filter(None, (self.learner, self.method)))}"

    @property
    def anchor(self) -> str:
        return "-".join(filter(None, ("table", *map(str, self))))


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

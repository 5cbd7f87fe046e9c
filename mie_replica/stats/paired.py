"""A mean difference with its interval across tables. The table is the unit: its own scores share their test rows."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from mie_replica.stats.intervals import LEVEL, Interval
from mie_replica.stats.samples import settle


@dataclass(frozen=True, eq=False)
class Paired:
    by_table: "pd.Series[float]"

    @classmethod
    def of(cls, differences: "pd.Series[float]") -> "Paired":
        """From differences whose index has a level `dataset`. Each table weighs the same."""
        return cls(differences.groupby("dataset", sort=False).mean().transform(settle))

    @cached_property
    def value(self) -> float:
        return float(settle(np.asarray(self.by_table.mean())))

    @cached_property
    def interval(self) -> Interval | None:
        """Student's. One table gives none, and neither do tables that all agree: a width of zero would be false."""
        if self.by_table.nunique() < 2:
            return None
        count = len(self.by_table)
        half_width = float(special.stdtrit(count - 1, (1 + LEVEL) / 2) * self.by_table.std() / math.sqrt(count))
        return self.value - half_width, self.value + half_width

    @property
    def clear(self) -> bool:
        """Whether the interval lies on one side of zero."""
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)

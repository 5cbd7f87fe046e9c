"""A mean difference with its interval across datasets. The dataset is the unit: its scores share test rows."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mie_replica.stats.intervals import Interval, t_quantile
from mie_replica.stats.samples import settle

FEWEST_DATASETS = 3
"""Two say too little about the spread between datasets for an interval."""


@dataclass(frozen=True, eq=False)
class Paired:
    by_dataset: pd.Series[float]

    @classmethod
    def of(cls, differences: pd.Series[float]) -> Paired:
        """From differences whose index has a level `dataset`. Each dataset weighs the same."""
        return cls(differences.groupby("dataset", sort=False).mean().transform(settle))

    @cached_property
    def value(self) -> float:
        return float(settle(np.asarray(self.by_dataset.mean())))

    @cached_property
    def interval(self) -> Interval | None:
        """Student's. Datasets that all agree give none: a width of zero would be false."""
        if len(self.by_dataset) < FEWEST_DATASETS or self.by_dataset.nunique() < 2:
            return None
        count = len(self.by_dataset)
        half_width = float(t_quantile(count - 1) * self.by_dataset.std() / math.sqrt(count))
        return self.value - half_width, self.value + half_width

    @property
    def clear(self) -> bool:
        """Whether the interval lies on one side of zero."""
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)

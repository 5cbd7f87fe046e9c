"""How far the estimates err, from the cells that are known at both sizes. See docs/estimates.md."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from mie_replica.data.table import Floats
from mie_replica.stats.correlation import correlated_normals, correlations, shared_correlation
from mie_replica.stats.intervals import t_quantile
from mie_replica.stats.redraws import REDRAWS
from mie_replica.stats.samples import Errors
from mie_replica.studies.mie2020.cuts import COPY_OF
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS, METHODS, SCENARIOS, STACKED
from mie_replica.studies.mie2020.scaling import HEAVY_SCENARIOS, SLOPE, estimate

AXES: dict[str, list[Any]] = {
    "dataset": list(COPY_OF),
    "learner": list(LEARNERS),
    "scenario": list(SCENARIOS),
    "method": list(METHODS),
}
FAMILIES = (
    dict.fromkeys(METHODS, "one model") | {"MICE_Hom": "vote", "EMB_Hom": "vote"} | dict.fromkeys(STACKED, "stack")
)
# Errors of one kind share a size.
KIND = ["family", "own_anchor", "heavy", "tree"]
NOISY_TEST_ROWS = 500
"""A test set of this size doubles an error's variance, by its own noise."""
TEST_ROWS = {name: own.rows * (1 - own.split.share(own.rows)) for name, own in DATASETS.items()}


def with_kinds(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.assign(
        family=cells["method"].map(FAMILIES),
        heavy=cells["scenario"].isin(HEAVY_SCENARIOS),
        tree=cells["learner"].isin(["J48", "PART"]) & ~cells["method"].isin(STACKED),
    )


def trial_errors(known: pd.DataFrame, slope: float = SLOPE) -> pd.DataFrame:
    """Each known cell's `error`, over its repeats, when it is estimated as if it were not known.

    It is estimated once from the complete data alone, and once with the other scenarios known too.
    """
    complete, gapped = known[known["method"] == COMPLETE], known[known["method"] != COMPLETE]
    trials = [estimate(gapped, complete, slope)]
    for scenario, cells in gapped.groupby("scenario"):
        trials.append(estimate(cells, known[known["scenario"] != scenario], slope).query("own_anchor"))
    tried = pd.concat(trials).dropna(subset="estimate")
    errors = tried.assign(error=tried["estimate"] - tried["full"])
    return with_kinds(errors.groupby([*AXES, "own_anchor"], as_index=False)[["error"]].mean())


def widening(cells: pd.DataFrame, noisy_rows: int = NOISY_TEST_ROWS) -> Floats:
    """How many times larger each cell's error is for its dataset's few test rows."""
    return np.asarray(np.sqrt(1 + noisy_rows / cells["dataset"].map(TEST_ROWS)))


def root_mean_square(errors: pd.DataFrame, by: Sequence[str], noisy_rows: int = NOISY_TEST_ROWS) -> pd.Series[float]:
    """As on a dataset with very many test rows. Each dataset weighs the same."""
    squares = errors.assign(square=(errors["error"] / widening(errors, noisy_rows)) ** 2)
    return squares.groupby([*by, "dataset"])["square"].mean().groupby(list(by)).mean() ** 0.5


class Calibration:
    def __init__(self, errors: pd.DataFrame) -> None:
        self.trials, self.sizes = errors, root_mean_square(errors, KIND)
        # One dataset's errors are far from independent, so each dataset counts once.
        self.freedom = int(errors.groupby("family")["dataset"].nunique().min())

    def size_of(self, cells: pd.DataFrame) -> Floats:
        """The standard deviation of each cell's error."""
        return np.asarray(widening(cells) * self.sizes.loc[pd.MultiIndex.from_frame(with_kinds(cells)[KIND])])

    @cached_property
    def correlations(self) -> list[Floats]:
        """A matrix for each of the axes, from the errors of estimates that rest on the complete data alone."""
        errors = self.trials[~self.trials["own_anchor"]]
        standard = errors.set_index(list(AXES))["error"] / self.size_of(errors)
        cube = _cube(standard)
        between_datasets, *others = (correlations(cube, axis) for axis in range(len(AXES)))
        return [shared_correlation(between_datasets), *others]


def covered(errors: pd.DataFrame) -> pd.Series[bool]:
    """Whether each error lies inside the interval that a calibration without its dataset gives."""
    inside = np.zeros(len(errors), dtype=bool)
    for dataset in errors["dataset"].unique():
        own = (errors["dataset"] == dataset).to_numpy()
        others = Calibration(errors[~own])
        inside[own] = errors.loc[own, "error"].abs() <= t_quantile(others.freedom) * others.size_of(errors[own])
    return pd.Series(inside, index=errors.index)


def _cube(values: pd.Series[float]) -> Floats:
    """With NaN where there is no value."""
    whole = values.reindex(pd.MultiIndex.from_tuples(product(*AXES.values())))
    return np.asarray(whole, dtype=np.float64).reshape([len(names) for names in AXES.values()])


class EstimationErrors:
    """Joint draws of the errors of some estimated cells."""

    def __init__(self, calibration: Calibration, cells: pd.DataFrame) -> None:
        cells = cells.drop_duplicates(list(AXES))
        sizes = _cube(pd.Series(calibration.size_of(cells), index=pd.MultiIndex.from_frame(cells[list(AXES)])))
        draws = np.nan_to_num(sizes) * correlated_normals(calibration.correlations, REDRAWS)
        self._draws = dict(zip(AXES["dataset"], draws.reshape(REDRAWS, len(sizes), -1).swapaxes(0, 1), strict=True))
        self._places = {key: at for at, key in enumerate(product(LEARNERS, SCENARIOS, METHODS))}
        self._freedom = calibration.freedom

    def __call__(self, datasets: Sequence[str], keys: Sequence[tuple[str, int, str]], estimated: Floats) -> Errors:
        draws, columns = np.zeros((REDRAWS, *estimated.shape)), [self._places[key] for key in keys]
        for at, (dataset, shares) in enumerate(zip(datasets, estimated, strict=True)):
            if shares.any():
                draws[:, at] = shares * self._draws[dataset][:, columns]
        return Errors(draws, self._freedom)

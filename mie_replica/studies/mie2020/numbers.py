"""Our value for each cell of the paper's Tables 2 and 4 to 14, and what stands in the way of comparing it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
import pandas as pd

from mie_replica.stats.intervals import FEWEST_REPEATS, friedman_interval, mean_intervals, rank_intervals
from mie_replica.stats.ranks import ALPHA, UndefinedError, friedman, friedman_p
from mie_replica.stats.samples import Sample, counted
from mie_replica.stats.verdicts import Basis, OurValue
from mie_replica.studies.mie2020.analysis import Analysis2020, Block
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import COMPLETE, CONTROL, METHODS, REPEATS, SCENARIOS
from mie_replica.studies.mie2020.published import (
    ACCURACY_TABLES,
    AVERAGE,
    COMPLETE_TABLE,
    FRIEDMAN_TABLE,
    RANK_TABLES,
    Key,
)
from mie_replica.studies.mie2020.stars import Stars


@dataclass(frozen=True)
class Number(OurValue):
    """Our value, with what it rests on and what the paper prints beside it."""

    sample: Sample = field(default_factory=lambda: Sample({}))
    sd: float | None = None
    stars: Stars | None = None
    stars_comparable: bool = False
    note: str = ""
    by_dataset: Mapping[str, float] = field(default_factory=dict)
    """The values that it is the mean of."""
    settings: tuple[str, ...] = ()
    """The labels of the changed settings that it rests on."""

    @property
    def basis(self) -> Basis | None:
        if self.value is None:
            return None
        return Basis.ESTIMATED if self.sample.estimated else Basis.MEASURED


type Numbers = Iterator[tuple[Key, Number]]


def shortcomings(sample: Sample, repeats: int) -> tuple[str, ...]:
    found = []
    if set(sample.datasets) != set(DATASETS):
        found.append(f"over {counted(len(sample.datasets), 'dataset')}, not the paper's {len(DATASETS)}")
    if sample.repeats < repeats:
        found.append(f"too few repeats to judge (a dataset has {sample.repeats}; this needs {repeats})")
    return tuple(found)


def _rank_obstacles(block: Block) -> tuple[str, ...]:
    # Fewer repeats leave more noise in each mean, and that pulls mean ranks towards the middle.
    fewer = (f"ranks {len(block.methods)} of the {len(METHODS)} methods",) if block.methods != METHODS else ()
    return shortcomings(block.sample, REPEATS) + fewer


def _complete(analysis: Analysis2020, learner: str) -> Numbers:
    rows = analysis.rows[(analysis.rows["method"] == COMPLETE) & (analysis.rows["learner"] == learner)]
    for dataset, own in rows.groupby("dataset"):
        key, values = Key(COMPLETE_TABLE, str(dataset), learner=learner), own["accuracy"].dropna().to_numpy()
        obstacles = tuple(f"failed: {status}" for status in own["status"][own["accuracy"].isna()].unique())
        if not len(values):
            yield key, Number(obstacles=obstacles)
            continue
        sample, interval = Sample({key.dataset: values[:, None]}), None
        if learner == "RF" and len(values) < REPEATS:
            obstacles = (f"{len(values)} of the paper's {REPEATS} seeds", *obstacles)
        elif learner == "RF":
            [interval] = mean_intervals(sample, REPEATS)
        sd = float(values.std(ddof=1)) if len(values) > 1 else None
        yield key, Number(float(values.mean()), interval, repeatable=True, obstacles=obstacles, sample=sample, sd=sd)


def _ranks(analysis: Analysis2020, learner: str, label: str, blocks: dict[int, Block]) -> Numbers:
    """One row: a scenario's mean ranks, or their average over several scenarios."""
    smallest = min(blocks.values(), key=lambda block: (len(block.sample.datasets), block.sample.repeats))
    keys = [Key(RANK_TABLES[learner], "", label, learner, method) for method in smallest.methods]
    try:
        values = np.mean([block.ranks() for block in blocks.values()], axis=0)
    except UndefinedError as reason:
        yield from ((key, Number(obstacles=(str(reason),))) for key in keys)
        return
    obstacles = tuple(dict.fromkeys(found for block in blocks.values() for found in _rank_obstacles(block)))
    if label == AVERAGE and len(blocks) < len(SCENARIOS):
        obstacles += (f"over {len(blocks)} of the {len(SCENARIOS)} scenarios",)
    intervals, sample = {}, max((block.sample for block in blocks.values()), key=lambda own: len(own.estimated))
    if obstacles:
        sample = replace(smallest.sample, estimated=sample.estimated)
    else:
        # A repeat is redrawn in all scenarios at once, since their masks share features.
        sample = analysis.scores.sample([(learner, scenario, method) for scenario in blocks for method in METHODS])
        intervals = dict(zip(keys, rank_intervals(sample, REPEATS, groups=len(blocks)), strict=True))
    by_dataset = pd.concat(block.dataset_ranks() for block in blocks.values()).groupby(level=0, sort=False).mean()
    for key, value in zip(keys, values, strict=True):
        own = dict(by_dataset[key.method])
        yield key, Number(float(value), intervals.get(key), obstacles=obstacles, sample=sample, by_dataset=own)


def _friedman(block: Block) -> Number:
    sample, obstacles = block.sample, _rank_obstacles(block)
    try:
        test = friedman(sample.means)
    except UndefinedError as reason:
        return Number(obstacles=(str(reason),), sample=sample)
    interval = None if obstacles else friedman_interval(sample, REPEATS)
    redrawn = friedman_p(sample.redrawn) < ALPHA
    stars = Stars(sample, test.p, redrawn, test.iman_davenport_p, test.iman_davenport_p < ALPHA)
    return Number(test.p, interval, obstacles=obstacles, sample=sample, stars=stars, stars_comparable=not obstacles)


def _accuracies(analysis: Analysis2020, learner: str) -> Numbers:
    tests = analysis.against_control[learner]
    # One adjustment spans the table, so each star depends on all its tests.
    whole = sum(not shortcomings(test.sample, REPEATS) for test in tests.values()) == len(SCENARIOS) * (
        len(METHODS) - 1
    )
    for scenario, method in product(SCENARIOS, METHODS):
        key = Key(ACCURACY_TABLES[learner], "", str(scenario), learner, method)
        sample = analysis.scores.sample([(learner, scenario, method)])
        if not sample.datasets:
            if sample.failed:
                yield key, Number(obstacles=(f"failed on every dataset ({counted(sample.failed, 'result')})",))
            continue
        mean, obstacles = float(sample.means.mean()), shortcomings(sample, FEWEST_REPEATS)
        interval = None if obstacles else mean_intervals(sample, REPEATS)[0]
        stars, note = tests.get((scenario, method)), ""
        if stars and stars.sample.datasets != sample.datasets:
            note = f"stars are over the {len(stars.sample.datasets)} datasets shared with {CONTROL}"
        elif not stars and method != CONTROL:
            note = f"no stars: Wilcoxon's test needs 2 or more datasets shared with {CONTROL}"
        by_dataset = dict(zip(sample.datasets, sample.means[:, 0], strict=True))
        number = Number(mean, interval, obstacles=obstacles, sample=sample, note=note, by_dataset=by_dataset)
        yield key, replace(number, stars=stars, stars_comparable=whole)


def our_numbers(analysis: Analysis2020) -> dict[Key, Number]:
    """Every cell that the run attempted."""
    numbers: dict[Key, Number] = {}
    for learner, blocks in analysis.blocks.items():
        numbers.update(_complete(analysis, learner))
        numbers.update(_accuracies(analysis, learner))
        for scenario, block in blocks.items():
            numbers.update(_ranks(analysis, learner, str(scenario), {scenario: block}))
            numbers[Key(FRIEDMAN_TABLE, "", str(scenario), learner)] = _friedman(block)
        if blocks:
            # Ranks can be averaged only over scenarios that rank the same methods.
            methods = max((block.methods for block in blocks.values()), key=len)
            alike = {scenario: block for scenario, block in blocks.items() if block.methods == methods}
            numbers.update(_ranks(analysis, learner, AVERAGE, alike))
    return numbers

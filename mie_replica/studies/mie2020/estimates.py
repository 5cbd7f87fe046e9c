"""Our value for each cell of the paper's Tables 2 and 4 to 14, and what stands in the way of comparing it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mie_replica.stats.intervals import FEWEST_REPEATS, Interval, friedman_interval, mean_intervals, rank_intervals
from mie_replica.stats.ranks import ALPHA, UndefinedError, friedman
from mie_replica.stats.samples import Sample, counted
from mie_replica.stats.verdicts import Estimate
from mie_replica.studies.mie2020.analysis import CONTROL, Analysis2020, Block
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS, METHODS, REPEATS, SCENARIOS
from mie_replica.studies.mie2020.published import (
    ACCURACY_TABLES,
    AVERAGE,
    COMPLETE_TABLE,
    FRIEDMAN_TABLE,
    RANK_TABLES,
    Key,
    paper_tables,
)

_FEW_REPEATS = "too few repeats to judge"


@dataclass(frozen=True)
class Stars:
    """The paper's test, then its alternative: Iman and Davenport's in Table 9, the textbook's in Tables 10 to 14."""

    p: float
    star: bool
    other_p: float
    other_star: bool
    comparable: bool


@dataclass(frozen=True)
class Number:
    estimate: Estimate
    tables: int = 0
    repeats: int = 0
    sd: float | None = None
    stars: Stars | None = None
    notes: tuple[str, ...] = ()

    @property
    def lacks_only_repeats(self) -> bool:
        return len(self.estimate.obstacles) == 1 and self.estimate.obstacles[0].startswith(_FEW_REPEATS)


Numbers = Iterator[tuple[Key, Number]]


def _number(estimate: Estimate, sample: Sample, stars: Stars | None = None, *notes: str) -> Number:
    return Number(estimate, len(sample.tables), sample.repeats, stars=stars, notes=(*sample.omissions(), *notes))


def _obstacles(sample: Sample, repeats: int) -> tuple[str, ...]:
    found = []
    if set(sample.tables) != set(paper_tables()):
        found.append(f"over {counted(len(sample.tables), 'table')}, not the paper's {len(paper_tables())}")
    if sample.repeats < repeats:
        found.append(f"{_FEW_REPEATS} ({sample.repeats}; this needs {repeats})")
    return tuple(found)


def _rank_obstacles(block: Block) -> tuple[str, ...]:
    # Fewer repeats leave more noise in each mean, and that pulls mean ranks towards the middle.
    fewer = (f"ranks {len(block.names)} of the {len(METHODS)} methods",) if block.names != METHODS else ()
    return _obstacles(block.sample, REPEATS) + fewer


def _complete(analysis: Analysis2020, learner: str) -> Numbers:
    rows = analysis.rows[(analysis.rows["method"] == COMPLETE) & (analysis.rows["learner"] == learner)]
    for table, own in rows.groupby("dataset"):
        key, values = Key(COMPLETE_TABLE, str(table), learner=learner), own["accuracy"].dropna().to_numpy()
        failures = tuple(dict.fromkeys(f"failed: {status}" for status in own["status"][own["accuracy"].isna()]))
        if not len(values):
            yield key, Number(Estimate(obstacles=failures))
            continue
        interval, obstacles = None, failures
        if learner == "RF" and len(values) < REPEATS:
            obstacles = (f"{len(values)} of the paper's {REPEATS} seeds", *failures)
        elif learner == "RF":
            [interval] = mean_intervals(Sample({key.dataset: values[:, None]}), REPEATS)
        sd = float(values.std(ddof=1)) if len(values) > 1 else None
        yield key, Number(Estimate(float(values.mean()), interval, True, obstacles), 1, len(values), sd)


def _ranks(analysis: Analysis2020, learner: str, label: str, blocks: dict[int, Block], *more: str) -> Numbers:
    """One row: a scenario's mean ranks, or their average over several scenarios."""
    smallest = min(blocks.values(), key=lambda block: (len(block.sample.tables), block.sample.repeats))
    keys = [Key(RANK_TABLES[learner], "", label, learner, method) for method in smallest.names]
    try:
        values = np.mean([block.ranks() for block in blocks.values()], axis=0)
    except UndefinedError as reason:
        yield from ((key, Number(Estimate(obstacles=(str(reason),)))) for key in keys)
        return
    obstacles = (*dict.fromkeys(found for block in blocks.values() for found in _rank_obstacles(block)), *more)
    intervals: list[Interval | None] = [None] * len(keys)
    if not obstacles:
        # A repeat is redrawn in all scenarios at once, since their masks share features.
        sample = analysis.scores.sample([(learner, scenario, method) for scenario in blocks for method in METHODS])
        intervals = [*rank_intervals(sample, REPEATS, groups=len(blocks))]
    for key, value, interval in zip(keys, values, intervals, strict=True):
        yield key, _number(Estimate(float(value), interval, obstacles=obstacles), smallest.sample)


def _friedman(block: Block) -> Number:
    try:
        test = friedman(block.sample.means)
    except UndefinedError as reason:
        return _number(Estimate(obstacles=(str(reason),)), block.sample)
    obstacles = _rank_obstacles(block)
    interval = None if obstacles else friedman_interval(block.sample, REPEATS)
    stars = Stars(test.p, test.p < ALPHA, test.iman_davenport_p, test.iman_davenport_p < ALPHA, not obstacles)
    return _number(Estimate(test.p, interval, obstacles=obstacles), block.sample, stars)


def _accuracies(analysis: Analysis2020, learner: str) -> Numbers:
    tests = analysis.against_control[learner]
    # One adjustment spans the table, so each star depends on all its tests.
    whole = sum(not _obstacles(test.sample, REPEATS) for test in tests.values()) == len(SCENARIOS) * (len(METHODS) - 1)
    for scenario, method in ((scenario, method) for scenario in SCENARIOS for method in METHODS):
        key = Key(ACCURACY_TABLES[learner], "", str(scenario), learner, method)
        sample = analysis.scores.sample([(learner, scenario, method)])
        if not sample.tables:
            if sample.failed:
                yield key, Number(Estimate(obstacles=(f"failed on every table ({counted(sample.failed, 'result')})",)))
            continue
        obstacles = _obstacles(sample, FEWEST_REPEATS)
        interval = None if obstacles else mean_intervals(sample, REPEATS)[0]
        stars, notes = None, []
        if test := tests.get((scenario, method)):
            stars = Stars(test.p, test.star, test.textbook_p, test.textbook_star, whole)
            if test.sample.tables != sample.tables:
                notes.append(f"stars are over the {len(test.sample.tables)} tables shared with {CONTROL}")
        elif method != CONTROL:
            notes.append(f"no stars: Wilcoxon's test needs 2 or more tables shared with {CONTROL}")
        yield key, _number(Estimate(float(sample.means.mean()), interval, obstacles=obstacles), sample, stars, *notes)


def our_numbers(analysis: Analysis2020) -> dict[Key, Number]:
    """Every cell that the run attempted."""
    numbers: dict[Key, Number] = {}
    for learner in LEARNERS:
        numbers.update(_complete(analysis, learner))
        numbers.update(_accuracies(analysis, learner))
        for scenario, block in analysis.blocks[learner].items():
            numbers.update(_ranks(analysis, learner, str(scenario), {scenario: block}))
            numbers[Key(FRIEDMAN_TABLE, "", str(scenario), learner)] = _friedman(block)
        if blocks := analysis.widest_blocks(learner):
            fewer = [f"over {len(blocks)} of the {len(SCENARIOS)} scenarios"] if len(blocks) < len(SCENARIOS) else []
            numbers.update(_ranks(analysis, learner, AVERAGE, blocks, *fewer))
    return numbers

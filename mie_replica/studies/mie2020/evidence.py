"""The observations that the paper's claims are made of. Each raises UndefinedError where the run cannot tell.

An array's first axis is our results and then each redraw of them, so that a check is made on all at once.
"""

from collections.abc import Collection, Sequence
from itertools import combinations, compress, product
from typing import Literal, NamedTuple

import numpy as np

from mie_replica.data.table import Booleans, Floats, Integers
from mie_replica.stats.claims import Asserts, Observation, Support, shortfall
from mie_replica.stats.ranks import ALPHA, UndefinedError, critical_difference, friedman_p, ranks
from mie_replica.stats.samples import Sample, Scores, counted
from mie_replica.studies.mie2020.analysis import IMPUTERS, KINDS, Analysis2020
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import COMPLETE, CONTROL, LEARNERS, METHODS, REPEATS, SCENARIOS

# In how many of the scenarios a claim expects a significant difference.
type HowOften = Literal["always", "mostly", "sometimes", "only sometimes", "never"]
type Names = Sequence[str]


class Grid(NamedTuple):
    values: Floats
    """By redraw, dataset, scenario and column."""
    support: Support

    @property
    def means(self) -> Floats:
        return np.asarray(self.values.mean(axis=(1, 2)))

    @property
    def mean_ranks(self) -> Floats:
        """By redraw, scenario and column."""
        return np.asarray(ranks(self.values).mean(axis=1))


def listing(names: Names, values: Floats | Integers, digits: str = ".2f", highest_first: bool = False) -> str:
    """Of our own results, which come first in `values`."""
    ordered = sorted(zip(names, values[0], strict=True), key=lambda pair: -pair[1] if highest_first else pair[1])
    return ", ".join(f"{name} {value:{digits}}" for name, value in ordered)


def in_order(names: Names, values: Floats | Integers, places: dict[str, int]) -> Booleans:
    """Whether each name has its place, counted from 1 for the lowest value. A tie gives nobody the place."""
    found = ranks(-values.astype(float))
    alone = [(found[..., names.index(name)] == at) & ((found == at).sum(axis=-1) == 1) for name, at in places.items()]
    return np.asarray(np.all(alone, axis=0))


def _where(scenarios: Collection[int]) -> str:
    return "" if len(scenarios) == len(SCENARIOS) else f" in one of scenarios {', '.join(map(str, scenarios))}"


def _support(samples: Sequence[Sample], scenarios: int, wanted: int, papers: int = len(DATASETS)) -> Support:
    """The smallest sample names the datasets, so that no claim seems to rest on more than each of its parts does."""
    shortfalls = (
        *shortfall("datasets", (len(sample.datasets) for sample in samples), papers),
        *shortfall("scenarios", [scenarios], wanted),
        *shortfall("repeats", (len(own) for sample in samples for own in sample.by_dataset.values()), REPEATS),
    )
    estimated = dict.fromkeys(name for sample in samples for name in sample.estimated)
    return Support(min((sample.datasets for sample in samples), key=len), shortfalls, papers, tuple(estimated))


def _significant(
    hits: Floats | Integers, scenarios: int, expected: HowOften, evidence: str, support: Support
) -> Observation:
    """`hits` has a column for each method. `scenarios` counts those that the claim is about, run or not."""
    holds = np.all(
        {
            "always": hits == scenarios,
            "mostly": hits > scenarios / 2,
            "sometimes": hits > 0,
            "only sometimes": (hits > 0) & (hits < scenarios),
            "never": hits == 0,
        }[expected],
        axis=1,
    )
    # "Only sometimes" asserts both, so a smaller run can settle it neither way.
    denies = expected == "never" or (expected == "only sometimes" and holds[0])
    return Observation(holds, evidence, support, Asserts.NO_DIFFERENCE if denies else Asserts.DIFFERENCE)


class Evidence2020:
    def __init__(self, analysis: Analysis2020) -> None:
        self.analysis = analysis

    def of_kind(self, kind: str) -> set[str]:
        return {name for name in self.analysis.datasets if kind in ("", self.analysis.kinds.get(name))}

    def _grid(
        self, scores: Scores, columns: Sequence[tuple[str, str]], scenarios: Collection[int], only: set[str], kind: str
    ) -> Grid:
        """In as many of the scenarios as any dataset has whole, on the datasets and repeats that lack none of those."""

        def keys(chosen: Collection[int]) -> list[tuple[str, int, str]]:
            return [(learner, at, method) for at, (learner, method) in product(chosen, columns)]

        present = scores.together(keys(scenarios)).reshape(len(scenarios), -1)
        found = list(compress(scenarios, map(all, present)))
        if not (sample := scores.sample(keys(found), only)).datasets:
            methods = tuple(dict.fromkeys(method for _, method in columns))
            names = "all seven methods" if methods == METHODS else ", ".join(methods)
            raise UndefinedError(f"it needs {names} on {kind or 'the same'} datasets{_where(scenarios)}")
        values = sample.redrawn.reshape(-1, len(sample.datasets), len(found), len(columns))
        return Grid(values, _support([sample], len(found), len(scenarios), KINDS.get(kind, len(DATASETS))))

    def accuracies(
        self,
        learners: Names,
        methods: Names = METHODS,
        scenarios: Collection[int] = SCENARIOS,
        kind: str = "",
        only: Collection[str] | None = None,
    ) -> Grid:
        """The columns are each learner's methods in turn."""
        datasets = self.of_kind(kind) if only is None else set(only)
        return self._grid(self.analysis.scores, list(product(learners, methods)), scenarios, datasets, kind)

    def dissimilarities(self, kind: str, only: Collection[str] | None = None) -> Grid:
        columns, datasets = list(product([""], IMPUTERS)), self.of_kind(kind) if only is None else set(only)
        return self._grid(self.analysis.dissimilarity_scores, columns, SCENARIOS, datasets, kind)

    def _complete(self, learner: str, datasets: Names) -> Floats:
        """By redraw and dataset. Only RF has noise here, from its seeds."""
        sample = self.analysis.scores.sample([(learner, 0, COMPLETE)], datasets)
        return sample.redrawn[:, [sample.datasets.index(name) for name in datasets], 0]

    def complete(self) -> tuple[Floats, Support]:
        """By redraw, dataset and learner."""
        datasets = tuple(self.analysis.complete.dropna().index)
        if not datasets:
            raise UndefinedError("it needs all five learners on the complete data")
        scores = np.stack(np.broadcast_arrays(*(self._complete(learner, datasets) for learner in LEARNERS)), axis=-1)
        return scores, Support(datasets, shortfall("datasets", [len(datasets)], len(DATASETS)), len(DATASETS))

    def wins(self, places: dict[str, int]) -> Observation:
        scores, support = self.complete()
        wins = (scores == scores.max(axis=-1, keepdims=True)).sum(axis=1)
        evidence = f"Datasets won or tied: {listing(LEARNERS, wins, 'd', highest_first=True)}"
        return Observation(in_order(LEARNERS, -wins, places), evidence, support)

    def learner_order(self, places: dict[str, int]) -> Observation:
        scores, support = self.complete()
        means = ranks(scores).mean(axis=1)
        return Observation(in_order(LEARNERS, means, places), f"Mean ranks: {listing(LEARNERS, means)}", support)

    def learner_pairs(self, expected: set[tuple[str, str]], asserts: Asserts) -> Observation:
        """Whether these (better, worse) pairs differ or, for NO_DIFFERENCE, whether no other pair does."""
        scores, support = self.complete()
        p, means = friedman_p(scores), dict(zip(LEARNERS, ranks(scores).mean(axis=1).T, strict=True))
        least = critical_difference(len(support.datasets), len(LEARNERS))
        pairs = (pair for first, second in combinations(LEARNERS, 2) for pair in ((first, second), (second, first)))
        apart = {(better, worse): (p < ALPHA) & (means[worse] - means[better] > least) for better, worse in pairs}
        if asserts is Asserts.DIFFERENCE:
            holds = np.all([apart[pair] for pair in expected], axis=0)
        else:
            holds = ~np.any([apart[pair] for pair in apart.keys() - expected], axis=0)
        found = ", ".join(f"{better} over {worse}" for (better, worse), own in apart.items() if own[0]) or "no pair"
        return Observation(holds, f"Friedman's p is {p[0]:.2g}; Nemenyi's test separates {found}", support, asserts)

    def method_order(
        self, learner: str, places: dict[str, int], scenarios: Collection[int] = SCENARIOS, without: Names = ()
    ) -> Observation:
        grid, names = self.accuracies([learner], scenarios=scenarios), [name for name in METHODS if name not in without]
        means = grid.mean_ranks.mean(axis=1)[:, [METHODS.index(name) for name in names]]
        return Observation(in_order(names, means, places), f"Mean ranks: {listing(names, means)}", grid.support)

    def usual_place(self, learner: str, method: str, place: int) -> Observation:
        grid = self.accuracies([learner])
        hits, run = in_order(METHODS, grid.mean_ranks, {method: place}).sum(axis=1), grid.values.shape[2]
        evidence = f"{method} alone has place {place} in {hits[0]} of {counted(run, 'scenario')}"
        return Observation(hits > run / 2, evidence, grid.support)

    def methods_differ(self, learner: str, expected: HowOften) -> Observation:
        grid = self.accuracies([learner])
        hits = (friedman_p(grid.values.swapaxes(1, 2)) < ALPHA).sum(axis=1, keepdims=True)
        evidence = f"Friedman's p is below {ALPHA} in {hits[0, 0]} of {counted(grid.values.shape[2], 'scenario')}"
        return _significant(hits, len(SCENARIOS), expected, evidence, grid.support)

    def stars(
        self, learner: str, methods: Names, scenarios: Collection[int] = SCENARIOS
    ) -> tuple[Floats, str, Support]:
        """How many scenarios give each method a star, of those that test all the methods."""
        tests = self.analysis.against_control[learner]
        tested = [at for at in scenarios if all((at, method) in tests for method in methods)]
        if not tested:
            needed = f"{', '.join(methods)} and {CONTROL}"
            raise UndefinedError(f"it needs {needed} on two or more datasets{_where(scenarios)}")
        counts = np.sum([[tests[at, method].redrawn for method in methods] for at in tested], axis=0).T
        evidence = f"Scenarios with a star, of {len(tested)}: {listing(methods, counts, 'd', highest_first=True)}"
        samples = [tests[at, method].sample for at in tested for method in methods]
        return counts, evidence, _support(samples, len(tested), len(scenarios))

    def beat_control(
        self, learner: str, methods: Names, expected: HowOften, scenarios: Collection[int] = SCENARIOS
    ) -> Observation:
        counts, evidence, support = self.stars(learner, methods, scenarios)
        return _significant(counts, len(scenarios), expected, evidence, support)

    def most_stars(self, learner: str, method: str) -> Observation:
        methods = [name for name in METHODS if name != CONTROL]
        counts, evidence, support = self.stars(learner, methods)
        asserts = Asserts.ORDER if counts[0].max() > counts[0, methods.index(method)] else Asserts.DIFFERENCE
        return Observation(in_order(methods, -counts, {method: 1}), evidence, support, asserts)

    def imputer_order(self, kind: str, places: dict[str, int]) -> Observation:
        grid = self.dissimilarities(kind)
        evidence = f"Mean dissimilarity: {listing(IMPUTERS, grid.means, '.3g')}"
        return Observation(in_order(IMPUTERS, grid.means, places), evidence, grid.support)

    def over_complete(
        self, learner: str, methods: Names, scenarios: Collection[int] = SCENARIOS, kind: str = ""
    ) -> tuple[Floats, str, Support]:
        """The largest mean gain of these methods over the same learner on the same datasets when complete."""
        known = self.of_kind(kind) & set(self.analysis.complete[learner].dropna().index)
        if not known:
            raise UndefinedError(f"it needs scenario 0 on {kind or 'the same'} datasets")
        grid = self.accuracies([learner], methods, scenarios, kind, only=known)
        complete = self._complete(learner, grid.support.datasets)[: len(grid.values)]
        gains = grid.means - complete.mean(axis=1, keepdims=True)
        evidence = f"Points above the complete data: {listing(methods, gains, '+.2f', highest_first=True)}"
        return gains.max(axis=1), evidence, grid.support

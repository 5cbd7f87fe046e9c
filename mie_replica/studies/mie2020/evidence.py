"""The observations that the paper's claims are made of. Each raises UndefinedError where the run cannot tell."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd

from mie_replica.experiment.methods import METHODS as ALL_METHODS
from mie_replica.stats.claims import Asserts, Basis, Observation, shortfalls
from mie_replica.stats.ranks import ALPHA, UndefinedError, friedman, mean_ranks, nemenyi, ranks
from mie_replica.stats.samples import Sample, counted, settle
from mie_replica.studies.mie2020.analysis import CONTROL, IMPUTERS, KINDS, Analysis2020, Block, rectangle
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import LEARNERS, METHODS, REPEATS, SCENARIOS

# In how many of the scenarios a claim expects a significant difference.
HowOften = Literal["always", "mostly", "sometimes", "only sometimes", "never"]


def with_names(values: "pd.Series[Any]", digits: str = ".2f") -> str:
    return ", ".join(f"{name} {value:{digits}}" for name, value in values.items())


def in_order(values: "pd.Series[Any]", places: dict[str, int]) -> bool:
    """Whether each name has its place, counted from 1 for the lowest value. A tie gives nobody the place."""
    found = dict(zip(values.index, ranks(-values.to_numpy(dtype=np.float64)), strict=True))
    return all(found[name] == place and list(found.values()).count(place) == 1 for name, place in places.items())


def _where(scenarios: Collection[int]) -> str:
    return "" if len(scenarios) == len(SCENARIOS) else f" in one of scenarios {', '.join(map(str, scenarios))}"


def _basis(tables: Collection[str], papers_tables: int = len(DATASETS), **sizes: tuple[int, int]) -> Basis:
    return Basis(tuple(tables), shortfalls(tables=(len(tables), papers_tables), **sizes), papers_tables)


def _basis_of_samples(samples: Sequence[Sample], scenarios: int, wanted: int) -> Basis:
    """The smallest sample speaks for all, so that no claim seems to rest on more than each of its parts does."""
    tables, repeats = min((sample.tables for sample in samples), key=len), min(sample.repeats for sample in samples)
    return _basis(tables, scenarios=(scenarios, wanted), repeats=(repeats, REPEATS))


def _significant(hits: int, scenarios: int, expected: HowOften, evidence: str, basis: Basis) -> Observation:
    """`scenarios` counts those that the claim is about, whether or not they were run."""
    holds = {
        "always": hits == scenarios,
        "mostly": hits > scenarios / 2,
        "sometimes": hits > 0,
        "only sometimes": 0 < hits < scenarios,
        "never": hits == 0,
    }[expected]
    # "Only sometimes" asserts both, so a smaller run can settle it neither way.
    denies = expected == "never" or (expected == "only sometimes" and holds)
    return Observation(holds, evidence, basis, Asserts.NO_DIFFERENCE if denies else Asserts.DIFFERENCE)


class Evidence2020:
    def __init__(self, analysis: Analysis2020) -> None:
        self.analysis = analysis

    def complete(self) -> tuple[pd.DataFrame, Basis]:
        scores = rectangle(self.analysis.complete)
        if tuple(scores.columns) != LEARNERS:
            raise UndefinedError("it needs all five learners on the complete data")
        return scores, _basis(scores.index)

    def wins(self, places: dict[str, int]) -> Observation:
        scores, basis = self.complete()
        values = settle(scores.to_numpy())
        wins = pd.Series((values == values.max(axis=1, keepdims=True)).sum(axis=0), index=scores.columns)
        evidence = f"Tables won or tied: {with_names(wins.sort_values(ascending=False), 'd')}"
        return Observation(in_order(-wins, places), evidence, basis)

    def learner_order(self, places: dict[str, int]) -> Observation:
        scores, basis = self.complete()
        means = pd.Series(mean_ranks(scores.to_numpy()), index=scores.columns).sort_values()
        return Observation(in_order(means, places), f"Mean ranks: {with_names(means)}", basis)

    def learner_pairs(self, expected: set[tuple[str, str]], asserts: Asserts) -> Observation:
        """Whether these (better, worse) pairs differ or, for NO_DIFFERENCE, whether no other pair does."""
        scores, basis = self.complete()
        values = scores.to_numpy()
        p, pairs, order = friedman(values).p, nemenyi(values).p, np.argsort(mean_ranks(values))
        apart = [(LEARNERS[a], LEARNERS[b]) for a, b in combinations(order, 2) if p < ALPHA and pairs[a, b] < ALPHA]
        found = ", ".join(f"{better} over {worse}" for better, worse in apart) or "no pair"
        holds = expected <= set(apart) if asserts is Asserts.DIFFERENCE else expected >= set(apart)
        return Observation(holds, f"Friedman p = {p:.2g}; Nemenyi separates {found}", basis, asserts)

    def _blocks(self, learner: str, scenarios: Collection[int] = SCENARIOS) -> tuple[list[Block], Basis]:
        blocks = [b for at, b in self.analysis.blocks[learner].items() if at in scenarios and b.methods == METHODS]
        if not blocks:
            raise UndefinedError(f"it needs all seven methods{_where(scenarios)}")
        return blocks, _basis_of_samples([block.sample for block in blocks], len(blocks), len(scenarios))

    def method_order(
        self, learner: str, places: dict[str, int], scenarios: Collection[int] = SCENARIOS, without: Sequence[str] = ()
    ) -> Observation:
        blocks, basis = self._blocks(learner, scenarios)
        means = pd.DataFrame([block.ranks() for block in blocks]).mean().drop(list(without)).sort_values()
        return Observation(in_order(means, places), f"Mean ranks: {with_names(means)}", basis)

    def usual_place(self, learner: str, method: str, place: int) -> Observation:
        blocks, basis = self._blocks(learner)
        hits = sum(in_order(block.ranks(), {method: place}) for block in blocks)
        evidence = f"{method} alone has place {place} in {hits} of {counted(len(blocks), 'scenario')}"
        return Observation(hits > len(blocks) / 2, evidence, basis)

    def methods_differ(self, learner: str, expected: HowOften) -> Observation:
        blocks, basis = self._blocks(learner)
        hits = sum(friedman(block.sample.means).p < ALPHA for block in blocks)
        evidence = f"Friedman p < {ALPHA} in {hits} of {counted(len(blocks), 'scenario')}"
        return _significant(hits, len(SCENARIOS), expected, evidence, basis)

    def stars(
        self, learner: str, methods: Sequence[str], scenarios: Collection[int] = SCENARIOS
    ) -> tuple["pd.Series[int]", int, Basis]:
        """How many scenarios give each method a star, of those that test all the methods."""
        tests = self.analysis.against_control[learner]
        tested = [at for at in scenarios if all((at, method) in tests for method in methods)]
        if not tested:
            raise UndefinedError(
                f"it needs {', '.join(methods)} and {CONTROL} on two or more tables{_where(scenarios)}"
            )
        counts = pd.Series({method: sum(tests[at, method].star for at in tested) for method in methods})
        samples = [tests[at, method].sample for at in tested for method in methods]
        return counts, len(tested), _basis_of_samples(samples, len(tested), len(scenarios))

    def beat_control(
        self, learner: str, methods: Sequence[str], expected: HowOften, scenarios: Collection[int] = SCENARIOS
    ) -> Observation:
        counts, tested, basis = self.stars(learner, methods, scenarios)
        evidence = f"Scenarios with a star, of {tested}: {with_names(counts, 'd')}"
        seen = [_significant(count, len(scenarios), expected, evidence, basis) for count in counts]
        return next((one for one in seen if not one.holds), seen[0])

    def most_stars(self, learner: str, method: str) -> Observation:
        counts, tested, basis = self.stars(learner, [name for name in METHODS if name != CONTROL])
        evidence = f"Scenarios with a star, of {tested}: {with_names(counts.sort_values(ascending=False), 'd')}"
        asserts = Asserts.ORDER if counts.max() > counts[method] else Asserts.DIFFERENCE
        return Observation(in_order(-counts, {method: 1}), evidence, basis, asserts)

    def select(
        self, frame: pd.DataFrame, columns: Sequence[str], kind: str = "", scenarios: Collection[int] = SCENARIOS
    ) -> tuple[pd.DataFrame, Basis]:
        """The rows of a frame by table and scenario that a claim is about."""
        if kind:
            frame = self.analysis.by_kind(frame).get(kind, frame[:0])
        frame = frame[frame.index.get_level_values("scenario").isin(list(scenarios))]
        if frame.empty or not set(columns) <= set(frame.columns):
            names = "all seven methods" if tuple(columns) == METHODS else ", ".join(columns)
            raise UndefinedError(f"it needs {names} on {kind or 'the same'} tables{_where(scenarios)}")
        ran = frame.index.unique("scenario")
        tables = min((own.index.unique("dataset") for _, own in frame.groupby("scenario")), key=len)
        # The columns are methods, or else imputers.
        methods = [name for name, method in ALL_METHODS.items() if {name, method.imputer_name} & set(columns)]
        counts = self.analysis.repeats
        counts = counts[counts["method"].isin(methods)]
        repeats = counts[counts["dataset"].isin(tables) & counts["scenario"].isin(ran)]["size"]
        sizes = {"scenarios": (len(ran), len(scenarios)), "repeats": (min(repeats, default=0), REPEATS)}
        return frame[list(columns)], _basis(tables, KINDS.get(kind, len(DATASETS)), **sizes)

    def imputer_order(self, kind: str, places: dict[str, int]) -> Observation:
        frame, basis = self.select(self.analysis.dissimilarities, IMPUTERS, kind)
        means = frame.mean().sort_values()
        return Observation(in_order(means, places), f"Mean dissimilarity: {with_names(means, '.3g')}", basis)

    def over_complete(self, learner: str, methods: Sequence[str], **where: Any) -> tuple[float, str, Basis]:
        """The largest mean gain of these methods over the same learner on the same tables without gaps."""
        points, basis = self.select(self.analysis.points[learner], methods, **where)
        complete = self.analysis.complete[learner].reindex(points.index.get_level_values("dataset"))
        if complete.isna().any():
            raise UndefinedError("it needs scenario 0 on the same tables")
        gains = points.sub(complete.to_numpy(), axis=0).mean().sort_values(ascending=False)
        return gains.max(), f"Points above the complete data: {with_names(gains, '+.2f')}", basis

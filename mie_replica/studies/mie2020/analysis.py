"""A folder's results, arranged as the paper analyses them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product

import pandas as pd

from mie_replica.experiment.values import SOUND
from mie_replica.results.sheets import OK, Results
from mie_replica.stats.ranks import ALPHA, mean_ranks
from mie_replica.stats.samples import Sample, Scores, fullest, in_papers_order
from mie_replica.stats.wilcoxon import finner, scmamp_wilcoxon, textbook_wilcoxon
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS, METHODS, REPEATS, SCENARIOS, STACKED
from mie_replica.studies.mie2020.notes import LEAK, title

CONTROL = "SI"
IMPUTERS = ("SI", "RFI", "MICE", "EMB")
KINDS = {"numerical": 10, "categorical": 5, "mixed": 5}


@dataclass(frozen=True)
class Block:
    """As many methods as can be compared, on the tables and repeats that they all have."""

    methods: tuple[str, ...]
    sample: Sample

    def ranks(self) -> "pd.Series[float]":
        return pd.Series(mean_ranks(self.sample.means), index=self.methods)


@dataclass(frozen=True)
class Stars:
    """The paper's test, then its alternative: Iman and Davenport's in Table 9, the textbook's in Tables 10 to 14."""

    sample: Sample
    p: float
    star: bool
    other_p: float
    other_star: bool


def rectangle(wide: pd.DataFrame) -> pd.DataFrame:
    """The fullest set of columns that any row has, and the rows that have them all."""
    return wide.loc[:, fullest(wide.notna().to_numpy())].dropna().dropna(how="all")


def _means(rows: pd.DataFrame, value: str, across: str, columns: Iterable[str]) -> pd.DataFrame:
    """A rectangle with a row for each table and scenario."""
    return rectangle(rows.pivot_table(value, ["dataset", "scenario"], across).reindex(columns=list(columns)))


class Analysis2020:
    """Repeats past the paper's fifth are set aside: ranks of a longer average are another statistic."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.sound = results.record["protocol"] == SOUND
        self.kinds: dict[str, str] = dict(zip(results.datasets["dataset"], results.datasets["kind"], strict=True))
        self.tables = in_papers_order([*self.kinds, *results.results["dataset"].unique()], DATASETS)
        rows = results.results[results.results["repeat"] <= REPEATS]
        self.rows = rows.assign(accuracy=rows["accuracy"].astype(float).where(rows["status"] == OK))
        self.gapped = self.rows[self.rows["method"] != COMPLETE]
        self.learners = in_papers_order(rows["learner"].unique(), LEARNERS)
        self.methods = in_papers_order(self.gapped["method"].unique(), METHODS)
        self.scores = Scores(self.rows)

    def headings(self, methods: Iterable[str], learner: str = "") -> list[str]:
        """The paper puts the learner's name before the three methods that are not ensembles."""
        prefixed = {method: f"{learner}_{method}" for method in METHODS[:3]} if learner else {}
        return [f"{method}†" if self.leak_note([method]) else prefixed.get(method, method) for method in methods]

    def leak_note(self, methods: Iterable[str]) -> list[str]:
        """The caveat that goes wherever a stacked score does."""
        return [LEAK] if set(methods) & set(STACKED) and not self.sound else []

    def _block(self, learner: str, scenario: int) -> Block:
        keys = [(learner, scenario, method) for method in METHODS]
        together = self.scores.together(keys)
        return Block(tuple(compress(METHODS, together)), self.scores.sample(list(compress(keys, together))))

    @cached_property
    def blocks(self) -> dict[str, dict[int, Block]]:
        """By learner, the scenarios that have any result."""
        blocks: dict[str, dict[int, Block]] = {learner: {} for learner in LEARNERS}
        for learner, scenario in product(LEARNERS, SCENARIOS):
            block = self._block(learner, scenario)
            if block.methods:
                blocks[learner][scenario] = block
        return blocks

    @cached_property
    def repeats(self) -> pd.DataFrame:
        """The `size` of each mean: how many repeats have a value."""
        scored = self.rows.dropna(subset="accuracy").groupby(["learner", "dataset", "scenario", "method"])
        return scored.size().reset_index(name="size")

    @cached_property
    def complete(self) -> pd.DataFrame:
        """Table 2, as tables by learners, with NaN where there is no result."""
        means = self.rows[self.rows["method"] == COMPLETE].pivot_table("accuracy", "dataset", "learner")
        return means.reindex(index=self.tables, columns=list(LEARNERS)).astype(float)

    @cached_property
    def points(self) -> dict[str, pd.DataFrame]:
        """Figures 5 to 9: by learner, accuracy with a row for each table and scenario and a column for each method."""
        rows = self.gapped
        return {name: _means(rows[rows["learner"] == name], "accuracy", "method", METHODS) for name in LEARNERS}

    @cached_property
    def dissimilarities(self) -> pd.DataFrame:
        """Figure 4: a row for each table and scenario and a column for each imputer, over repeats and copies."""
        rows = self.results.imputations
        rows = rows[(rows["status"] == OK) & (rows["repeat"] <= REPEATS)].astype({"dissimilarity": float})
        return _means(rows, "dissimilarity", "imputer", IMPUTERS)

    @cached_property
    def unfilled_notes(self) -> list[str]:
        """The caveat that goes wherever a score may rest on an imputer that filled no cell."""
        rows = self.results.imputations
        idle = rows[(rows["status"] == OK) & rows["dissimilarity"].isna()].drop_duplicates(["dataset", "imputer"])
        return [
            f"On {title(dataset)}, {imputer} imputed nothing in some or all copies: they have no dissimilarity, and "
            "the learners met their missing values."
            for dataset, imputer in zip(idle["dataset"], idle["imputer"], strict=True)
        ]

    def by_kind(self, frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """The frame's rows, for each kind of table that it has."""
        kinds = frame.index.get_level_values("dataset").map(self.kinds)
        return {kind: frame[kinds == kind] for kind in KINDS if kind in kinds}

    @cached_property
    def against_control(self) -> dict[str, dict[tuple[int, str], Stars]]:
        """By learner, scenario and method: adjusted p-values, and whether each says that it is better than SI."""
        return {learner: self._test_against_control(learner) for learner in LEARNERS}

    def _test_against_control(self, learner: str) -> dict[tuple[int, str], Stars]:
        samples = {}
        for scenario, method in product(SCENARIOS, METHODS):
            sample = self.scores.sample([(learner, scenario, method), (learner, scenario, CONTROL)])
            if method != CONTROL and len(sample.tables) >= 2:
                samples[scenario, method] = sample
        paper = {key: scmamp_wilcoxon(sample.means) for key, sample in samples.items()}
        textbook = {key: textbook_wilcoxon(sample.means) for key, sample in samples.items()}
        # scmamp adjusts across all scenarios at once; the textbook's family is one scenario's methods.
        p = finner({key: test.p for key, test in paper.items()})
        textbook_p: dict[tuple[int, str], float] = {}
        for scenario in SCENARIOS:
            textbook_p |= finner({(at, method): textbook[at, method].p for at, method in textbook if at == scenario})
        stars = {}
        for key, sample in samples.items():
            star = paper[key].better and p[key] < ALPHA
            textbook_star = textbook[key].better and textbook_p[key] < ALPHA
            stars[key] = Stars(sample, p[key], star, textbook_p[key], textbook_star)
        return stars

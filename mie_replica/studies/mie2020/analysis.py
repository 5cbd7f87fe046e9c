"""A folder's results, arranged as the paper analyses them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import pandas as pd

from mie_replica.results.sheets import OK, Results
from mie_replica.stats.ranks import ALPHA, UndefinedError, mean_ranks
from mie_replica.stats.samples import Sample, Scores, fullest
from mie_replica.stats.wilcoxon import finner, scmamp_wilcoxon, textbook_wilcoxon
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS, METHODS, REPEATS, SCENARIOS
from mie_replica.studies.mie2020.published import paper_tables

CONTROL = "SI"
IMPUTERS = ("SI", "RFI", "MICE", "EMB")
KINDS = {"numerical": 10, "categorical": 5, "mixed": 5}


@dataclass(frozen=True)
class Block:
    """As many methods or learners as can be compared, on the tables and repeats that they all have."""

    names: tuple[str, ...]
    sample: Sample

    def ranks(self) -> "pd.Series[float]":
        return pd.Series(mean_ranks(self.sample.means), index=self.names)


@dataclass(frozen=True)
class AgainstControl:
    """Adjusted p-values, and whether each says that the method is better than SI."""

    sample: Sample
    p: float
    star: bool
    textbook_p: float
    textbook_star: bool


def _rectangle(means: "pd.Series[float]", columns: tuple[str, ...]) -> pd.DataFrame:
    """Spreads the last index level into columns, and keeps the rows that have the fullest set of them."""
    if means.empty:
        return pd.DataFrame()
    wide = means.unstack().reindex(columns=list(columns))
    return wide.loc[:, fullest(wide.notna().to_numpy())].dropna()


class Analysis2020:
    """Repeats past the paper's fifth are set aside: ranks of a longer average are another statistic."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.sound = results.record["protocol"] != "published"
        self.kinds: dict[str, str] = dict(zip(results.datasets["dataset"], results.datasets["kind"], strict=True))
        ran = dict.fromkeys([*self.kinds, *results.results["dataset"]])
        self.tables = [name for name in dict.fromkeys([*paper_tables(), *ran]) if name in ran]
        rows = results.results[results.results["repeat"] <= REPEATS]
        self.rows = rows.assign(accuracy=rows["accuracy"].astype(float).where(rows["status"] == OK))
        self.learners = list(dict.fromkeys([*LEARNERS, *rows["learner"]]))
        self.methods = [name for name in dict.fromkeys([*METHODS, *rows["method"]]) if name != COMPLETE]
        """The paper's, and then any others that were run."""
        self.scores = Scores(self.rows, ["learner", "scenario", "method"], "accuracy")

    @cached_property
    def changed(self) -> dict[str, list[tuple[Any, ...]]]:
        """By learner, the dataset, scenario, method and label of each score with changed settings."""
        rows = self.rows[self.rows["settings"] != ""]
        columns = ["dataset", "scenario", "method", "settings"]
        return {
            str(name): list(own[columns].drop_duplicates().itertuples(index=False))
            for name, own in rows.groupby("learner")
        }

    def _block(self, columns: dict[str, tuple[str, int, str]]) -> Block:
        names = tuple(compress(columns, self.scores.together(list(columns.values()))))
        return Block(names, self.scores.sample([columns[name] for name in names]))

    @cached_property
    def blocks(self) -> dict[str, dict[int, Block]]:
        """By learner, the scenarios that have any result."""
        return {
            learner: {
                scenario: block
                for scenario in SCENARIOS
                if (block := self._block({method: (learner, scenario, method) for method in METHODS})).names
            }
            for learner in LEARNERS
        }

    def widest_blocks(self, learner: str) -> dict[int, Block]:
        """The scenarios whose ranks can be averaged, because they rank the same methods."""
        names = max((block.names for block in self.blocks[learner].values()), key=len, default=())
        return {scenario: block for scenario, block in self.blocks[learner].items() if block.names == names}

    @cached_property
    def means(self) -> "pd.Series[float]":
        return self.rows.groupby(["learner", "dataset", "scenario", "method"])["accuracy"].mean().dropna()

    @cached_property
    def repeats(self) -> pd.DataFrame:
        """The `size` of each mean: how many repeats have a value."""
        scored = self.rows.dropna(subset="accuracy").groupby(["learner", "dataset", "scenario", "method"])
        return scored.size().reset_index(name="size")

    @cached_property
    def complete(self) -> pd.DataFrame:
        """Table 2, as tables by learners, with NaN where there is no result."""
        rows = self.rows[self.rows["method"] == COMPLETE].groupby(["dataset", "learner"])["accuracy"].mean()
        return rows.unstack().reindex(index=self.tables, columns=list(LEARNERS)).astype(float)

    @cached_property
    def complete_block(self) -> pd.DataFrame:
        return self.complete.loc[:, fullest(self.complete.notna().to_numpy())].dropna().dropna(how="all")

    @cached_property
    def points(self) -> dict[str, pd.DataFrame]:
        """Figures 5 to 9: by learner, accuracy with a row for each table and scenario and a column for each method."""
        means = self.means[self.means.index.get_level_values("method") != COMPLETE]
        learners = means.index.get_level_values("learner")
        return {name: _rectangle(means[learners == name].droplevel("learner"), METHODS) for name in LEARNERS}

    @cached_property
    def dissimilarities(self) -> pd.DataFrame:
        """Figure 4: a row for each table and scenario and a column for each imputer, over repeats and copies."""
        rows = self.results.imputations
        rows = rows[(rows["status"] == OK) & (rows["repeat"] <= REPEATS)].astype({"dissimilarity": float})
        return _rectangle(rows.groupby(["dataset", "scenario", "imputer"])["dissimilarity"].mean().dropna(), IMPUTERS)

    def of_kind(self, frame: pd.DataFrame, kind: str) -> pd.DataFrame:
        return frame.loc[[self.kinds.get(name) == kind for name in frame.index.get_level_values(0)]]

    @cached_property
    def against_control(self) -> dict[str, dict[tuple[int, str], AgainstControl]]:
        return {learner: self._test_against_control(learner) for learner in LEARNERS}

    def _test_against_control(self, learner: str) -> dict[tuple[int, str], AgainstControl]:
        samples, paper, textbook = {}, {}, {}
        for key in ((scenario, method) for scenario in self.blocks[learner] for method in METHODS if method != CONTROL):
            sample = samples[key] = self.scores.sample([(learner, *key), (learner, key[0], CONTROL)])
            try:
                paper[key], textbook[key] = scmamp_wilcoxon(sample.means), textbook_wilcoxon(sample.means)
            except UndefinedError:
                continue
        # scmamp adjusts across all scenarios at once; the textbook's family is one scenario's methods.
        p = finner({key: test.p for key, test in paper.items()})
        textbook_p: dict[tuple[int, str], float] = {}
        for scenario in self.blocks[learner]:
            textbook_p |= finner({key: test.p for key, test in textbook.items() if key[0] == scenario})
        return {
            key: AgainstControl(
                samples[key],
                p[key],
                paper[key].better and p[key] < ALPHA,
                textbook_p[key],
                textbook[key].better and textbook_p[key] < ALPHA,
            )
            for key in paper
        }

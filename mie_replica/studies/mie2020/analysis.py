"""A folder's results, arranged as the paper analyses them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product

import pandas as pd

from mie_replica.experiment.values import SOUND
from mie_replica.results.sheets import OK, Results
from mie_replica.stats.ranks import mean_ranks, ranks
from mie_replica.stats.samples import Sample, Scores, fullest, in_papers_order
from mie_replica.studies.mie2020.cuts import ORIGINAL_OF
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.estimation import Estimation
from mie_replica.studies.mie2020.grid import COMPLETE, LEARNERS, METHODS, REPEATS, SCENARIOS, STACKED
from mie_replica.studies.mie2020.notes import LEAK, title
from mie_replica.studies.mie2020.stars import Stars, against_control

IMPUTERS = ("SI", "RFI", "MICE", "EMB")
KINDS = {"numerical": 10, "categorical": 5, "mixed": 5}


@dataclass(frozen=True)
class Block:
    """As many methods as can be compared, on the datasets and repeats that they all have."""

    methods: tuple[str, ...]
    sample: Sample

    def dataset_ranks(self) -> pd.DataFrame:
        return pd.DataFrame(ranks(self.sample.means), index=self.sample.datasets, columns=self.methods)

    def ranks(self) -> pd.Series[float]:
        return pd.Series(mean_ranks(self.sample.means), index=self.methods)


def rectangle(wide: pd.DataFrame) -> pd.DataFrame:
    """The fullest set of columns that any row has, and the rows that have them all."""
    return wide.loc[:, fullest(wide.notna().to_numpy())].dropna().dropna(how="all")


def _means(rows: pd.DataFrame, value: str, across: str, columns: Iterable[str]) -> pd.DataFrame:
    """A rectangle with a row for each dataset and scenario."""
    return rectangle(rows.pivot_table(value, ["dataset", "scenario"], across).reindex(columns=list(columns)))


class Analysis2020:
    """Repeats past the paper's fifth are set aside: ranks of a longer average are another statistic."""

    def __init__(self, results: Results, shipped: Results | None = None) -> None:
        """The `shipped` results turn the scores of cut-down copies into scores at full size."""
        self.results = results
        self.sound = results.record["protocol"] == SOUND
        self.estimation = Estimation(results, None if self.sound else shipped)
        rows = self.estimation.rows[self.estimation.rows["repeat"] <= REPEATS]
        self.rows = rows.assign(accuracy=rows["accuracy"].astype(float).where(rows["status"] == OK))
        self.gapped = self.rows[self.rows["method"] != COMPLETE]
        described = results.datasets["dataset"].replace(ORIGINAL_OF)
        self.kinds: dict[str, str] = dict(zip(described, results.datasets["kind"], strict=True))
        self.datasets = in_papers_order([*self.kinds, *rows["dataset"].unique()], DATASETS)
        self.learners = in_papers_order(rows["learner"].unique(), LEARNERS)
        self.methods = in_papers_order(self.gapped["method"].unique(), METHODS)
        self.scores = Scores(self.rows, self.estimation.error_model)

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
    def repeats(self) -> dict[Hashable, tuple[int, int]]:
        """By learner and scenario, the first and the last that were run."""
        return {at: (own.min(), own.max()) for at, own in self.gapped.groupby(["learner", "scenario"])["repeat"]}

    @cached_property
    def complete(self) -> pd.DataFrame:
        """Table 2, as datasets by learners, with NaN where there is no result."""
        means = self.rows[self.rows["method"] == COMPLETE].pivot_table("accuracy", "dataset", "learner")
        return means.reindex(index=self.datasets, columns=list(LEARNERS)).astype(float)

    @cached_property
    def points(self) -> dict[str, pd.DataFrame]:
        """Figures 5 to 9: by learner, a row for each dataset and scenario and a column for each method."""
        rows = self.gapped
        return {name: _means(rows[rows["learner"] == name], "accuracy", "method", METHODS) for name in LEARNERS}

    @cached_property
    def _imputations(self) -> pd.DataFrame:
        """A cut-down copy's dissimilarities are not its dataset's, and nothing estimates those."""
        rows = self.results.imputations
        rows = rows[(rows["status"] == OK) & (rows["repeat"] <= REPEATS) & ~rows["dataset"].isin(ORIGINAL_OF)]
        return rows.astype({"dissimilarity": float})

    @cached_property
    def dissimilarities(self) -> pd.DataFrame:
        """Figure 4: a row for each dataset and scenario and a column for each imputer, over repeats and copies."""
        return _means(self._imputations, "dissimilarity", "imputer", IMPUTERS)

    @cached_property
    def dissimilarity_scores(self) -> Scores:
        """Each repeat's mean over its copies, under the key ("", scenario, imputer)."""
        means = self._imputations.groupby(["dataset", "scenario", "repeat", "imputer"])["dissimilarity"].mean()
        rows = means.dropna().reset_index().rename(columns={"imputer": "method", "dissimilarity": "accuracy"})
        return Scores(rows.assign(learner=""))

    @cached_property
    def unfilled_notes(self) -> list[str]:
        """The caveat that goes wherever a score may rest on an imputer that filled no cell."""
        rows = self._imputations
        idle = rows[rows["dissimilarity"].isna()].drop_duplicates(["dataset", "imputer"])
        return [
            f"On {title(dataset)}, {imputer} imputed nothing in some or all copies: they have no dissimilarity, and "
            "the learners met their missing values."
            for dataset, imputer in zip(idle["dataset"], idle["imputer"], strict=True)
        ]

    def by_kind(self, frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """The frame's rows, for each kind of dataset that it has."""
        kinds = frame.index.get_level_values("dataset").map(self.kinds)
        return {kind: frame[kinds == kind] for kind in KINDS if kind in kinds}

    @cached_property
    def against_control(self) -> dict[str, dict[tuple[int, str], Stars]]:
        """By learner, scenario and method: adjusted p-values, and whether each says that it is better than SI."""
        return {learner: against_control(self.scores, learner) for learner in LEARNERS}

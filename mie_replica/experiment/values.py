"""An experiment as a value: datasets, a protocol, scenarios, methods, learners and measures."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from mie_replica.engine.graph import Source, Task, View, nearest_tasks, seed_for
from mie_replica.experiment.methods import Method
from mie_replica.experiment.partitions import Given, Thirds
from mie_replica.methods.learners import Learner
from mie_replica.methods.measures import Measure, accuracy

if TYPE_CHECKING:
    from mie_replica.experiment.training import Training

PUBLISHED, SOUND = "published", "sound"


class Cut(NamedTuple):
    """The most that a cut-down copy keeps of a dataset."""

    train_rows: int
    test_rows: int
    features: int


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    source: Source
    facts: Mapping[str, Any] = field(default_factory=dict)
    """For its row in datasets.csv."""
    split: Thirds | Given = field(default_factory=Thirds)
    draw_order: tuple[int | None, ...] | None = None
    """Where the 2020 authors drew its missing values over other features than its own."""
    intended: Source | None = None
    """With the class that its donors meant, where a paper took another."""
    with_nominal_codes: Source | None = None
    """With its coded columns as categories, where `source` has them as numbers."""
    cut: Cut | None = None
    """Set for a cut-down copy. Its source has the fewer features, and its split keeps the fewer rows."""


class Scenario(NamedTuple):
    """That share of the features each lose that share of their records. Scenario 0 loses nothing."""

    number: int = 0
    feature_share: float = 0.0
    record_rate: float = 0.0


class Mechanism(StrEnum):
    """How values go missing."""

    AUTHORS = "authors"
    MCAR = "MCAR"
    MAR = "MAR"
    MNAR = "MNAR"
    PER_RECORD = "per record"


@dataclass(frozen=True)
class Seeds:
    """Each seed is a hash of one of these texts, filled in. So none depends on what else runs, or on m."""

    gaps: str = ""
    imputation: str = ""
    folds: str = ""
    seed: int = 0

    def hashed(self, text: str, **parts: str | int) -> int:
        addition = [f"seed {self.seed}"] if self.seed and "{seed}" not in text else []
        return seed_for(text.format(seed=self.seed, **parts), *addition)

    def numbered(self, repeat: int) -> int:
        """For a draw whose seed, in the paper, is the number of its repeat."""
        return self.hashed("{repeat}", repeat=repeat) if self.seed else repeat


class Split(ABC):
    """How a trial's rows become training and test rows."""

    def exposed(self, trial: Trial) -> View:
        """The rows that lose values."""
        return trial.source

    def sizing(self, trial: Trial) -> tuple[Task, ...]:
        """The tasks that find how many rows train and how many are tested."""
        return tuple(nearest_tasks([self.exposed(trial)]))

    @abstractmethod
    def trainings(self, trial: Trial, gapped: View) -> list[Training]:
        """One for each fold. `gapped` is the exposed rows after their loss."""


@dataclass(frozen=True)
class Protocol:
    """Each switch is off under a sound protocol."""

    split: Split
    mechanism: Mechanism
    seeds: Seeds
    codes_are_numbers: bool = False
    """Whether a dataset's coded columns are numbers in the scenarios too, as they are in the paper's Table 2."""
    papers_targets: bool = False
    """Whether a dataset keeps the paper's class where its donors intended another."""
    imputers_see_class: bool = False
    mice_leaves_gaps: bool = False
    stacks_see_test_labels: bool = False


class Trial(NamedTuple):
    """One draw of missing values in one dataset. Every method and learner meets the same."""

    dataset: Dataset
    protocol: Protocol
    scenario: Scenario
    repeat: int

    @property
    def source(self) -> Source:
        dataset, protocol = self.dataset, self.protocol
        if dataset.intended and not protocol.papers_targets:
            return dataset.intended
        if dataset.with_nominal_codes and self.scenario.number and not protocol.codes_are_numbers:
            return dataset.with_nominal_codes
        return dataset.source

    @property
    def place(self) -> dict[str, Any]:
        return {"dataset": self.dataset.name, "scenario": self.scenario.number, "repeat": self.repeat}


@dataclass(frozen=True)
class Experiment:
    """Every combination of these."""

    datasets: Sequence[Dataset]
    protocol: Protocol
    scenarios: Sequence[Scenario]
    repeats: Sequence[int]
    methods: Sequence[Method]
    learners: Sequence[Learner]
    measures: tuple[Measure, ...] = (accuracy,)
    labels: Mapping[str, str] = field(default_factory=dict)
    """Further columns of its rows."""

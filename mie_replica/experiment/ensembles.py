"""The paper's ensembles as tasks, for any table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mie_replica.engine.graph import View, seed_for
from mie_replica.experiment.learning import CrossValidate, Fit, LevelOne, Prediction
from mie_replica.experiment.views import Completed, Impute
from mie_replica.methods.imputers import Imputer
from mie_replica.methods.learners import LEARNERS

BASE_LEARNERS = ("J48", "NB", "PART", "SMO", "RF")
TEST_FOLDS = 10
INNER_FOLDS = 5

Models = tuple[Prediction, ...]


def completed_copies(table: View, imputer: Imputer, m: int, sees_class: bool, *identity: str | int) -> list[Completed]:
    """Each copy has a seed of its own, so that m = 5 is the start of m = 20."""
    return [Completed.by(Impute(table, imputer, seed_for(*identity, copy), sees_class)) for copy in range(1, m + 1)]


@dataclass(frozen=True, eq=False)
class Ensembles:
    """The ensembles on some copies of the training rows. They share their models."""

    copies: Sequence[View]
    test: View
    fits: Mapping[str, Models]

    @classmethod
    def on(cls, copies: Sequence[View], test: View) -> "Ensembles":
        fits = {name: tuple(Fit(copy, LEARNERS[name], test) for copy in copies) for name in BASE_LEARNERS}
        return cls(copies, test, fits)

    def first(self, m: int) -> "Ensembles":
        return Ensembles(self.copies[:m], self.test, {name: fits[:m] for name, fits in self.fits.items()})

    def voters(self, learner: str) -> Models:
        return self.fits[learner]

    def stack_on_test_labels(self, meta_learner: str) -> Models:
        """The paper's stack (Section 4.4): the meta-learner is cross-validated on the test rows and their labels."""
        return (CrossValidate(self.test_predictions, LEARNERS[meta_learner], TEST_FOLDS),)

    def stack_out_of_fold(self, meta_learner: str) -> Models:
        return (Fit(self.training_predictions, LEARNERS[meta_learner], self.test_predictions),)

    @cached_property
    def test_predictions(self) -> LevelOne:
        return LevelOne(tuple(fit for fits in self.fits.values() for fit in fits), self.test)

    @cached_property
    def training_predictions(self) -> LevelOne:
        models = (CrossValidate(fit.train, fit.learner, INNER_FOLDS) for fit in self.test_predictions.models)
        return LevelOne(tuple(models), self.copies[0])

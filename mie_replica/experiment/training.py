"""From one fold's training rows to the models of any method: impute, fit, and stack."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mie_replica.engine.graph import View
from mie_replica.experiment.learning import CrossValidate, Fit, LevelOne, Models, Prediction
from mie_replica.experiment.methods import Method
from mie_replica.experiment.values import Protocol
from mie_replica.experiment.views import Bootstrap, Completed, Impute
from mie_replica.methods.imputers import Imputer, Mice
from mie_replica.methods.learners import Learner

TEST_FOLDS = 10
INNER_FOLDS = 5


@dataclass(eq=False)
class Training:
    train: View
    test: View
    protocol: Protocol
    place: Mapping[str, str | int]
    """What its seeds are hashed from: the dataset, scenario, repeat and fold."""
    truth: View | None = None
    """The training rows before they lost values, where those are known."""
    _copies: dict[Method, tuple[View, ...]] = field(default_factory=dict, init=False)
    _levels: dict[Method, LevelOne] = field(default_factory=dict, init=False)

    @property
    def as_given(self) -> tuple[View, View]:
        """The training and test rows, with the dataset's own classes."""
        return self.train, self.test

    def seed(self, imputer: str, copy: int) -> int:
        seeds = self.protocol.seeds
        return seeds.hashed(seeds.imputation, **self.place, imputer=imputer, copy=copy)

    def impute(self, imputer: Imputer, seed: int) -> Completed:
        return Completed(self.train, Impute(self.train, imputer, seed, self.protocol.imputers_see_class))

    def imputed(self, method: Method) -> list[Completed]:
        """Each copy has a seed of its own, so that m = 5 is the start of m = 20."""
        imputer = method.with_imputer_settings(Mice, leave_unfilled=self.protocol.mice_leaves_gaps).imputer
        numbers = [1] if method.bagged else range(1, method.m + 1)
        return [self.impute(imputer, self.seed(method.imputer_name, copy)) for copy in numbers] if imputer else []

    def completed(self, method: Method) -> tuple[View, ...]:
        """The imputed copies, or the rows as they are where there are none."""
        return tuple(self.imputed(method)) or (self.train,)

    def presented(self, copy: View) -> View:
        """A version of the training rows, as a learner sees it."""
        return copy

    def copies(self, method: Method) -> tuple[View, ...]:
        """The versions of the training rows that the method learns from."""
        if method not in self._copies:
            copies = list(map(self.presented, self.completed(method)))
            if method.bagged:
                copies = [Bootstrap(copies[0], self.seed(method.name, bag)) for bag in range(1, method.m + 1)]
            self._copies[method] = tuple(copies)
        return self._copies[method]

    def new_rows(self, method: Method) -> View:
        """The test rows, as the method's models see them."""
        return self.test

    def fits(self, method: Method, learner: Learner) -> Models:
        test = self.new_rows(method)
        return tuple(Fit(copy, learner, test) for copy in self.copies(method))

    def level_one(self, method: Method) -> LevelOne:
        """A stack's base models, as their labels for the test rows."""
        if method not in self._levels:
            models = tuple(fit for learner in method.combiner.base for fit in self.fits(method, learner))
            self._levels[method] = LevelOne(models, self.new_rows(method))
        return self._levels[method]

    def deciding(self, method: Method, learner: Learner) -> Models:
        """The models whose predictions the method pools."""
        return (self.meta_learner(method, learner),) if method.combiner.base else self.fits(method, learner)

    def meta_learner(self, method: Method, learner: Learner) -> Prediction:
        tested = self.level_one(method)
        if self.protocol.stacks_see_test_labels:
            # The paper's stack (Section 4.4) is cross-validated on the test rows and their labels.
            return CrossValidate(tested, learner, TEST_FOLDS)
        out_of_fold = tuple(map(self.out_of_fold, tested.models))
        return Fit(LevelOne(out_of_fold, self.copies(method)[0]), learner, tested)

    def out_of_fold(self, model: Prediction) -> Prediction:
        """A base model's predictions for its own training rows, each from a fit that did not see the row."""
        return CrossValidate(model.train, model.learner, INNER_FOLDS)

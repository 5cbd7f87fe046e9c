"""The methods on a user's own dataset. `evaluate` and `fit` both build on these, so what is scored is what is kept."""

from dataclasses import dataclass, field, replace

from mie_replica.engine.graph import View
from mie_replica.experiment import settings
from mie_replica.experiment.learning import Models
from mie_replica.experiment.methods import METHODS as PAPERS_METHODS
from mie_replica.experiment.methods import Method, single
from mie_replica.experiment.splits import CrossValidation
from mie_replica.experiment.training import Training
from mie_replica.experiment.values import Experiment, Mechanism, Protocol, Seeds, Trial
from mie_replica.experiment.views import Completed
from mie_replica.methods.imputers import HotDeck, Imputer, MeanOrMode, MissForest
from mie_replica.methods.learners import BASE_LEARNERS, LEARNERS, Learner
from mie_replica.model.filling import Rule
from mie_replica.model.tasks import Filled, FillNewRows, ImputeFully, NewRows, Recoded
from mie_replica.names import match

# missForest has its own default forest, not the paper's slower one.
METHODS = PAPERS_METHODS | {"RFI": single("RFI", MissForest(trees=100, iterations=5, backend="ranger"))}
# For `mie impute`: by the name of its imputer, a method that has it.
IMPUTING = {method.imputer_name: method for method in (*METHODS.values(), single("HD", HotDeck())) if method.imputer}


def rule_for_new_rows(method: Method) -> Rule:
    """benchmarks/own_tables.py measures the three rules."""
    if method.imputer is None:
        return Rule.LEAVE
    return Rule.TYPICAL if isinstance(method.imputer, MeanOrMode) else Rule.REGRESSION


@dataclass(eq=False)
class OwnTraining(Training):
    """Training on rows that may have any scale or level, for new rows that have missing values too."""

    given: tuple[View, View] = field(init=False)

    def __post_init__(self) -> None:
        self.given = self.train, self.test
        self.train, self.test = Recoded(self.train), NewRows(self.test, self.train)

    @property
    def as_given(self) -> tuple[View, View]:
        return self.given

    def impute(self, imputer: Imputer, seed: int) -> Completed:
        return Completed(self.train, ImputeFully(self.train, imputer, seed, sees_class=False))

    def imputed(self, method: Method) -> list[Completed]:
        return super().imputed(method) if self.train.shape.incomplete else []

    def new_rows(self, method: Method) -> View:
        rule = rule_for_new_rows(method)
        if rule == Rule.LEAVE or not self.train.shape.incomplete:
            return self.test
        return Filled(self.test, FillNewRows(self.test, self.copies(method), rule))

    def deciding(self, method: Method, learner: Learner) -> Models:
        # Without -M, which fits a logistic curve to its output, SMO gives votes where probabilities are asked for.
        return super().deciding(method, learner.with_default("-M") if learner.name == "SMO" else learner)


class OwnCrossValidation(CrossValidation):
    """The held-out rows keep their missing values, as new rows would."""

    def trainings(self, trial: Trial, gapped: View) -> list[Training]:
        folds = self.folds(trial)
        return [
            OwnTraining(folds.train(gapped, k), folds.test(gapped, k), trial.protocol, trial.place | {"fold": k})
            for k in range(self.count)
        ]


def protocol(folds: int) -> Protocol:
    seeds = Seeds(
        gaps="own/{seed}/{scenario}/{repeat}",
        imputation="own/{seed}/{scenario}/{repeat}/{fold}/{imputer}/{copy}",
        folds="own/{seed}/{repeat}",
    )
    # What mice leaves is filled by regression, in model/guards.py.
    return Protocol(OwnCrossValidation(folds), Mechanism.MCAR, seeds, mice_leaves_gaps=True)


def on_all_rows(rows: View, seed: int) -> OwnTraining:
    seeds = Seeds(imputation="own/{seed}/{imputer}/{copy}", seed=seed)
    return OwnTraining(rows, rows, replace(protocol(folds=1), seeds=seeds), {})


def named(method: str, learner: str, changes: settings.Changes | None = None) -> tuple[Method, Learner]:
    """A model file can hold only the paper's five learners."""
    methods, learners = (
        [METHODS[match("method", method, METHODS)]],
        [LEARNERS[match("learner", learner, BASE_LEARNERS)]],
    )
    chosen = settings.changed(Experiment((), protocol(folds=1), (), (), methods, learners), changes or {})
    return chosen.methods[0], chosen.learners[0]

"""The methods on a user's own dataset. `evaluate` and `fit` both build on these, so what is scored is what is kept."""

from dataclasses import dataclass, field, replace

from mie_replica.engine.graph import View
from mie_replica.experiment import settings
from mie_replica.experiment.learning import Models, Prediction
from mie_replica.experiment.methods import METHODS as PAPERS_METHODS
from mie_replica.experiment.methods import Method, by_name, ensembles, single
from mie_replica.experiment.splits import CrossValidation
from mie_replica.experiment.training import INNER_FOLDS, Training
from mie_replica.experiment.values import Experiment, Mechanism, Protocol, Seeds, Split, Trial
from mie_replica.experiment.views import Completed, Rows
from mie_replica.methods.combiners import STACK, VOTE, WEKAS_VOTE
from mie_replica.methods.imputers import HotDeck, Imputer, MeanOrMode, MissForest
from mie_replica.methods.learners import BASE_LEARNERS, LEARNERS, Learner
from mie_replica.model.chains import MiceByKind
from mie_replica.model.filling import Rule
from mie_replica.model.groups import GivenParts, GroupedFolds, Groups, Modelled
from mie_replica.model.tasks import Filled, FillNewRows, ImputeFully, NewRows, OutOfFold, Presented, Recoded
from mie_replica.names import match

SIMPLE = PAPERS_METHODS["SI"]
# The two kinds of ensemble without multiple imputation.
BAGGED, STACKED = (
    replace(SIMPLE, name="SI_Bag", m=5, combiner=VOTE, bagged=True),
    replace(SIMPLE, name="SI_SE", combiner=STACK),
)
# missForest and mice have their own defaults, not the paper's settings.
_OWN = by_name(single("RFI", MissForest(100, 5, backend="ranger")), *ensembles("MICE", MiceByKind()), BAGGED, STACKED)
METHODS = {
    name: replace(method, combiner=WEKAS_VOTE) if method.combiner == VOTE else method
    for name, method in (PAPERS_METHODS | _OWN).items()
}
# For `mie impute`: by the name of its imputer, a method that has it. Its chains are long enough to judge by eye.
IMPUTING = {
    method.imputer_name: method.with_imputer_settings(MiceByKind, iterations=10, traced=True)
    for method in (*(METHODS[name] for name in ("SI", "RFI", "MICE_Hom", "EMB_Hom")), single("HD", HotDeck()))
}
CALIBRATION_FOLDS = 5


def control_of(method: Method) -> Method | None:
    """For an ensemble, the same kind of ensemble on simple imputation."""
    if method.imputer == SIMPLE.imputer:
        return None
    return STACKED if method.combiner.base else BAGGED if method.m > 1 else None


def rule_for_new_rows(method: Method) -> Rule:
    if method.imputer is None:
        return Rule.LEAVE
    return Rule.TYPICAL if isinstance(method.imputer, MeanOrMode) else Rule.REGRESSION


def with_probabilities(learner: Learner) -> Learner:
    """SMO gives votes, unless -M fits a logistic curve to its output. -V takes that output from held-out rows."""
    if learner.name != "SMO":
        return learner
    return learner.with_default("-M").with_default("-V", str(CALIBRATION_FOLDS))


@dataclass(eq=False)
class OwnTraining(Training):
    """Training on rows that may have any scale or level, for new rows that have missing values too."""

    groups: View = field(kw_only=True)
    """Of the training rows."""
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

    def presented(self, copy: View) -> View:
        return Presented(copy, self.train, self.train)

    def new_rows(self, method: Method) -> View:
        rows, rule = self.test, rule_for_new_rows(method)
        if rule != Rule.LEAVE and self.test.shape.incomplete:
            rows = Filled(self.test, FillNewRows(self.test, self.completed(method), rule))
        return Presented(rows, self.test, self.train)

    def out_of_fold(self, model: Prediction) -> Prediction:
        return OutOfFold(model.train, model.learner, GroupedFolds(self.groups, INNER_FOLDS, seed=1))

    def deciding(self, method: Method, learner: Learner) -> Models:
        return super().deciding(method, with_probabilities(learner))


class OwnCrossValidation(CrossValidation):
    """The held-out rows keep their missing values, as new rows would."""

    def exposed(self, trial: Trial) -> View:
        return Modelled(trial.source)

    def trainings(self, trial: Trial, gapped: View) -> list[Training]:
        groups = Groups(trial.source)
        folds = GroupedFolds(groups, self.count, self.folds(trial).seed)
        return [
            OwnTraining(
                folds.train(gapped, k),
                folds.test(gapped, k),
                trial.protocol,
                trial.place | {"fold": k},
                groups=folds.train(groups, k),
            )
            for k in range(self.count)
        ]


@dataclass(frozen=True)
class GivenTestSet(Split):
    """One training, tested on the rows that the source marks as held out."""

    def exposed(self, trial: Trial) -> View:
        return Modelled(trial.source)

    def trainings(self, trial: Trial, gapped: View) -> list[Training]:
        parts = GivenParts(trial.source)
        train, test = (Rows(gapped, parts, part, share=1) for part in ("train", "test"))
        groups = Groups(Rows(trial.source, parts, "train", share=1))
        return [OwnTraining(train, test, trial.protocol, trial.place | {"fold": 0}, groups=groups)]


def protocol(split: Split) -> Protocol:
    seeds = Seeds(
        gaps="own/{seed}/{scenario}/{repeat}",
        imputation="own/{seed}/{scenario}/{repeat}/{fold}/{imputer}/{copy}",
        folds="own/{seed}/{repeat}",
    )
    # What mice leaves is filled by regression, in model/guards.py.
    return Protocol(split, Mechanism.MCAR, seeds, mice_leaves_gaps=True)


def on_all_rows(source: View, seed: int) -> OwnTraining:
    rows, seeds = Modelled(source), Seeds(imputation="own/{seed}/{imputer}/{copy}", seed=seed)
    return OwnTraining(rows, rows, replace(protocol(GivenTestSet()), seeds=seeds), {}, groups=Groups(source))


def with_settings(method: Method, learner: Learner, changes: settings.Changes) -> tuple[Method, Learner]:
    chosen = settings.changed(Experiment((), protocol(GivenTestSet()), (), (), [method], [learner]), changes)
    return chosen.methods[0], chosen.learners[0]


def named(method: str, learner: str, changes: settings.Changes | None = None) -> tuple[Method, Learner]:
    """A model file can hold only the paper's five learners."""
    chosen = METHODS[match("method", method, METHODS)], LEARNERS[match("learner", learner, BASE_LEARNERS)]
    return with_settings(*chosen, changes or {})


def imputing(imputer: str, m: int | None = None, changes: settings.Changes | None = None) -> Method:
    method, _ = with_settings(IMPUTING[imputer], LEARNERS["NB"], changes or {})
    return replace(method, m=m or method.m)

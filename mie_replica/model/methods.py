"""The paper's seven methods as tasks. `evaluate` and `fit` both build on these, so what is scored is what is kept."""

from dataclasses import replace
from typing import NamedTuple

from mie_replica.data.table import Table
from mie_replica.engine.graph import View, seed_for
from mie_replica.experiment.ensembles import Ensembles, Models
from mie_replica.experiment.views import Completed
from mie_replica.methods.imputers import Amelia, HotDeck, Imputer, MeanOrMode, Mice, MissForest
from mie_replica.methods.learners import LEARNERS
from mie_replica.model.filling import Rule, crowded
from mie_replica.model.tasks import Filled, FillNewRows, ImputeFully, Narrowed, NewRows, Recoded
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.study import match

# Each imputer, with its number of copies. missForest has its own default forest, not the paper's slower one.
IMPUTERS: dict[str, tuple[Imputer, int]] = {
    "SI": (MeanOrMode(), 1),
    "HD": (HotDeck(), 1),
    "RFI": (MissForest(trees=100, iterations=5, backend="ranger"), 1),
    "MICE": (Mice("pmm", iterations=20, leave_unfilled=True), 5),
    "EMB": (Amelia(), 5),
}
# Without -M, which fits a logistic curve to its output, SMO gives votes where probabilities are asked for.
CALIBRATED_SMO = replace(LEARNERS["SMO"], options=("-M",))


class Method(NamedTuple):
    name: str
    new_rows: Rule

    @property
    def imputer(self) -> str:
        return self.name.partition("_")[0]

    @property
    def stacked(self) -> bool:
        return self.name in grid.STACKED


# benchmarks/own_tables.py measures the three rules for new rows' gaps.
_RULES = {"MD": Rule.LEAVE, "SI": Rule.TYPICAL}
METHODS = {name: Method(name, _RULES.get(name, Rule.REGRESSION)) for name in grid.METHODS}


def named(method: str, learner: str) -> tuple[Method, str]:
    return METHODS[match("method", method, METHODS)], match("learner", learner, grid.LEARNERS)


class Training:
    """Some training rows of `whole`, and the rows to predict. Methods share their imputations and their models."""

    def __init__(self, whole: Table, train: View, test: View, *identity: str | int) -> None:
        self.train, self.test, self.identity = Recoded(train), NewRows(test, train), identity
        surplus = sum(len(column.levels or ()) - 2 for column in whole.columns[:-1] if crowded(column))
        self.for_imputers = Narrowed(self.train, levels_set_aside=surplus)
        self.complete = not train.shape.incomplete
        self.imputations: dict[str, list[ImputeFully]] = {}
        self._ensembles: dict[tuple[str, Rule], Ensembles] = {}

    def impute(self, name: str, m: int | None = None) -> list[ImputeFully]:
        imputer, usual = IMPUTERS[name]
        seeds = (seed_for("own", *self.identity, name, copy) for copy in range(1, (m or usual) + 1))
        tasks = [ImputeFully(self.for_imputers, imputer, seed, sees_class=False) for seed in seeds]
        return self.imputations.setdefault(name, tasks)

    def copies(self, imputer: str) -> tuple[View, ...]:
        if imputer == "MD" or self.complete:
            return (self.train,)
        return tuple(Completed(task, self.train) for task in self.impute(imputer))

    def ensembles(self, method: Method) -> Ensembles:
        imputer, rule = ("MD", Rule.LEAVE) if self.complete else (method.imputer, method.new_rows)
        if (imputer, rule) not in self._ensembles:
            copies = self.copies(imputer)
            test = self.test if rule == Rule.LEAVE else Filled(self.test, FillNewRows(self.test, copies, rule))
            self._ensembles[imputer, rule] = Ensembles.on(copies, test)
        return self._ensembles[imputer, rule]

    def deciding(self, method: Method, learner: str) -> Models:
        """The models whose vote is the method's answer."""
        ensembles = self.ensembles(method)
        models = ensembles.stack_out_of_fold(learner) if method.stacked else ensembles.voters(learner)
        return tuple(replace(model, learner=CALIBRATED_SMO) for model in models) if learner == "SMO" else models

    def base(self, method: Method) -> Models:
        """The models whose labels a stack's meta-learner reads."""
        return self.ensembles(method).test_predictions.models if method.stacked else ()

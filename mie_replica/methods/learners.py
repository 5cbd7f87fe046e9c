"""Weka's classifiers, under the papers' names."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from mie_replica.bridges import weka
from mie_replica.data.table import Floats, Table
from mie_replica.methods.attempt import Attempt

RBF_KERNEL = ("-K", "weka.classifiers.functions.supportVector.RBFKernel")


@dataclass(frozen=True)
class Learner:
    """A Weka class and its options, as Weka's command line takes them."""

    name: str
    classname: str
    defaults: tuple[tuple[str, ...], ...] = ()
    """Each is a flag with its value. It applies unless `options` has that flag."""
    options: tuple[str, ...] = ()

    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ("Java", "Weka")

    @property
    def arguments(self) -> tuple[str, ...]:
        kept = (word for default in self.defaults if default[0] not in self.options for word in default)
        return (*kept, *self.options)

    def with_default(self, flag: str, *value: str) -> Learner:
        others = (default for default in self.defaults if default[0] != flag)
        return replace(self, defaults=(*others, (flag, *value)))

    def fit(self, train: Table, attempt: Attempt) -> Any:
        learner = self if attempt.stock else self.tuned(train)
        return weka.fit(self.classname, learner.arguments, train)

    def predict_proba(self, model: Any, rows: Table, attempt: Attempt) -> Floats:
        return weka.probabilities(model, rows, attempt.stock)

    def tuned(self, train: Table) -> Learner:
        """SMO's kernels with a better cache (java/mie/KernelValues.java). The model is the same, bit for bit."""
        if self.name == "SMO":
            return self.with_default("-K", "mie.LinearKernel")
        only_zeros_and_ones = all(column.nominal for column in train.columns) and "-N" not in self.options
        if RBF_KERNEL in self.defaults and only_zeros_and_ones:
            return self.with_default("-K", "mie.BinaryRBFKernel")
        return self


# -D keeps the AD tree off, as it is in Weka's Explorer. It changes no count, and is exponential in the features.
_TAN_SEARCH = (("-D",), ("-Q", "weka.classifiers.bayes.net.search.local.TAN"))
_LEARNERS = (
    Learner("J48", "weka.classifiers.trees.J48"),
    Learner("NB", "weka.classifiers.bayes.NaiveBayes"),
    Learner("PART", "weka.classifiers.rules.PART"),
    Learner("SMO", "weka.classifiers.functions.SMO"),
    Learner("RF", "weka.classifiers.trees.RandomForest"),
    Learner("LR", "weka.classifiers.functions.Logistic"),
    Learner("TAN", "weka.classifiers.bayes.BayesNet", _TAN_SEARCH),
    Learner("SVM", "weka.classifiers.functions.SMO", (RBF_KERNEL,)),
)
LEARNERS = {learner.name: learner for learner in _LEARNERS}
BASE_LEARNERS = ("J48", "NB", "PART", "SMO", "RF")
"""The 2020 paper's five, in its order."""

"""Weka's classifiers, under the papers' names."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from mie_replica.bridges import weka
from mie_replica.data.table import Table
from mie_replica.methods.attempt import Attempt


@dataclass(frozen=True)
class Learner:
    """A class and its options, as Weka's command line takes them."""

    name: str
    classname: str
    options: tuple[str, ...] = ()

    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ("Java", "Weka")

    def seeded(self, seed: int) -> "Learner":
        return replace(self, options=(*self.options, "-S", str(seed)))

    def fit(self, train: Table, attempt: Attempt) -> Any:
        return weka.fit(self.classname, self.options if attempt.stock else self.tuned_options(train), train)

    def tuned_options(self, train: Table) -> tuple[str, ...]:
        """SMO's kernels with a better cache (java/mie/KernelValues.java). The model is the same, bit for bit."""
        if self.name == "SMO":
            return (*self.options, "-K", "mie.LinearKernel")
        if self.name == "SVM" and all(column.nominal for column in train.columns):
            return ("-K", "mie.BinaryRBFKernel")
        return self.options


_LEARNERS = (
    Learner("J48", "weka.classifiers.trees.J48"),
    Learner("NB", "weka.classifiers.bayes.NaiveBayes"),
    Learner("PART", "weka.classifiers.rules.PART"),
    Learner("SMO", "weka.classifiers.functions.SMO"),
    Learner("RF", "weka.classifiers.trees.RandomForest"),
    Learner("LR", "weka.classifiers.functions.Logistic"),
    # -D keeps the AD tree off, as it is in Weka's Explorer. It changes no count, and is exponential in the features.
    Learner("TAN", "weka.classifiers.bayes.BayesNet", ("-D", "-Q", "weka.classifiers.bayes.net.search.local.TAN")),
    Learner("SVM", "weka.classifiers.functions.SMO", ("-K", "weka.classifiers.functions.supportVector.RBFKernel")),
)
LEARNERS = {learner.name: learner for learner in _LEARNERS}

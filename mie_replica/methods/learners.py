"""Weka's classifiers, under the papers' names."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from mie_replica.bridges import weka
from mie_replica.data.table import Table
from mie_replica.methods.attempt import Attempt


@dataclass(frozen=True)
class Learner:
    """A class and its options, as Weka's command line takes them."""

    classname: str
    options: tuple[str, ...] = ()

    version: ClassVar[int] = 1
    packages: ClassVar[tuple[str, ...]] = ("Java", "Weka")

    def seeded(self, seed: int) -> "Learner":
        return replace(self, options=(*self.options, "-S", str(seed)))

    def fit(self, train: Table, attempt: Attempt) -> Any:
        return weka.fit(self.classname, self.options, train)


LEARNERS = {
    "J48": Learner("weka.classifiers.trees.J48"),
    "NB": Learner("weka.classifiers.bayes.NaiveBayes"),
    "PART": Learner("weka.classifiers.rules.PART"),
    "SMO": Learner("weka.classifiers.functions.SMO"),
    "RF": Learner("weka.classifiers.trees.RandomForest"),
    "LR": Learner("weka.classifiers.functions.Logistic"),
    "TAN": Learner("weka.classifiers.bayes.BayesNet", ("-Q", "weka.classifiers.bayes.net.search.local.TAN")),
    "SVM": Learner("weka.classifiers.functions.SMO", ("-K", "weka.classifiers.functions.supportVector.RBFKernel")),
}

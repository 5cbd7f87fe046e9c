"""A scikit-learn classifier as a method's learner. It stays in the caller's process, where its class is defined."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from mie_replica.data.table import Floats, Table
from mie_replica.experiment.methods import Method
from mie_replica.methods.learners import Learner
from mie_replica.model.computing import Workers
from mie_replica.model.filling import design
from mie_replica.model.groups import source_of
from mie_replica.model.model import Model, groundwork
from mie_replica.model.recoding import features_of
from mie_replica.model.training import on_all_rows


@dataclass(frozen=True, eq=False)
class ScikitModel(Model):
    classifiers: tuple[Any, ...] = ()

    def matrix(self, rows: Table) -> Floats:
        """Numbers in the user's own units, and an indicator for each level."""
        features = features_of(rows)
        for j in (j for j, column in enumerate(features.columns) if not column.nominal):
            coding = self.recoding.codings[j]
            features.values[:, j] = features.values[:, j] * self.presentation.steps[j] * coding.spread + coding.centre
        return design(features)

    def decisions(self, rows: Table, workers: Workers) -> list[Floats]:
        matrix = self.matrix(rows)
        found = np.zeros((len(self.classifiers), len(rows), len(rows.classes)))
        for probabilities, classifier in zip(found, self.classifiers, strict=True):
            if hasattr(classifier, "predict_proba"):
                probabilities[:, classifier.classes_] = classifier.predict_proba(matrix)
            else:
                probabilities[np.arange(len(rows)), classifier.predict(matrix)] = 1
        return list(found)


def fit_classifier(table: Table, method: Method, classifier: Any, workers: Workers, seed: int = 0) -> ScikitModel:
    """As `model.fit`, with a clone of the classifier in place of each deciding model of Weka's."""
    training, stand_in = on_all_rows(source_of(table), seed), Learner(type(classifier).__name__, classname="")
    views = [model.train for model in training.deciding(method, stand_in)]
    unfinished, inputs = groundwork(training, method, views, workers)
    model = replace(ScikitModel(**vars(unfinished)), learner=stand_in.name)
    copies = (view.table(inputs) for view in views)
    return replace(model, classifiers=tuple(clone(classifier).fit(model.matrix(rows), rows.labels) for rows in copies))

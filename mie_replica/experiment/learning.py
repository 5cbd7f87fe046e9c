"""From tables to scores: fit and predict, combine, score."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mie_replica.bridges import weka
from mie_replica.data.table import Floats, Table
from mie_replica.engine.graph import Inputs, Output, Shape, Task, View, Work
from mie_replica.experiment.views import Completed
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.combiners import Pooling, level_one, likeliest, pooled
from mie_replica.methods.dissimilarity import gower
from mie_replica.methods.learners import Learner
from mie_replica.methods.measures import Measure, Tested


@dataclass(frozen=True, eq=False)
class Prediction(Task):
    """A task that gives class probabilities for some rows. Any vote, stack or measure can be made from those."""

    train: View
    learner: Learner

    @property
    def name(self) -> str:
        return self.learner.name

    @property
    def work(self) -> Work:
        return Work(f"{self.name} meta" if isinstance(self.train, LevelOne) else self.name, self.train.shape)

    def predicted(self, train: Table, test: Table, attempt: Attempt) -> Floats:
        return self.learner.predict_proba(self.learner.fit(train, attempt), test, attempt)


type Models = tuple[Prediction, ...]


def probabilities(models: Models, inputs: Inputs) -> list[Floats]:
    return [inputs.array(model, "probabilities") for model in models]


@dataclass(frozen=True, eq=False)
class Fit(Prediction):
    """One model's predictions for the test rows."""

    test: View

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        return Output({"probabilities": self.predicted(self.train.table(inputs), self.test.table(inputs), attempt)})


@dataclass(frozen=True, eq=False)
class CrossValidate(Prediction):
    """Each row's prediction by a model that did not see it, in Weka's folds. The labels and the seed decide those."""

    folds: int
    seed: int = 1
    test: View | None = None
    """Another version of the same rows, from which the held-out ones are taken."""

    @property
    def work(self) -> Work:
        return super().work._replace(effort=self.folds)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.train.table(inputs)
        tested = self.test.table(inputs) if self.test else table
        found = np.empty((len(table), len(table.classes)))
        for train, test in weka.folds(table, min(self.folds, len(table)), self.seed):
            found[test] = self.predicted(table.rows(train), tested.rows(test), attempt)
        return Output({"probabilities": found})


@dataclass(frozen=True, eq=False)
class LevelOne(View):
    """What a meta-learner sees of some rows: each model's label for them, and their class."""

    models: Models
    of: View

    @cached_property
    def shape(self) -> Shape:
        count, classes = len(self.models), self.of.shape.classes
        return Shape(self.of.shape.rows, count, count, count * (classes - 1), classes)

    def table(self, inputs: Inputs) -> Table:
        return level_one(probabilities(self.models, inputs), self.of.table(inputs))


class Fold(NamedTuple):
    """The models that decide together, and the rows that they learnt from and predict, with their true classes."""

    models: Models
    train: View
    test: View

    def tested(self, pooling: Pooling, inputs: Inputs) -> Tested:
        rows, each = self.test.table(inputs), probabilities(self.models, inputs)
        weights, chances = np.zeros((2, len(rows), len(rows.classes)))
        known = np.arange(len(rows.classes))
        if each[0].shape[1] < len(known):  # The models know only the classes of their training rows.
            known = np.unique(self.train.table(inputs).labels)
        weights[:, known], chances[:, known] = pooling(each), pooled(each, pooling)
        return Tested(rows, likeliest(weights), chances)


@dataclass(frozen=True, eq=False)
class Score(Task):
    folds: tuple[Fold, ...]
    pooling: Pooling
    measures: tuple[Measure, ...]

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        tested = [fold.tested(self.pooling, inputs) for fold in self.folds]
        return Output(facts={measure.__name__: measure(tested) for measure in self.measures})


@dataclass(frozen=True, eq=False)
class Dissimilarity(Task):
    completed: Completed
    truth: View

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        cells = inputs.array(self.completed.imputation, "cells")
        if len(cells) and np.isnan(cells).all():
            return Output()  # With nothing imputed, the observed cells alone would give a perfect 0.
        return Output(facts={"dissimilarity": gower(self.truth.table(inputs), self.completed.table(inputs))})

"""From tables to scores: fit and predict, combine, score."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mie_replica.bridges import weka
from mie_replica.data.table import Floats, Integers, Table
from mie_replica.engine.graph import Inputs, Output, Shape, Task, View
from mie_replica.experiment.views import Completed
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.dissimilarity import gower
from mie_replica.methods.ensembles import level_one, likeliest, majority_vote, mean_probability
from mie_replica.methods.learners import Learner


@dataclass(frozen=True, eq=False)
class Prediction(Task):
    """A task that gives a label for each of some rows."""

    train: View
    learner: Learner

    @property
    def name(self) -> str:
        return self.learner.name

    def output(self, probabilities: Floats, keep: bool = False) -> Output:
        arrays: dict[str, NDArray[Any]] = {"labels": likeliest(probabilities).astype(np.int16)}
        # The checksum lets `mie verify` compare every probability, where only the labels are worth their space.
        facts = {"probabilities": hashlib.sha256(probabilities.tobytes()).hexdigest()[:16]}
        return Output(arrays | {"probabilities": probabilities} if keep else arrays, facts)


@dataclass(frozen=True, eq=False)
class Fit(Prediction):
    """One model's predictions for the test rows."""

    test: View
    keep_probabilities: bool = False

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        model = self.learner.fit(self.train.table(inputs), attempt)
        return self.output(weka.probabilities(model, self.test.table(inputs)), self.keep_probabilities)


@dataclass(frozen=True, eq=False)
class CrossValidate(Prediction):
    """Each row's prediction by a model that did not see it: Weka's cross-validation, with its default seed."""

    folds: int

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.train.table(inputs)
        return self.output(self.held_out(table, table, 1, attempt))

    def held_out(self, table: Table, tested: Table, seed: int, attempt: Attempt) -> Floats:
        probabilities = np.empty((len(table), len(table.classes)))
        for train, test in weka.folds(table, min(self.folds, len(table)), seed):
            probabilities[test] = weka.probabilities(self.learner.fit(table.rows(train), attempt), tested.rows(test))
        return probabilities


@dataclass(frozen=True, eq=False)
class CrossValidateAgainst(CrossValidate):
    """The held-out rows come from `test`, another version of the table. The labels and the seed decide the folds."""

    seed: int
    test: View

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        probabilities = self.held_out(self.train.table(inputs), self.test.table(inputs), self.seed, attempt)
        return self.output(probabilities, keep=True)


@dataclass(frozen=True, eq=False)
class LevelOne(View):
    """What a meta-learner sees of some rows: each model's label for them, and their class."""

    models: tuple[Prediction, ...]
    of: View

    @cached_property
    def shape(self) -> Shape:
        count, classes = len(self.models), self.of.shape.classes
        return Shape(self.of.shape.rows, count, count, count * (classes - 1), classes)

    def table(self, inputs: Inputs) -> Table:
        return level_one([inputs.array(model, "labels") for model in self.models], self.of.table(inputs))


Pooling = Callable[[Sequence[Prediction], Inputs], Integers]


def by_vote(models: Sequence[Prediction], inputs: Inputs) -> Integers:
    return majority_vote([inputs.array(model, "labels") for model in models])


def by_mean_probability(models: Sequence[Prediction], inputs: Inputs) -> Integers:
    return mean_probability([inputs.array(model, "probabilities") for model in models])


@dataclass(frozen=True, eq=False)
class Score(Task):
    """The accuracy of some models together, pooled over the folds. A fold is its models and their test rows."""

    folds: tuple[tuple[tuple[Prediction, ...], View], ...]
    pooling: Pooling = by_vote

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        right = np.concatenate(
            [self.pooling(models, inputs) == test.table(inputs).labels for models, test in self.folds]
        )
        return Output(facts={"accuracy": 100 * int(right.sum()) / len(right)})


@dataclass(frozen=True, eq=False)
class Dissimilarity(Task):
    completed: Completed
    truth: View

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        return Output(facts={"dissimilarity": gower(self.truth.table(inputs), self.completed.table(inputs))})

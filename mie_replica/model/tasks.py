"""The views and tasks that a user's table needs beyond those of the studies."""

import json
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mie_replica.bridges import weka
from mie_replica.data.table import Integers, Table
from mie_replica.engine.graph import Inputs, Output, Shape, Task, View
from mie_replica.experiment.learning import Prediction, by_vote
from mie_replica.experiment.views import Impute
from mie_replica.methods.attempt import Attempt
from mie_replica.model.filling import Filler, Rule
from mie_replica.model.guards import impute_fully
from mie_replica.model.recoding import Recoding, features_of


@dataclass(frozen=True, eq=False)
class Derived(View):
    """A view with the shape of the one that it comes from."""

    of: View

    @cached_property
    def shape(self) -> Shape:
        return self.of.shape


class Recoded(Derived):
    def table(self, inputs: Inputs) -> Table:
        train = self.of.table(inputs)
        return Recoding.of(train).apply(train)


@dataclass(frozen=True, eq=False)
class NewRows(Derived):
    """Held-out rows, recoded as the training rows were. Their labels get no further than this."""

    train: View

    def table(self, inputs: Inputs) -> Table:
        return Recoding.of(self.train.table(inputs)).new_rows(features_of(self.of.table(inputs)))


@dataclass(frozen=True, eq=False)
class Narrowed(Derived):
    """The same table. Its shape leaves out the levels that are kept from the imputer, for a fair cost estimate."""

    levels_set_aside: int = field(kw_only=True)

    @cached_property
    def shape(self) -> Shape:
        return self.of.shape._replace(width=self.of.shape.width - self.levels_set_aside)

    def table(self, inputs: Inputs) -> Table:
        return self.of.table(inputs)


class ImputeFully(Impute):
    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = features_of(self.of.table(inputs))
        return self.output(table, impute_fully(table, self.imputer, self.seed, attempt))


@dataclass(frozen=True, eq=False)
class FillNewRows(Task):
    rows: View
    copies: tuple[View, ...]
    rule: Rule

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        rows = self.rows.table(inputs)
        return Output({"cells": filler_of(self.copies, self.rule, inputs).fill(rows).values[rows.gaps]})


def filler_of(copies: tuple[View, ...], rule: Rule, inputs: Inputs) -> Filler:
    return Filler.of([features_of(copy.table(inputs)) for copy in copies], rule)


@dataclass(frozen=True, eq=False)
class Filled(Derived):
    filling: FillNewRows

    def table(self, inputs: Inputs) -> Table:
        return self.of.table(inputs).with_gaps_filled(inputs.array(self.filling, "cells"))


@dataclass(frozen=True, eq=False)
class Fold(Task):
    """The class that some models vote for, for each held-out row."""

    models: tuple[Prediction, ...]
    train: View

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        votes, classes = by_vote(self.models, inputs), np.unique(self.train.table(inputs).labels)
        return Output({"labels": classes[votes]})


@dataclass(frozen=True, eq=False)
class ScoreByClass(Task):
    """For each fold and class, the rows that were right and all rows. Every score and interval follows from those."""

    folds: tuple[tuple[Fold, View], ...]

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        counts = np.array([tally(inputs.array(fold, "labels"), test.table(inputs)) for fold, test in self.folds])
        right, rows = counts.sum(axis=0)
        scores = {"accuracy": 100 * right.sum() / rows.sum(), "balanced_accuracy": 100 * (right / rows).mean()}
        return Output(facts=scores | {"by_fold": json.dumps(counts.tolist(), separators=(",", ":"))})


def tally(predicted: Integers, test: Table) -> list[Integers]:
    labels = test.labels
    return [np.bincount(some, minlength=len(test.classes)) for some in (labels[predicted == labels], labels)]


class Train(Prediction):
    """A model to keep."""

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        saved = weka.save(self.learner.fit(self.train.table(inputs), attempt))
        return Output({"model": np.frombuffer(saved, np.uint8)})

"""The views and tasks that a user's table needs beyond those of the studies."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property

import numpy as np

from mie_replica.bridges import weka
from mie_replica.data.table import Table
from mie_replica.engine.graph import Inputs, Output, Shape, Task, View, Work
from mie_replica.experiment.learning import Prediction
from mie_replica.experiment.partitions import Folds
from mie_replica.experiment.views import Derived, Impute
from mie_replica.methods.attempt import Attempt
from mie_replica.model.chains import MiceByKind, chains_apart
from mie_replica.model.filling import MOST_LEVELS, Filler, Rule
from mie_replica.model.guards import impute_fully
from mie_replica.model.presentation import Presentation
from mie_replica.model.recoding import Recoding, features_of

# What a plain call of mice takes for each indicator of a nominal column, in the tuned path's logistic regressions.
REGRESSIONS_PER_INDICATOR = 5


class Recoded(Derived):
    version = 2
    packages = ("NumPy",)

    def table(self, inputs: Inputs) -> Table:
        train = self.of.table(inputs)
        return Recoding.of(train).apply(train)


@dataclass(frozen=True, eq=False)
class NewRows(Derived):
    """Held-out rows, recoded as the training rows were. Their labels get no further than this."""

    train: View

    version = 2

    def table(self, inputs: Inputs) -> Table:
        return Recoding.of(self.train.table(inputs)).new_rows(features_of(self.of.table(inputs)))


class ImputeFully(Impute):
    @property
    def work(self) -> Work:
        """A column with very many levels is kept from the imputer, so it counts as one variable."""
        shape = self.of.shape
        width = shape.width - sum(count - 2 for count in shape.levels if count > MOST_LEVELS)
        work = super().work._replace(shape=shape._replace(width=width))
        if not isinstance(self.imputer, MiceByKind):
            return work
        if not shape.nominal:
            return work._replace(kind="Mice")
        return work._replace(
            kind="Mice logreg", effort=math.ceil(work.effort * REGRESSIONS_PER_INDICATOR * width / shape.features)
        )

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = features_of(self.of.table(inputs))
        imputed = impute_fully(table, self.imputer, self.seed, attempt)
        chains, notes = chains_apart(imputed.notes)
        output = self.output(table, replace(imputed, notes=notes))
        return replace(output, facts={**output.facts, "chains": chains}) if chains else output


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
class Presented(Derived):
    """Completed rows, as a learner sees them. `gapped` is the same rows before they were filled."""

    gapped: View
    train: View

    @cached_property
    def shape(self) -> Shape:
        shape, flags = self.of.shape, self.train.shape.incomplete
        return shape._replace(features=shape.features + flags, nominal=shape.nominal + flags, width=shape.width + flags)

    def table(self, inputs: Inputs) -> Table:
        return Presentation.of(self.train.table(inputs)).apply(self.of.table(inputs), self.gapped.table(inputs).gaps)


@dataclass(frozen=True, eq=False)
class OutOfFold(Prediction):
    """Each row's prediction by a model that saw no row of its fold. A single group gets none."""

    folds: Folds

    @property
    def work(self) -> Work:
        return super().work._replace(effort=self.folds.count)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.train.table(inputs)
        found = np.zeros((len(table), len(table.classes)))
        for k in range(self.folds.count):
            train, test = inputs.array(self.folds, f"train {k}"), inputs.array(self.folds, f"test {k}")
            if len(train) and len(test):
                found[test] = self.predicted(table.rows(train), table.rows(test), attempt)
        return Output({"probabilities": found})


class Train(Prediction):
    """A model to keep."""

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        saved = weka.save(self.learner.fit(self.train.table(inputs), attempt))
        return Output({"model": np.frombuffer(saved, np.uint8)})


@dataclass(frozen=True, eq=False)
class Predict(Task):
    """Each saved model's probabilities. They outlive no call, so the key need not cover the rows or the models."""

    _: KW_ONLY
    rows: Table
    models: Sequence[bytes]

    packages = ("Weka",)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        return Output(
            {"probabilities": np.array([weka.probabilities(weka.load(each), self.rows) for each in self.models])}
        )

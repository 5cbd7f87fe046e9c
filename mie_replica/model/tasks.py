"""The views and tasks that a user's table needs beyond those of the studies."""

from dataclasses import dataclass

import numpy as np

from mie_replica.bridges import weka
from mie_replica.data.table import Table
from mie_replica.engine.graph import Inputs, Output, Task, View, Work
from mie_replica.experiment.learning import Prediction
from mie_replica.experiment.views import Derived, Impute
from mie_replica.methods.attempt import Attempt
from mie_replica.model.filling import MOST_LEVELS, Filler, Rule
from mie_replica.model.guards import impute_fully
from mie_replica.model.recoding import Recoding, features_of


class Recoded(Derived):
    packages = ("NumPy",)

    def table(self, inputs: Inputs) -> Table:
        train = self.of.table(inputs)
        return Recoding.of(train).apply(train)


@dataclass(frozen=True, eq=False)
class NewRows(Derived):
    """Held-out rows, recoded as the training rows were. Their labels get no further than this."""

    train: View

    def table(self, inputs: Inputs) -> Table:
        return Recoding.of(self.train.table(inputs)).new_rows(features_of(self.of.table(inputs)))


class ImputeFully(Impute):
    @property
    def work(self) -> Work:
        """A column with very many levels is kept from the imputer, so it counts as one variable."""
        shape = self.of.shape
        width = shape.width - sum(count - 2 for count in shape.levels if count > MOST_LEVELS)
        return super().work._replace(shape=shape._replace(width=width))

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


class Train(Prediction):
    """A model to keep."""

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        saved = weka.save(self.learner.fit(self.train.table(inputs), attempt))
        return Output({"model": np.frombuffer(saved, np.uint8)})

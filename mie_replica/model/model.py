"""A method, fitted to all labelled rows."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from mie_replica.bridges import weka
from mie_replica.data.table import Floats, Table
from mie_replica.engine.graph import Inputs, Output, Source, Task
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.ensembles import level_one, likeliest
from mie_replica.model.checks import imputers_notes
from mie_replica.model.computing import Workers
from mie_replica.model.filling import Filler
from mie_replica.model.methods import Method, Training
from mie_replica.model.recoding import Recoding
from mie_replica.model.tasks import Train, filler_of

# Keeps the filler's design matrix small, and each task within its time limit.
ROWS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Predict(Task):
    """Its output outlives no call, so its key need not cover the rows or the models."""

    block: int
    _: KW_ONLY
    rows: Table
    base: Sequence[bytes]
    deciding: Sequence[bytes]

    packages = ("Weka",)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        rows = self.rows
        if self.base:
            rows = level_one([likeliest(weka.probabilities(weka.load(model), rows)) for model in self.base], rows)
        return Output(
            {"probabilities": pooled([weka.probabilities(weka.load(model), rows) for model in self.deciding])}
        )


def pooled(probabilities: Sequence[Floats]) -> Floats:
    """The models' mean; or their shares of the votes, where the mean would overturn the paper's majority vote."""
    mean = np.mean(probabilities, axis=0)
    votes = np.mean([np.eye(mean.shape[1])[each.argmax(axis=1)] for each in probabilities], axis=0)
    overturned = likeliest(mean) != likeliest(votes)
    mean[overturned] = votes[overturned]
    return np.asarray(mean / mean.sum(axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Model:
    """Plain data: `base` and `deciding` are Weka's models as java/mie/SavedModels.java writes them."""

    method: str
    learner: str
    recoding: Recoding
    filler: Filler
    base: tuple[bytes, ...]
    deciding: tuple[bytes, ...]
    notes: tuple[str, ...]

    def probabilities(self, features: Table, workers: Workers) -> Floats:
        """Each row's come from that row alone."""
        blocks = np.split(np.arange(len(features)), range(ROWS_AT_ONCE, len(features), ROWS_AT_ONCE))
        tasks = [
            Predict(number, rows=self.prepared(features.rows(block)), base=self.base, deciding=self.deciding)
            for number, block in enumerate(blocks)
        ]
        inputs = workers.compute(tasks, "Predict fewer rows")
        return np.vstack([inputs.array(task, "probabilities") for task in tasks])

    def prepared(self, features: Table) -> Table:
        return self.filler.fill(self.recoding.new_rows(features))


def fit(table: Table, method: Method, learner: str, workers: Workers, *identity: str | int) -> Model:
    """Every class of the table must have a row."""
    source = Source.of(table)
    training = Training(table, source, source, *identity)
    base, deciding = (
        [Train(model.train, model.learner) for model in models]
        for models in (training.base(method), training.deciding(method, learner))
    )
    copies = training.copies(method.imputer)
    inputs = workers.compute([*base, *deciding, *copies], "Choose --method MD or SI, or another --learner")
    return Model(
        method.name,
        learner,
        Recoding.of(table),
        filler_of(copies, method.new_rows, inputs),
        tuple(inputs.array(task, "model").tobytes() for task in base),
        tuple(inputs.array(task, "model").tobytes() for task in deciding),
        tuple(imputers_notes(inputs.outputs.values())),
    )

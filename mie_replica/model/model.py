"""A method, fitted to all labelled rows."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from mie_replica.bridges import weka
from mie_replica.data.table import Floats, Table
from mie_replica.engine.graph import Inputs, Output, Source, Task
from mie_replica.experiment.methods import Method
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.combiners import Pooling, level_one, pooled
from mie_replica.methods.learners import Learner
from mie_replica.model.checks import imputers_notes
from mie_replica.model.computing import Workers
from mie_replica.model.filling import Filler
from mie_replica.model.recoding import Recoding
from mie_replica.model.tasks import Train, filler_of
from mie_replica.model.training import on_all_rows, rule_for_new_rows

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
    pooling: Pooling

    packages = ("Weka",)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        def by(models: Sequence[bytes], rows: Table) -> list[Floats]:
            return [weka.probabilities(weka.load(model), rows) for model in models]

        rows = level_one(by(self.base, self.rows), self.rows) if self.base else self.rows
        return Output({"probabilities": pooled(by(self.deciding, rows), self.pooling)})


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
    pooling: Pooling

    def probabilities(self, features: Table, workers: Workers) -> Floats:
        """Each row's come from that row alone."""
        blocks = np.split(np.arange(len(features)), range(ROWS_AT_ONCE, len(features), ROWS_AT_ONCE))
        tasks = [
            Predict(
                number,
                rows=self.prepared(features.rows(block)),
                base=self.base,
                deciding=self.deciding,
                pooling=self.pooling,
            )
            for number, block in enumerate(blocks)
        ]
        inputs = workers.compute(tasks, "Predict fewer rows")
        return np.vstack([inputs.array(task, "probabilities") for task in tasks])

    def prepared(self, features: Table) -> Table:
        return self.filler.fill(self.recoding.new_rows(features))


def fit(table: Table, method: Method, learner: Learner, workers: Workers, seed: int = 0) -> Model:
    """Every class of the table must have a row."""
    training = on_all_rows(Source.of(table), seed)
    base = [Train(model.train, model.learner) for model in training.level_one(method).models]
    deciding = [Train(model.train, model.learner) for model in training.deciding(method, learner)]
    copies = training.copies(method)
    inputs = workers.compute([*base, *deciding, *copies], "Choose --method MD or SI, or another --learner")
    return Model(
        method.name,
        learner.name,
        Recoding.of(table),
        filler_of(copies, rule_for_new_rows(method), inputs),
        tuple(inputs.array(task, "model").tobytes() for task in base),
        tuple(inputs.array(task, "model").tobytes() for task in deciding),
        tuple(imputers_notes(inputs.outputs.values())),
        method.combiner.pooling,
    )

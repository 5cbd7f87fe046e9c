"""A method, fitted to all labelled rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mie_replica.data.table import Floats, Table
from mie_replica.engine.graph import Inputs, Node
from mie_replica.experiment.methods import Method
from mie_replica.methods.combiners import Pooling, level_one, pooled
from mie_replica.methods.learners import Learner
from mie_replica.model.checks import imputers_notes
from mie_replica.model.computing import Workers
from mie_replica.model.filling import Filler
from mie_replica.model.groups import source_of
from mie_replica.model.presentation import Presentation
from mie_replica.model.recoding import Recoding
from mie_replica.model.tasks import Predict, Train, filler_of
from mie_replica.model.training import OwnTraining, on_all_rows, rule_for_new_rows

# Keeps the filler's design matrix small, and each task within its time limit.
ROWS_AT_ONCE = 50_000


def by_weka(models: Sequence[bytes], rows: Table, workers: Workers) -> list[Floats]:
    task = Predict(rows=rows, models=models)
    return list(workers.compute([task], "Predict fewer rows").array(task, "probabilities"))


@dataclass(frozen=True, eq=False)
class Model:
    """Plain data: `base` and `deciding` are Weka's models as java/mie/SavedModels.java writes them."""

    method: str
    recoding: Recoding
    filler: Filler
    presentation: Presentation
    pooling: Pooling
    notes: tuple[str, ...]
    base: tuple[bytes, ...]
    learner: str = ""
    deciding: tuple[bytes, ...] = ()

    def probabilities(self, features: Table, workers: Workers) -> Floats:
        """Each row's come from that row alone."""

        def of_block(rows: Table) -> Floats:
            if self.base:
                rows = level_one(by_weka(self.base, rows, workers), rows)
            return pooled(self.decisions(rows, workers), self.pooling)

        blocks = np.split(np.arange(len(features)), range(ROWS_AT_ONCE, len(features), ROWS_AT_ONCE))
        return np.vstack([of_block(self.prepared(features.rows(block))) for block in blocks])

    def prepared(self, features: Table) -> Table:
        rows = self.recoding.new_rows(features)
        return self.presentation.apply(self.filler.fill(rows), rows.gaps)

    def decisions(self, rows: Table, workers: Workers) -> list[Floats]:
        return by_weka(self.deciding, rows, workers)


def fit(table: Table, method: Method, learner: Learner, workers: Workers, seed: int = 0) -> Model:
    """Every class of the table must have a row. Its first column may be the rows' `GROUP`."""
    training = on_all_rows(source_of(table), seed)
    deciding = [Train(model.train, model.learner) for model in training.deciding(method, learner)]
    model, inputs = groundwork(training, method, deciding, workers)
    return replace(model, learner=learner.name, deciding=saved(deciding, inputs))


def groundwork(training: OwnTraining, method: Method, goals: Sequence[Node], workers: Workers) -> tuple[Model, Inputs]:
    """A model that lacks only its deciding learner, and what the `goals` need."""
    base = [Train(model.train, model.learner) for model in training.level_one(method).models]
    copies = training.completed(method)
    inputs = workers.compute([*base, *goals, *copies], "Choose --method MD or SI, or another --learner")
    model = Model(
        method.name,
        Recoding.of(training.as_given[0].table(inputs)),
        filler_of(copies, rule_for_new_rows(method), inputs),
        Presentation.of(training.train.table(inputs)),
        method.combiner.pooling,
        tuple(imputers_notes(inputs.outputs.values())),
        saved(base, inputs),
    )
    return model, inputs


def saved(tasks: Sequence[Train], inputs: Inputs) -> tuple[bytes, ...]:
    return tuple(inputs.array(task, "model").tobytes() for task in tasks)

"""Each table as a source, and its training and test rows as the authors chose them."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from mie_replica.bridges import weka
from mie_replica.engine.graph import Inputs, Output, Shape, Source
from mie_replica.experiment.views import Partition, Rows
from mie_replica.methods.attempt import Attempt
from mie_replica.studies.mie2020.datasets import Dataset, Given, ThreeFold


@dataclass(frozen=True, eq=False)
class Split(Partition):
    rule: ThreeFold | Given

    packages = ("Weka",)

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        table = self.of.table(inputs)
        if isinstance(self.rule, Given):
            train = np.array(self.rule.train_rows)
            test = np.setdiff1d(np.arange(len(table)), train)
        else:
            train, test = weka.three_fold_split(table, self.rule.shuffle)
            test = test[~np.isin(table.labels[test], [table.classes.index(c) for c in self.rule.untested_classes])]
        sizes = {"rows": len(table), "train_rows": len(train), "test_rows": len(test)}
        return Output(
            {"train": train, "test": test}, sizes | {"features": len(table.columns) - 1, "classes": len(table.classes)}
        )


def source(dataset: Dataset, data_dir: Path | None, intended_target: bool) -> Source:
    intended = intended_target and dataset.intended_layout is not None
    width = dataset.features - dataset.nominal + dataset.indicators
    return Source(
        dataset.fingerprint + (" with its intended class" if intended else ""),
        size=Shape(dataset.rows, dataset.features, dataset.nominal, width, dataset.classes),
        load=partial(dataset.load, data_dir, intended),
    )


def split(dataset: Dataset, data_dir: Path | None, intended_target: bool = False) -> tuple[Rows, Rows]:
    whole = source(dataset, data_dir, intended_target)
    task = Split(whole, dataset.split)
    share = len(dataset.split.train_rows) / dataset.rows if isinstance(dataset.split, Given) else 2 / 3
    return Rows(whole, task, "train", share=share), Rows(whole, task, "test", share=1 - share)

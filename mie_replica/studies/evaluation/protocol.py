"""`mie evaluate`: stratified cross-validation of the methods on one table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mie_replica.data.reader import Reading
from mie_replica.data.table import Table
from mie_replica.engine.executors.local import LocalExecutor
from mie_replica.engine.graph import Source, View, seed_for
from mie_replica.engine.schedule import RunOptions
from mie_replica.errors import InputError
from mie_replica.experiment.views import Folds, Mask, Masked
from mie_replica.methods.missingness import mcar_mask
from mie_replica.model.checks import labelled_rows, remarks
from mie_replica.model.computing import check_within_reach
from mie_replica.model.methods import METHODS, Method, Training
from mie_replica.model.recoding import features_of
from mie_replica.model.tasks import Fold, ScoreByClass
from mie_replica.results.folder import FINGERPRINT, check_folder, claim, new_record
from mie_replica.results.plan import Plan
from mie_replica.results.runner import run_plan
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.protocol import add_gaps
from mie_replica.studies.study import SOUND, listed, match

STUDY = "evaluate"
SEEDS = (
    "The folds, any added gaps and each imputation have a seed hashed from --seed and from what they are; "
    "imputations.csv lists the imputations' seeds, fold after fold. Weka's learners keep their default seed of 1."
)
PATTERNS_KEPT = 15


@dataclass(frozen=True)
class Design:
    methods: Sequence[Method] = tuple(METHODS.values())
    learners: Sequence[str] = grid.LEARNERS
    scenarios: Sequence[int] = (0,)
    folds: int = 5
    repeats: int = 1
    seed: int = 0

    @classmethod
    def parse(cls, methods: str, learners: str, scenarios: str, **counts: int) -> "Design":
        """Lists are as typed: `a,b`."""

        def chosen(kind: str, typed: str, names: Collection[str]) -> list[str]:
            return list(dict.fromkeys(match(kind, name, names) for name in listed(typed)))

        return cls(
            [METHODS[name] for name in chosen("method", methods, METHODS)],
            chosen("learner", learners, grid.LEARNERS),
            list(map(int, chosen("scenario", scenarios, list(map(str, (0, *grid.SCENARIOS)))))),
            **counts,
        )


def make_plan(name: str, table: Table, design: Design) -> Plan:
    plan, source = Plan(), Source.of(table)
    for repeat in range(1, design.repeats + 1):
        folds = Folds(source, design.folds, seed_for("own", design.seed, repeat))
        for scenario in design.scenarios:
            cell = {"dataset": name, "scenario": scenario, "repeat": repeat}
            rows: View = source
            if scenario:
                share, rate = grid.SCENARIOS[scenario]
                mask = Mask(source, mcar_mask, (share, rate, seed_for("own", design.seed, scenario, repeat)))
                rows = Masked(source, mask, feature_share=share, record_rate=rate)
                add_gaps(plan, cell, rows)
            splits = [(folds.train(rows, fold), folds.test(rows, fold)) for fold in range(design.folds)]
            add_methods(plan, cell, table, splits, design)
    return plan


def add_methods(
    plan: Plan, cell: dict[str, Any], table: Table, splits: Sequence[tuple[View, View]], design: Design
) -> None:
    identity = (design.seed, cell["scenario"], cell["repeat"])
    trainings = [Training(table, train, test, *identity, fold) for fold, (train, test) in enumerate(splits)]
    for method in design.methods:
        for learner in design.learners:
            models = [training.deciding(method, learner) for training in trainings]
            folds = tuple((Fold(own, train), test) for own, (train, test) in zip(models, splits, strict=True))
            known = cell | {"method": method.name, "learner": learner}
            plan.add("results", known, *(model for own in models for model in own), ScoreByClass(folds))
    for imputer in trainings[0].imputations:
        tasks = (task for training in trainings for task in training.imputations[imputer])
        for copy, task in enumerate(tasks, start=1):
            plan.add("imputations", cell | {"imputer": imputer, "copy": copy, "seed": task.seed}, task)


def describe(name: str, reading: Reading, table: Table, design: Design) -> dict[str, Any]:
    """What the report says of the table. It has counts and names, and no row."""
    gaps = features_of(table).gaps
    patterns, counts = np.unique(np.packbits(gaps, axis=1), axis=0, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:PATTERNS_KEPT]
    return {
        "name": name,
        FINGERPRINT: f"{Source.of(table).fingerprint[:32]}-{design.folds}-{design.seed}",
        "target": reading.schema.target,
        "folds": design.folds,
        "classes": dict(zip(table.classes, np.bincount(table.labels).tolist(), strict=True)),
        "columns": [list(column) for column in reading.summary()],
        "remarks": remarks(reading, design.folds),
        "gaps": dict(zip((field.name for field in reading.schema.features), gaps.sum(axis=0).tolist(), strict=True)),
        "incomplete_rows": int(gaps.any(axis=1).sum()),
        "patterns": [[int(counts[k]), np.flatnonzero(np.unpackbits(patterns[k])).tolist()] for k in commonest],
    }


class Evaluation:
    """Building one refuses whatever can be refused, before anything is written."""

    def __init__(self, name: str, reading: Reading, design: Design, out: Path, jobs: int | None) -> None:
        table = labelled_rows(reading.table, rows_per_class=2)
        if len(table) < design.folds:
            raise InputError(f"{len(table)} labelled rows are too few for {design.folds} folds. Lower --folds.")
        if any(design.scenarios) and table.gaps.any():
            raise InputError("--scenarios adds gaps to a complete table, and this one has its own. Leave it out.")
        self.out, self.jobs = out, jobs
        self.record: dict[str, Any] = new_record(STUDY, SOUND) | {"seeds": SEEDS}
        self.table = describe(name, reading, table, design)
        for run in (check_folder(out, self.record) or self.record)["runs"]:
            if any(run["table"][part] != self.table[part] for part in ("name", FINGERPRINT)):
                raise InputError(f"{out} holds results for another table, --folds or --seed; choose another --out.")
        self.plan = make_plan(name, table, design)
        sizes = {"features": len(table.columns) - 1, "rows": len(table), "classes": len(table.classes)}
        self.plan.add("datasets", {"dataset": name, FINGERPRINT: self.table[FINGERPRINT], **sizes})
        check_within_reach(self.plan.tasks, jobs, "Choose fewer --methods (MD and SI are quickest) or --learners")

    def run(self, command: str) -> int:
        """Returns the number of results that failed."""
        with claim(self.out, self.record) as folder:
            entry = {"command": command, "table": self.table}
            return run_plan(self.plan, folder, LocalExecutor(self.jobs), RunOptions(retry_failed=True), entry)

"""One table's arms as tasks. Whatever an arm leaves unchanged is the 2020 study's own task, under the same key."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from mie_replica.engine.graph import Task, seed_for
from mie_replica.experiment.ensembles import Ensembles, completed_copies
from mie_replica.experiment.learning import Score
from mie_replica.experiment.views import Amputation, Bootstrap, Completed, Masked, Rows
from mie_replica.methods.imputers import RfImpute
from mie_replica.methods.missingness import amputed_mask
from mie_replica.results.plan import Plan
from mie_replica.studies.audit.arms import AUTHORS, BAGGING, MCAR, MOST_COPIES, NO_GAPS, PROTOCOLS, RFIMPUTE, Arm
from mie_replica.studies.mie2020.datasets import Dataset
from mie_replica.studies.mie2020.protocol import add_copy, add_gaps, imputers, with_gaps
from mie_replica.studies.mie2020.rules import Combine
from mie_replica.studies.mie2020.split import split


class TableTasks:
    """Each step is made once, so that arms share all the work that they have in common."""

    def __init__(self, plan: Plan, dataset: Dataset, data_dir: Path | None) -> None:
        self.plan, self.dataset = plan, dataset
        self.split = cache(lambda intended: split(dataset, data_dir, intended))
        self.masked, self.copies, self.bags = cache(self._masked), cache(self._copies), cache(self._bags)
        self.ensembles, self.first = cache(Ensembles.on), cache(Ensembles.first)
        self.scoring = cache(self._scoring)
        self.listed: set[object] = set()

    def add(self, arm: Arm, scenario: int, repeat: int, learner: str) -> None:
        rules = PROTOCOLS[arm.protocol]
        train, test = self.split(rules.intended_targets and self.dataset.intended_layout is not None)
        cell = {"dataset": self.dataset.name, "scenario": scenario, "repeat": repeat}
        cell |= {"protocol": arm.protocol, "mechanism": arm.mechanism}
        versions = (train,) if arm.mechanism == NO_GAPS else self._versions(arm, train, cell)
        tasks = self.scoring(self.first(self.ensembles(versions, test), arm.m), rules.combination(arm.method), learner)
        self.plan.add("results", cell | {"method": arm.method, "m": arm.m, "learner": learner}, *tasks)

    def _versions(self, arm: Arm, train: Rows, cell: dict[str, Any]) -> tuple[Masked | Completed | Bootstrap, ...]:
        """The versions of the training rows that the arm may learn from. Lists their gaps and imputations."""
        rules, run = PROTOCOLS[arm.protocol], (cell["scenario"], cell["repeat"])
        masked = self.masked(train, arm.mechanism, *run)
        if self._is_new(tuple(cell.values())):
            add_gaps(self.plan, cell, masked)
        if arm.imputer == "MD":
            return (masked,)
        copies = self.copies(masked, arm.imputer, rules.imputers_see_class, rules.mice_leaves_gaps, *run)
        for number, copy in enumerate(copies[: arm.m], start=1):
            if self._is_new(copy):
                add_copy(self.plan, cell | {"imputer": arm.imputer, "copy": number}, copy, train)
        return self.bags(copies[0], arm.m, *run) if arm.method == BAGGING else copies

    def _is_new(self, thing: object) -> bool:
        new = thing not in self.listed
        self.listed.add(thing)
        return new

    def _masked(self, train: Rows, mechanism: str, scenario: int, repeat: int) -> Masked:
        masked = with_gaps(self.dataset, train, scenario, repeat, authors_gaps=mechanism == AUTHORS)
        if mechanism in (AUTHORS, MCAR):
            return masked
        return replace(masked, mask=Amputation(train, amputed_mask, (*masked.mask.arguments, mechanism)))

    def _copies(
        self, masked: Masked, name: str, sees_class: bool, leaves_gaps: bool, *run: int
    ) -> tuple[Completed, ...]:
        imputer, usual = (imputers(leaves_gaps) | {RFIMPUTE: (RfImpute(trees=300, iterations=5), 1)})[name]
        m = MOST_COPIES if usual > 1 else 1
        return tuple(completed_copies(masked, imputer, m, sees_class, "2020", self.dataset.name, *run, name))

    def _bags(self, copy: Completed, m: int, *run: int) -> tuple[Bootstrap, ...]:
        seeds = (seed_for("2020", self.dataset.name, *run, BAGGING, bag) for bag in range(1, m + 1))
        return tuple(Bootstrap(copy, seed) for seed in seeds)

    @staticmethod
    def _scoring(ensembles: Ensembles, combine: Combine, learner: str) -> tuple[Task, ...]:
        models = combine(ensembles, learner)
        return *models, Score(((models, ensembles.test),))

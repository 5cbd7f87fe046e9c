"""The experiment: mask, impute, cross-validate, score. docs/study-2017.md says which steps are assumed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mie_replica.engine.graph import View, seed_for
from mie_replica.experiment.ensembles import completed_copies
from mie_replica.experiment.learning import CrossValidateAgainst, Dissimilarity, Fit, Score, by_mean_probability
from mie_replica.experiment.views import Completed, Folds, Mask, Masked, RowsInOrder
from mie_replica.methods.imputers import Amelia, HotDeck, Imputer, Mice, MissForest
from mie_replica.methods.learners import LEARNERS, Learner
from mie_replica.methods.missingness import per_record_mask
from mie_replica.results.plan import Plan
from mie_replica.studies.binary2017 import grid
from mie_replica.studies.binary2017.datasets import BUILT_IN, Dataset, datasets
from mie_replica.studies.study import PUBLISHED, Selection, Study

# Each imputer, with its number of copies.
IMPUTERS: dict[str, tuple[Imputer, int]] = {
    "MF": (MissForest(trees=100, iterations=10), 1),
    "HD": (HotDeck(), 1),
    "MILR": (Mice("logreg", iterations=5), 5),
    "MIEM": (Amelia(), 5),
}
LEAK = "imputed with the test rows and their classes in view"
SEEDS = (
    "The seeds of the gaps, of each imputation (imputations.csv lists them) and of an education table's class are "
    "SHA-256 hashes of the study and table, and of the rate, run, imputer, fold and copy where those apply. "
    "Run N cuts its folds with Weka's seed N; the learners keep Weka's default seed."
)


@dataclass(frozen=True)
class Run:
    """One cross-validation of one table. Whatever a model learns from, it is tested on the same complete rows."""

    dataset: Dataset
    number: int

    @cached_property
    def folds(self) -> Folds:
        return Folds(self.dataset.source, grid.FOLDS, seed=self.number)

    def cell(self, rate: int) -> dict[str, Any]:
        return {"dataset": self.dataset.name, "origin": self.dataset.origin, "scenario": rate, "repeat": self.number}

    def identity(self, rate: int) -> tuple[str | int, ...]:
        return "2017", self.dataset.name, rate, self.number

    def with_gaps(self, rate: int) -> Masked:
        mask = Mask(self.dataset.source, per_record_mask, (rate / 100, seed_for(*self.identity(rate))))
        return Masked(self.dataset.source, mask, feature_share=1, record_rate=rate / 100)

    def training_rows(self, table: View, fold: int) -> View:
        # The hot deck follows the order of the rows, which the two protocols should not differ in.
        return RowsInOrder(table, self.folds, f"train {fold}", share=1 - 1 / grid.FOLDS)

    def score_whole(self, copies: Sequence[View], learner: Learner) -> Score:
        """From copies of the whole table, which are cut into folds only now."""
        whole = self.dataset.source
        models = tuple(CrossValidateAgainst(copy, learner, grid.FOLDS, self.number, whole) for copy in copies)
        return Score(((models, whole),), by_mean_probability)

    def score_by_fold(self, copies: Sequence[Sequence[View]], learner: Learner) -> Score:
        """From copies of each fold's training rows."""
        folds = []
        for fold, own in enumerate(copies):
            test = self.folds.test(self.dataset.source, fold)
            folds.append((tuple(Fit(copy, learner, test, keep_probabilities=True) for copy in own), test))
        return Score(tuple(folds), by_mean_probability)


def add_score(plan: Plan, known: dict[str, Any], score: Score, caveat: str = "") -> None:
    models = [model for fold_models, _ in score.folds for model in fold_models]
    plan.add("results", known | {"learner": models[0].learner.name, "caveat": caveat}, *models, score)


def add_imputer(plan: Plan, selection: Selection, run: Run, rate: int, masked: Masked, name: str) -> None:
    imputer, m = IMPUTERS[name]
    published, cell, identity = selection.protocol == PUBLISHED, run.cell(rate), (*run.identity(rate), name)

    def impute(table: View, truth: View, fold: int) -> list[Completed]:
        copies = completed_copies(table, imputer, m, True, *identity, fold)
        for number, copy in enumerate(copies, start=fold * m + 1):
            known = cell | {"imputer": name, "copy": number, "seed": copy.imputation.seed}
            plan.add("imputations", known, copy.imputation, Dissimilarity(copy, truth))
        return copies

    if published:
        copies = impute(masked, masked.of, 0)
        scores = [run.score_whole(copies, LEARNERS[learner]) for learner in selection.learners]
    else:
        by_fold = [impute(run.training_rows(masked, k), run.training_rows(masked.of, k), k) for k in range(grid.FOLDS)]
        scores = [run.score_by_fold(by_fold, LEARNERS[learner]) for learner in selection.learners]
    for score in scores:
        add_score(plan, cell | {"method": name}, score, LEAK if published else "")


def add_scenario(plan: Plan, selection: Selection, run: Run, rate: int) -> None:
    def add_baseline(method: str, table: View) -> None:
        for learner in selection.learners:
            add_score(plan, run.cell(rate) | {"method": method}, run.score_whole([table], LEARNERS[learner]))

    if rate == 0:
        add_baseline(grid.COMPLETE, run.dataset.source)
        return
    masked = run.with_gaps(rate)
    plan.add("gaps", run.cell(rate) | {"nominal_share": rate / 100}, masked.mask)
    for method in selection.methods:
        if method == grid.BASELINE:
            add_baseline(method, masked)
        else:
            add_imputer(plan, selection, run, rate, masked, method)


def make_plan(selection: Selection, base: Path) -> Plan:
    plan = Plan()
    for dataset in datasets(selection.datasets, base, selection.data_dir):
        shape = dataset.source.shape
        sizes = {"kind": "binary", "features": shape.features, "rows": shape.rows, "classes": shape.classes}
        identity = {"origin": dataset.origin, "note": dataset.note, "fingerprint": dataset.source.fingerprint}
        plan.add("datasets", {"dataset": dataset.name} | sizes | identity)
        for rate in selection.scenarios:
            for number in range(1, selection.repeats + 1):
                add_scenario(plan, selection, Run(dataset, number), rate)
    return plan


EVERY_SCENARIO = (0, *grid.RATES)
STUDY = Study(
    "2017",
    {
        "quick": Selection(BUILT_IN[:3], EVERY_SCENARIO, 1, grid.METHODS, grid.LEARNERS),
        "full": Selection(BUILT_IN, EVERY_SCENARIO, grid.RUNS, grid.METHODS, grid.LEARNERS),
    },
    make_plan,
    seeds=SEEDS,
    takes_paths=True,
)

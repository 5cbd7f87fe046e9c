"""The one planner: any experiments become the rows of an output folder, each with its tasks."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any

from mie_replica.engine.graph import View
from mie_replica.experiment.learning import Dissimilarity, Fold, Score
from mie_replica.experiment.methods import Method
from mie_replica.experiment.training import Training
from mie_replica.experiment.values import Experiment, Mechanism, Scenario, Trial
from mie_replica.experiment.views import Amputation, Mask, Masked
from mie_replica.methods.missingness import amputed_mask, mcar_mask, per_record_mask, published_mask
from mie_replica.results.plan import Plan, PlannedRow


def mask(trial: Trial, rows: View) -> Mask:
    seeds, mechanism = trial.protocol.seeds, trial.protocol.mechanism
    share, rate = trial.scenario.feature_share, trial.scenario.record_rate
    seed = seeds.hashed(seeds.gaps, **trial.place)
    match mechanism:
        case Mechanism.AUTHORS:
            return Mask(rows, published_mask, (share, rate, seeds.numbered(trial.repeat), trial.dataset.draw_order))
        case Mechanism.MCAR:
            return Mask(rows, mcar_mask, (share, rate, seed))
        case Mechanism.MAR | Mechanism.MNAR:
            return Amputation(rows, amputed_mask, (share, rate, seed, mechanism.value))
        case Mechanism.PER_RECORD:
            return Mask(rows, per_record_mask, (rate, seed))


def prepare(trial: Trial) -> tuple[View, list[Training]]:
    """The rows with their missing values, and each fold's training."""
    split, scenario = trial.protocol.split, trial.scenario
    rows = split.exposed(trial)
    if scenario.number:
        rows = Masked(rows, mask(trial, rows), feature_share=scenario.feature_share, record_rate=scenario.record_rate)
    return rows, split.trainings(trial, rows)


def dataset_row(trial: Trial) -> PlannedRow:
    shape, dataset = trial.source.shape, trial.dataset
    known = {"dataset": dataset.name, "features": shape.features, "rows": shape.rows, "classes": shape.classes}
    # A note on the paper's class is not true of the intended one.
    facts = {**dataset.facts, "note": ""} if trial.source is dataset.intended else dataset.facts
    return PlannedRow("datasets", {**known, **facts}, trial.protocol.split.sizing(trial))


def imputation_rows(cell: dict[str, Any], trainings: Sequence[Training], method: Method) -> Iterator[PlannedRow]:
    copies = ((copy, training.truth) for training in trainings for copy in training.imputed(method))
    for number, (copy, truth) in enumerate(copies, start=1):
        known = cell | {"imputer": method.imputer_name, "copy": number, "seed": copy.imputation.seed}
        tasks = (copy.imputation, Dissimilarity(copy, truth)) if truth else (copy.imputation,)
        yield PlannedRow("imputations", known, tasks)


def trial_rows(experiment: Experiment, trial: Trial, rows: View, trainings: Sequence[Training]) -> Iterator[PlannedRow]:
    cell = {**trial.place, **experiment.labels}
    if isinstance(rows, Masked):
        nominal_share = round(rows.feature_share * rows.record_rate, 6)
        yield PlannedRow("gaps", cell | {"nominal_share": nominal_share}, (rows.mask,))
    for method in experiment.methods:
        yield from imputation_rows(cell, trainings, method)
    for method, learner in product(experiment.methods, experiment.learners):
        folds = tuple(Fold(each.deciding(method, learner), *each.as_given) for each in trainings)
        models = (model for fold in folds for model in fold.models)
        known = cell | {"method": method.name, "m": method.m, "learner": learner.name}
        yield PlannedRow("results", known, (*models, Score(folds, method.combiner.pooling, experiment.measures)))


def plan(experiments: Iterable[Experiment]) -> Plan:
    """A dataset or an imputation that several experiments share is listed once, under the first."""
    rows: dict[object, PlannedRow] = {}
    prepared = cache(prepare)
    for experiment in experiments:
        for dataset in experiment.datasets:
            rows.setdefault(dataset.name, dataset_row(Trial(dataset, experiment.protocol, Scenario(), 1)))
            for scenario, repeat in product(experiment.scenarios, experiment.repeats):
                trial = Trial(dataset, experiment.protocol, scenario, repeat)
                for row in trial_rows(experiment, trial, *prepared(trial)):
                    shared = row.sheet == "imputations"
                    rows.setdefault(row.key if shared else tuple(row.known.items()), row)
    return Plan(list(rows.values()))

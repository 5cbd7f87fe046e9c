"""The experiment: split, mask, impute, learn, score. docs/protocol.md gives the evidence for each step."""

from pathlib import Path
from typing import Any

from mie_replica.engine.graph import View, seed_for
from mie_replica.experiment.ensembles import Ensembles, Models, completed_copies
from mie_replica.experiment.learning import Dissimilarity, Fit, Score
from mie_replica.experiment.views import Completed, Mask, Masked
from mie_replica.methods.imputers import Amelia, Imputer, MeanOrMode, Mice, MissForest
from mie_replica.methods.learners import LEARNERS
from mie_replica.methods.missingness import mcar_mask, published_mask
from mie_replica.results.folder import DEPARTURE
from mie_replica.results.plan import Plan
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.datasets import DATASETS, Dataset
from mie_replica.studies.mie2020.rules import RULES
from mie_replica.studies.mie2020.split import split
from mie_replica.studies.study import Selection, Study

RANGER = "RFI on {dataset} grew its forests with ranger, not with the paper's randomForest."


def imputers(mice_leaves_gaps: bool, ranger: bool = False) -> dict[str, tuple[Imputer, int]]:
    """Each imputer, with its number of copies (Sections 4.3 and 4.4)."""
    return {
        "SI": (MeanOrMode(), 1),
        "RFI": (MissForest(trees=300, iterations=5, backend="ranger" if ranger else "randomForest"), 1),
        "MICE": (Mice("pmm", iterations=20, leave_unfilled=mice_leaves_gaps), 5),
        "EMB": (Amelia(), 5),
    }


def with_gaps(dataset: Dataset, train: View, scenario: int, repeat: int, authors_gaps: bool) -> Masked:
    share, rate = grid.SCENARIOS[scenario]
    if authors_gaps:
        mask = Mask(train, published_mask, (share, rate, repeat, dataset.draw_order))
    else:
        mask = Mask(train, mcar_mask, (share, rate, seed_for("2020", dataset.name, scenario, repeat)))
    return Masked(train, mask, feature_share=share, record_rate=rate)


def add_gaps(plan: Plan, cell: dict[str, Any], masked: Masked) -> None:
    plan.add("gaps", cell | {"nominal_share": round(masked.feature_share * masked.record_rate, 6)}, masked.mask)


def add_copy(plan: Plan, known: dict[str, Any], copy: Completed, truth: View) -> None:
    plan.add("imputations", known | {"seed": copy.imputation.seed}, copy.imputation, Dissimilarity(copy, truth))


def add_score(plan: Plan, cell: dict[str, Any], method: str, learner: str, models: Models, test: View) -> None:
    plan.add("results", cell | {"method": method, "learner": learner}, *models, Score(((models, test),)))


def add_complete(plan: Plan, selection: Selection, name: str, train: View, test: View) -> None:
    """Table 2. Only RF draws random numbers, so only RF has repeats: its seeds."""
    for learner in selection.learners:
        seeds = range(1, grid.REPEATS + 1)
        variants = [LEARNERS["RF"].seeded(seed) for seed in seeds] if learner == "RF" else [LEARNERS[learner]]
        for repeat, variant in enumerate(variants, start=1):
            cell = {"dataset": name, "scenario": 0, "repeat": repeat}
            add_score(plan, cell, grid.COMPLETE, learner, (Fit(train, variant, test),), test)


def add_methods(plan: Plan, selection: Selection, cell: dict[str, Any], masked: Masked, test: View) -> None:
    rules = RULES[selection.protocol]
    ranger = cell["dataset"] in selection.ranger
    departures = {"RFI": {DEPARTURE: RANGER.format(**cell)}} if ranger else {}
    ensembles = {"MD": Ensembles.on([masked], test)}
    for name, (imputer, m) in imputers(rules.mice_leaves_gaps, ranger).items():
        if any(method.partition("_")[0] == name for method in selection.methods):
            copies = completed_copies(masked, imputer, m, rules.imputers_see_class, "2020", *cell.values(), name)
            ensembles[name] = Ensembles.on(copies, test)
            for number, copy in enumerate(copies, start=1):
                add_copy(plan, cell | {"imputer": name, "copy": number} | departures.get(name, {}), copy, masked.of)
    for method in selection.methods:
        combine = rules.combination(method)
        for learner in selection.learners:
            models = combine(ensembles[method.partition("_")[0]], learner)
            add_score(plan, cell | departures.get(method, {}), method, learner, models, test)


def make_plan(selection: Selection, base: Path) -> Plan:
    plan, rules = Plan(), RULES[selection.protocol]
    for name in selection.datasets:
        dataset = DATASETS[name]
        train, test = split(dataset, base / selection.data_dir if selection.data_dir else None, rules.intended_targets)
        note = "" if rules.intended_targets and dataset.intended_layout else dataset.note
        plan.add("datasets", {"dataset": name, "kind": dataset.kind, "note": note}, train.partition)
        if 0 in selection.scenarios:
            add_complete(plan, selection, name, train, test)
        for scenario in filter(None, selection.scenarios):
            for repeat in range(1, selection.repeats + 1):
                cell = {"dataset": name, "scenario": scenario, "repeat": repeat}
                masked = with_gaps(dataset, train, scenario, repeat, rules.authors_gaps)
                add_gaps(plan, cell, masked)
                add_methods(plan, selection, cell, masked, test)
    return plan


BUNDLED = tuple(name for name, dataset in DATASETS.items() if dataset.bundled)
EVERY_SCENARIO = (0, *grid.SCENARIOS)
STUDY = Study(
    "2020",
    {
        "quick": Selection(BUNDLED, (0, 1, 7, 12), 1, grid.METHODS, grid.LEARNERS),
        "bundled": Selection(BUNDLED, EVERY_SCENARIO, grid.REPEATS, grid.METHODS, grid.LEARNERS),
        "baselines": Selection(tuple(DATASETS), EVERY_SCENARIO, 1, ("MD", "SI"), grid.LEARNERS),
        "full": Selection(tuple(DATASETS), EVERY_SCENARIO, grid.REPEATS, grid.METHODS, grid.LEARNERS),
    },
    make_plan,
)

"""The 2017 study's experiments. docs/study-2017.md says which steps are assumed."""

from dataclasses import replace

from mie_replica.experiment.methods import COMPLETE, Method, by_name, single
from mie_replica.experiment.splits import CrossValidation, ImputeThenCrossValidate
from mie_replica.experiment.values import PUBLISHED, Dataset, Experiment, Mechanism, Protocol, Scenario, Seeds
from mie_replica.methods.imputers import Amelia, HotDeck, Mice, MissForest
from mie_replica.methods.learners import LEARNERS
from mie_replica.studies.binary2017 import grid
from mie_replica.studies.binary2017.datasets import BUILT_IN, from_file
from mie_replica.studies.study import Selection, Study

# The models of several copies are pooled by their mean probabilities.
METHODS = by_name(
    Method("MD"),
    single("MF", MissForest(trees=100, iterations=10)),
    single("HD", HotDeck()),
    replace(single("MILR", Mice("logreg", iterations=5)), m=5),
    replace(single("MIEM", Amelia()), m=5),
)
SEEDS = Seeds(
    gaps="2017/{dataset}/{scenario}/{repeat}", imputation="2017/{dataset}/{scenario}/{repeat}/{imputer}/{fold}/{copy}"
)
AS_PUBLISHED = Protocol(ImputeThenCrossValidate(grid.FOLDS), Mechanism.PER_RECORD, SEEDS, imputers_see_class=True)
LEAK = "imputed with the test rows and their classes in view"


def experiments(selection: Selection, dataset: Dataset) -> list[Experiment]:
    methods = [METHODS[name] for name in selection.methods]
    baseline = Experiment(
        [dataset],
        AS_PUBLISHED,
        [Scenario(rate, feature_share=1, record_rate=rate / 100) for rate in selection.scenarios if rate],
        selection.repeats,
        [method for method in methods if not method.imputer],
        [LEARNERS[name] for name in selection.learners],
        labels={"origin": dataset.facts["origin"]},
    )
    complete = replace(baseline, scenarios=[Scenario()] if 0 in selection.scenarios else [], methods=[COMPLETE])
    # Only where something is imputed do the two protocols differ.
    imputed = replace(baseline, methods=[method for method in methods if method.imputer])
    if selection.protocol == PUBLISHED:
        return [complete, baseline, replace(imputed, labels={**imputed.labels, "caveat": LEAK})]
    return [complete, baseline, replace(imputed, protocol=replace(AS_PUBLISHED, split=CrossValidation(grid.FOLDS)))]


FULL = Selection(tuple(BUILT_IN), (0, *grid.RATES), tuple(range(1, grid.RUNS + 1)), grid.METHODS, grid.LEARNERS)
STUDY = Study(
    "2017",
    {"quick": replace(FULL, datasets=FULL.datasets[:3], repeats=(1,)), "full": FULL},
    METHODS,
    experiments,
    BUILT_IN,
    from_file,
    page="mie_replica.studies.binary2017.page",
    seeds="The seeds of the gaps, of each imputation (imputations.csv lists them) and of an education dataset's class "
    "are SHA-256 hashes of the study and dataset, and of the rate, run, imputer, fold and copy where those apply. "
    "Run N cuts its folds with Weka's seed N; the learners keep Weka's default seed.",
)

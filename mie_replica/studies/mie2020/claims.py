"""The conclusions of the paper's Sections 4.1, 5 and 6, in our words, each with its check."""

from functools import partial

import numpy as np

from mie_replica.report.model import Topic
from mie_replica.stats.claims import Asserts, Claim, Observation, Support, check, shortfall
from mie_replica.stats.ranks import UndefinedError
from mie_replica.studies.mie2020.analysis import IMPUTERS, KINDS, Analysis2020
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.evidence import Evidence2020, HowOften, in_order, listing
from mie_replica.studies.mie2020.grid import LEARNERS, METHODS, RECORD_RATES, SCENARIOS, STACKED

SINGLE_MODELS = LEARNERS[:-1]
# The methods without a stack, in the order of their imputers.
UNSTACKED = ("SI", "RFI", "MICE_Hom", "EMB_Hom")
# The paper says "low" and "high" without a number.
FEW_FEATURES = [1, 2, 3, 4]
MANY_RECORDS = [at for at, (_, rate) in SCENARIOS.items() if rate in RECORD_RATES[-2:]]
MOST_RECORDS = [at for at, (_, rate) in SCENARIOS.items() if rate == RECORD_RATES[-1]]


def _stacks_lead(seen: Evidence2020, subject: str) -> Observation:
    learner, kind = subject.split(", ")
    grid, stacked = seen.accuracies([learner], kind=kind), np.isin(METHODS, STACKED)
    holds = grid.means[:, stacked].min(axis=1) > grid.means[:, ~stacked].max(axis=1)
    return Observation(holds, f"Mean accuracy: {listing(METHODS, grid.means, highest_first=True)}", grid.support)


def _method_matters_least(seen: Evidence2020, learner: str) -> Observation:
    grid = seen.accuracies(LEARNERS)
    ranges = np.ptp(grid.means.reshape(-1, len(LEARNERS), len(METHODS)), axis=2)
    evidence = f"Points between the best method and the worst: {listing(LEARNERS, ranges)}"
    return Observation(in_order(LEARNERS, ranges, {learner: 1}), evidence, grid.support)


def _closest_is_not_best(seen: Evidence2020, learner: str) -> Observation:
    shared = set(seen.dissimilarities("").support.datasets) & set(
        seen.accuracies([learner], UNSTACKED).support.datasets
    )
    if not shared:
        raise UndefinedError("it needs dissimilarities and accuracies on the same datasets")
    beaten, said = [], []
    for kind in (kind for kind in KINDS if seen.of_kind(kind) & shared):
        own = seen.of_kind(kind) & shared
        closest = seen.dissimilarities(kind, own).means.argmin(axis=1)
        accuracies = seen.accuracies([learner], UNSTACKED, kind=kind, only=own).means
        redraws = np.arange(min(len(closest), len(accuracies)))
        beaten.append(accuracies[redraws, closest[redraws]] < accuracies[redraws].max(axis=1))
        best = accuracies[0].argmax() if beaten[-1][0] else closest[0]
        said.append(f"{kind}: {IMPUTERS[closest[0]]} is closest, {IMPUTERS[best]} most accurate")
    support = Support(tuple(shared), shortfall("datasets", [len(shared)], len(DATASETS)), len(DATASETS))
    return Observation(np.any(np.broadcast_arrays(*beaten), axis=0), f"Without a stack, {'; '.join(said)}", support)


def _matches_complete(seen: Evidence2020, learner: str) -> Observation:
    gain, evidence, support = seen.over_complete(learner, METHODS, MOST_RECORDS)
    return Observation(gain >= 0, evidence, support)


def _control_harms(seen: Evidence2020, learner: str) -> Observation:
    gain, evidence, support = seen.over_complete(learner, ["SI"], kind="mixed")
    return Observation(gain < 0, evidence, support)


# One claim a row: its section, its statement, what it is checked for, and how.
# fmt: off
def _main(seen: Evidence2020) -> list[Claim]:
    always: dict[str, HowOften] = {"J48": "always", "NB": "always", "PART": "always", "SMO": "mostly"}
    by_kind = [f"{learner}, {kind}" for learner in SINGLE_MODELS for kind in KINDS]
    return [
        check("5.1", "Both stacks beat single imputation significantly: always with J48, NB and PART, mostly with SMO",
              always, lambda learner: seen.beat_control(learner, STACKED, always[learner])),
        check("5.3", "The two stacks are the most accurate methods on each kind of dataset, with every learner but RF",
              by_kind, partial(_stacks_lead, seen)),
        check("5.1", "The choice of method matters significantly: always with J48, NB and PART, mostly with SMO",
              always, lambda learner: seen.methods_differ(learner, always[learner])),
        check("6", "With half of a feature's values missing, some method still matches the complete data, RF aside",
              SINGLE_MODELS, partial(_matches_complete, seen)),
    ]


def _orders(seen: Evidence2020) -> list[Claim]:
    return [
        check("5.1", "The stack on Amelia (EMB_SE) ranks first, with every learner but RF",
              SINGLE_MODELS, partial(seen.method_order, places={"EMB_SE": 1})),
        check("5.1", "The stack on mice (MICE_SE) ranks second, with every learner but RF",
              SINGLE_MODELS, partial(seen.method_order, places={"MICE_SE": 2})),
        check("5.1", "With J48, single imputation (SI) ranks last",
              ["J48"], partial(seen.method_order, places={"SI": 7})),
        check("5.1", "With RF, the vote on Amelia (EMB_Hom) ranks first in most scenarios",
              ["RF"], partial(seen.usual_place, method="EMB_Hom", place=1)),
        check("5.1", "With RF, leaving values missing (MD) ranks last in most scenarios",
              ["RF"], partial(seen.usual_place, method="MD", place=7)),
        check("5.1", "With RF, the choice of method matters significantly in some scenarios only",
              ["RF"], partial(seen.methods_differ, expected="only sometimes")),
        check("5.3", "The choice of method matters least with RF",
              ["RF"], partial(_method_matters_least, seen)),
        check("6", "With SMO and many missing values, missForest (RFI) is the best method without a stack",
              ["SMO"], partial(seen.method_order, places={"RFI": 1}, scenarios=MANY_RECORDS, without=STACKED)),
    ]


def _against_control(seen: Evidence2020) -> list[Claim]:
    never = {"NB": ["MD", "RFI", "MICE_Hom", "EMB_Hom"], "J48": ["MD"]}
    sometimes = {"J48": ["RFI", "MICE_Hom"], "PART": ["MD", "RFI", "MICE_Hom"]}
    return [
        check("5.1", "With J48 and PART, the vote on Amelia (EMB_Hom) beats SI significantly in every scenario",
              ["J48", "PART"], partial(seen.beat_control, methods=["EMB_Hom"], expected="always")),
        check("5.1", "With J48 and PART, RFI and MICE_Hom beat SI in some scenarios; with PART, so does MD",
              sometimes, lambda learner: seen.beat_control(learner, sometimes[learner], "sometimes")),
        check("5.1", "With NB, only the stacks ever beat SI; with J48, MD never does",
              never, lambda learner: seen.beat_control(learner, never[learner], "never")),
        check("5.1", "With SMO, EMB_Hom can beat SI where few features have missing values",
              ["SMO"], partial(seen.beat_control, methods=["EMB_Hom"], expected="sometimes", scenarios=FEW_FEATURES)),
        check("5.1", "With RF, EMB_Hom beats SI in more scenarios than any other method does",
              ["RF"], partial(seen.most_stars, method="EMB_Hom")),
        check("6", "With RF on mixed datasets, SI is less accurate than the complete data",
              ["RF"], partial(_control_harms, seen)),
    ]


def _closeness(seen: Evidence2020) -> list[Claim]:
    return [
        check("5.2", "On numerical datasets, missForest (RFI) imputes closest to the true values",
              ["numerical"], partial(seen.imputer_order, places={"RFI": 1})),
        check("5.2", "On categorical and mixed datasets, Amelia (EMB) imputes closest",
              ["categorical", "mixed"], partial(seen.imputer_order, places={"EMB": 1})),
        check("5.2", "On numerical and mixed datasets, mice (MICE) is third closest and SI last",
              ["numerical", "mixed"], partial(seen.imputer_order, places={"MICE": 3, "SI": 4})),
        check("6", "The closest imputer does not always give the most accurate classifier",
              LEARNERS, partial(_closest_is_not_best, seen)),
    ]


def _learners(seen: Evidence2020) -> list[Claim]:
    whole, rf_wins = ["Complete data"], {("RF", "PART"), ("RF", "NB")}
    return [
        check("4.1", "RF is most often the best learner, and SMO next",
              whole, lambda _: seen.wins({"RF": 1, "SMO": 2})),
        check("4.1", "NB ranks last",
              whole, lambda _: seen.learner_order({"NB": 5})),
        check("4.1", "RF beats PART and NB significantly",
              whole, lambda _: seen.learner_pairs(rf_wins, Asserts.DIFFERENCE)),
        check("4.1", "No other two learners differ significantly",
              whole, lambda _: seen.learner_pairs(rf_wins, Asserts.NO_DIFFERENCE)),
    ]
# fmt: on


def check_claims(analysis: Analysis2020) -> list[Topic]:
    seen = Evidence2020(analysis)
    return [
        Topic("The main claims", _main(seen)),
        Topic("The order of the methods", _orders(seen)),
        Topic("Other methods against single imputation (SI)", _against_control(seen)),
        Topic("How close the imputed values are", _closeness(seen)),
        Topic("The learners on the complete data", _learners(seen)),
    ]

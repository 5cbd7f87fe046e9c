"""The conclusions of the paper's Sections 4.1, 5 and 6, in our words, each with its check."""

from functools import partial

import pandas as pd

from mie_replica.stats.claims import Asserts, Claim, Observation, check
from mie_replica.studies.mie2020.analysis import KINDS, Analysis2020
from mie_replica.studies.mie2020.evidence import Evidence2020, HowOften, in_order, with_names
from mie_replica.studies.mie2020.grid import LEARNERS, METHODS, RECORD_RATES, SCENARIOS, STACKED

SINGLE_MODELS = LEARNERS[:-1]
UNSTACKED = {"SI": "SI", "RFI": "RFI", "MICE": "MICE_Hom", "EMB": "EMB_Hom"}
# The paper says "low" and "high" without a number.
FEW_FEATURES = [1, 2, 3, 4]
MANY_RECORDS = [at for at, (_, rate) in SCENARIOS.items() if rate in RECORD_RATES[-2:]]
MOST_RECORDS = [at for at, (_, rate) in SCENARIOS.items() if rate == RECORD_RATES[-1]]


def _stacks_lead(seen: Evidence2020, subject: str) -> Observation:
    learner, kind = subject.split(", ")
    points, basis = seen.select(seen.analysis.points[learner], METHODS, kind)
    means = points.mean().sort_values(ascending=False)
    holds = means[list(STACKED)].min() > means.drop(list(STACKED)).max()
    return Observation(holds, f"Mean accuracy: {with_names(means)}", basis)


def _method_matters_least(seen: Evidence2020, learner: str) -> Observation:
    selected = {name: seen.select(seen.analysis.points[name], METHODS) for name in LEARNERS}
    shared = pd.concat({name: points for name, (points, _) in selected.items()}, axis=1).dropna()
    _, basis = seen.select(selected[learner][0].loc[shared.index], METHODS)
    means = shared.mean().groupby(level=0)
    ranges = (means.max() - means.min()).sort_values()
    return Observation(in_order(ranges, {learner: 1}), f"Best less worst mean accuracy: {with_names(ranges)}", basis)


def _closest_is_not_best(seen: Evidence2020, learner: str) -> Observation:
    both = pd.concat([seen.analysis.dissimilarities.add_suffix(" gap"), seen.analysis.points[learner]], axis=1).dropna()
    _, basis = seen.select(both, list(UNSTACKED.values()))
    seen.select(seen.analysis.dissimilarities, list(UNSTACKED))  # Only to raise where an imputer is absent.
    pairs = {}
    for kind, rows in seen.analysis.by_kind(both).items():
        means = rows.mean()
        closest = min(UNSTACKED, key=lambda name: means[f"{name} gap"])
        # The closest imputer comes first, so that it wins a tie.
        pairs[kind] = closest, max([closest, *UNSTACKED], key=lambda name: means[UNSTACKED[name]])
    evidence = "; ".join(f"{kind}: {near} is closest, {best} most accurate" for kind, (near, best) in pairs.items())
    return Observation(any(near != best for near, best in pairs.values()), f"Unstacked, {evidence}", basis)


def _matches_complete(seen: Evidence2020, learner: str) -> Observation:
    gain, evidence, basis = seen.over_complete(learner, METHODS, scenarios=MOST_RECORDS)
    return Observation(gain >= 0, evidence, basis)


def _control_harms(seen: Evidence2020, learner: str) -> Observation:
    gain, evidence, basis = seen.over_complete(learner, ["SI"], kind="mixed")
    return Observation(gain < 0, evidence, basis)


def check_claims(analysis: Analysis2020) -> list[Claim]:
    seen = Evidence2020(analysis)
    whole, rf_wins = ["Complete data"], {("RF", "PART"), ("RF", "NB")}
    always: dict[str, HowOften] = {"J48": "always", "NB": "always", "PART": "always", "SMO": "mostly"}
    never = {"NB": ["MD", "RFI", "MICE_Hom", "EMB_Hom"], "J48": ["MD"]}
    sometimes = {"J48": ["RFI", "MICE_Hom"], "PART": ["MD", "RFI", "MICE_Hom"]}
    by_kind = [f"{learner}, {kind}" for learner in SINGLE_MODELS for kind in KINDS]
    # One claim a row: its section, its statement, what it is checked for, and how.
    # fmt: off
    return [
        check("4.1", "On complete data RF wins most often, then SMO", whole,
              lambda _: seen.wins({"RF": 1, "SMO": 2})),
        check("4.1", "NB ranks last on complete data", whole,
              lambda _: seen.learner_order({"NB": 5})),
        check("4.1", "RF beats PART and NB significantly", whole,
              lambda _: seen.learner_pairs(rf_wins, Asserts.DIFFERENCE)),
        check("4.1", "No other two learners differ significantly", whole,
              lambda _: seen.learner_pairs(rf_wins, Asserts.NO_DIFFERENCE)),
        check("5.1", "EMB_SE ranks first for J48, NB, PART and SMO", SINGLE_MODELS,
              partial(seen.method_order, places={"EMB_SE": 1})),
        check("5.1", "MICE_SE ranks second for those four", SINGLE_MODELS,
              partial(seen.method_order, places={"MICE_SE": 2})),
        check("5.1", "SI ranks last for J48", ["J48"],
              partial(seen.method_order, places={"SI": 7})),
        check("5.1", "For RF, EMB_Hom ranks first in most scenarios", ["RF"],
              partial(seen.usual_place, method="EMB_Hom", place=1)),
        check("5.1", "For RF, MD ranks last in most scenarios", ["RF"],
              partial(seen.usual_place, method="MD", place=7)),
        check("5.1", "Methods differ: always for J48, NB, PART; mostly for SMO", always,
              lambda learner: seen.methods_differ(learner, always[learner])),
        check("5.1", "For RF, methods differ in some scenarios only", ["RF"],
              partial(seen.methods_differ, expected="only sometimes")),
        check("5.1", "MICE_SE and EMB_SE beat SI: always; for SMO, mostly", always,
              lambda learner: seen.beat_control(learner, STACKED, always[learner])),
        check("5.1", "EMB_Hom always beats SI for J48 and PART", ["J48", "PART"],
              partial(seen.beat_control, methods=["EMB_Hom"], expected="always")),
        check("5.1", "RFI, MICE_Hom (J48, PART) and MD (PART) sometimes beat SI", sometimes,
              lambda learner: seen.beat_control(learner, sometimes[learner], "sometimes")),
        check("5.1", "No unstacked method beats SI for NB, nor MD for J48", never,
              lambda learner: seen.beat_control(learner, never[learner], "never")),
        check("5.1", "For SMO, EMB_Hom can beat SI when few features have gaps", ["SMO"],
              partial(seen.beat_control, methods=["EMB_Hom"], expected="sometimes", scenarios=FEW_FEATURES)),
        check("5.1", "For RF, EMB_Hom beats SI more often than the others do", ["RF"],
              partial(seen.most_stars, method="EMB_Hom")),
        check("5.2", "On numerical tables RFI is closest to the truth", ["numerical"],
              partial(seen.imputer_order, places={"RFI": 1})),
        check("5.2", "On categorical and mixed tables EMB is closest", ["categorical", "mixed"],
              partial(seen.imputer_order, places={"EMB": 1})),
        check("5.2", "MICE is third and SI last on numerical and mixed tables", ["numerical", "mixed"],
              partial(seen.imputer_order, places={"MICE": 3, "SI": 4})),
        check("5.3", "MICE_SE and EMB_SE lead on each kind of table, RF aside", by_kind,
              partial(_stacks_lead, seen)),
        check("5.3", "The method matters least for RF", ["RF"],
              partial(_method_matters_least, seen)),
        check("6", "For SMO with many gaps, RFI is the best unstacked method", ["SMO"],
              partial(seen.method_order, places={"RFI": 1}, scenarios=MANY_RECORDS, without=STACKED)),
        check("6", "The closest imputer is not always the most accurate", LEARNERS,
              partial(_closest_is_not_best, seen)),
        check("6", "At 50% of records, some method matches complete data, RF aside", SINGLE_MODELS,
              partial(_matches_complete, seen)),
        check("6", "SI costs RF accuracy on mixed tables", ["RF"],
              partial(_control_harms, seen)),
    ]
    # fmt: on

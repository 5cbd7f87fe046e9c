"""Each of the 26 claims, on invented results whose answers are known."""

import numpy as np
import pytest
from synthetic_results import TWENTY, results_of, scores

from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.claims import check_claims
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import METHODS
from mie_replica.studies.mie2020.published import Key, published

# Points gained over SI, in the order of METHODS.
GAINS = {
    "J48": (None, 0, 1, 1.5, 2, 5, 6),
    "NB": (-0.5, 0, -0.6, -0.7, -0.8, 5, 6),
    "PART": (0.5, 0, 1, 1.5, 2, 5, 6),
    "SMO": (-0.5, 0, 2, 0.5, 1, 5, 6),
    "RF": (-0.5, 0, -0.1, -0.2, 0.5, -0.3, -0.4),
}
CLOSEST_FIRST = {"numerical": ["RFI", "EMB", "MICE", "SI"], "other": ["EMB", "RFI", "MICE", "SI"]}


def taking_turns(row):
    """Every method is as good as any other, over the datasets."""
    return 0.1 * ((TWENTY.index(row.dataset) + METHODS.index(row.method)) % 7)


def as_the_paper_says(row):
    if row.method == "complete":
        return row.learner == "RF"
    if row.learner == "RF" and row.scenario > 9:
        return taking_turns(row)
    if (row.learner, row.method) == ("J48", "MD"):  # More often better than SI, but never significantly.
        return 0.2 if TWENTY.index(row.dataset) < 12 else -0.4
    return GAINS[row.learner][METHODS.index(row.method)]


def the_opposite(row):
    """And the method matters most with RF."""
    if row.method == "complete":
        return -5 if row.learner == "RF" else 20
    return -as_the_paper_says(row._replace(scenario=1)) * (20 if row.learner == "RF" else 1)


def only_the_closest_gains(row):
    closest = "RFI" if DATASETS[row.dataset].kind == "numerical" else "EMB_Hom"
    return row.method == closest


def printed(dataset, learner):
    return float(published()[Key(2, dataset, learner=learner)].value)


def claims(gain, level=printed, farthest_first=False, noise=0.01, **grid):
    frame = scores(**grid)
    cells = frame.drop_duplicates(["dataset", "scenario", "method", "learner"]).drop(columns=["repeat", "accuracy"])
    means = [level(row.dataset, row.learner) + gain(row) for row in cells.itertuples()]
    frame = frame.drop(columns="accuracy").merge(cells.assign(accuracy=means))
    frame["accuracy"] += np.random.default_rng(0).normal(0, noise, len(frame)) * (frame["scenario"] > 0)
    results = results_of(frame)
    copies = results.imputations
    orders = [CLOSEST_FIRST.get(DATASETS[name].kind, CLOSEST_FIRST["other"]) for name in copies["dataset"]]
    places = np.array([order.index(name) for order, name in zip(orders, copies["imputer"], strict=True)])
    copies["dissimilarity"] = 4 - places if farthest_first else 1 + places
    return {claim.statement: claim for topic in check_claims(Analysis2020(results)) for claim in topic.claims}


def named(found, words):
    [claim] = [claim for statement, claim in found.items() if words in statement]
    return claim


def test_results_like_the_papers_support_every_claim():
    found = claims(as_the_paper_says, level=lambda dataset, learner: printed(dataset, learner) - (learner == "RF"))
    assert {statement: claim.outcome for statement, claim in found.items()} == dict.fromkeys(found, "supported")
    assert len(found) == 26


def test_other_results_contradict_every_claim():
    def nb_first(dataset, learner):
        return 50 + {"NB": 4, "PART": 3, "J48": 2, "SMO": 1, "RF": 0}[learner]

    worlds = [
        claims(the_opposite, level=nb_first, farthest_first=True),
        claims(lambda row: row.scenario and taking_turns(row)),
        claims(only_the_closest_gains, repeats=3, scenarios=[1]),
    ]
    outcomes = {statement: {world[statement].outcome for world in worlds} for statement in worlds[0]}
    assert [statement for statement, found in outcomes.items() if "contradicted" not in found] == []


def test_an_order_within_the_noise_is_too_close_to_call():
    def level_stacks(row):
        return 6 if row.method == "MICE_SE" else as_the_paper_says(row)

    found = claims(level_stacks, noise=0.3, scenarios=[4, 12], learners=["J48", "NB", "PART", "SMO"])
    assert {each.outcome for each in named(found, "(EMB_SE) ranks first").findings} == {"too close to call"}
    assert named(found, "most accurate methods").outcome == "supported"


def test_one_repeat_decides_no_order():
    found = claims(the_opposite, tables=TWENTY[:10], scenarios=[1, 7, 12], repeats=1)
    assert {claim.outcome for claim in found.values()} == {"undecided"}
    assert "One repeat does not show" in named(found, "(EMB_SE) ranks first").findings[0].evidence


def test_a_finding_says_what_it_rests_on():
    found = claims(as_the_paper_says, tables=TWENTY[:10], scenarios=[4, 12], repeats=2, learners=["NB"])
    [finding] = named(found, "(RFI) imputes closest").findings
    assert finding.outcome == "supported" and finding.support.datasets == ("breast_cancer", "breast_tissue", "ecoli")
    assert finding.support.shortfalls == ("3 of 10 datasets", "2 of 12 scenarios", "2 of 5 repeats")


@pytest.mark.parametrize(("scenarios", "expected"), [(range(1, 13), "supported"), (range(1, 12), "undecided")])
def test_always_needs_every_scenario(scenarios, expected):
    grid = {"learners": ["J48", "PART"], "methods": ["SI", "EMB_Hom"], "repeats": 3, "scenarios": scenarios}
    assert named(claims(as_the_paper_says, **grid), "in every scenario").outcome == expected

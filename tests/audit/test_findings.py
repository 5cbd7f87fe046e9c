"""From scores to intervals and words, on made-up accuracies with planted effects."""

import numpy as np
import pandas as pd
import pytest
from planning import plan
from scipy import stats

from mie_replica.stats.paired import Paired
from mie_replica.studies.audit import controls as c
from mie_replica.studies.audit.findings import comparison_sheet, findings
from mie_replica.studies.audit.sentences import answer, opening

GRID = pd.DataFrame(row.known for row in plan("audit", learners="NB,RF").rows if row.sheet == "results")
STACKED, MULTIPLE = GRID.method.str.endswith("_SE"), GRID.method.str.match("MICE|EMB")


def scores(*effects, noise=0.0):
    """Each table and learner has a level of its own, which pairing has to take away."""
    level = 50 + 3 * GRID.groupby(["dataset", "learner"]).ngroup() / 2
    accuracy = level + sum(effects) + noise * np.random.default_rng(0).normal(size=len(GRID))
    return GRID.assign(accuracy=accuracy, status="ok")


def in_words(planted):
    return " ".join(answer(findings(planted), c.IMPUTATION))


def test_each_contrast_finds_its_own_planted_effect_and_no_other():
    planted = scores(
        4 * STACKED,
        2 * (STACKED & (GRID.protocol != "sound")),
        1 * MULTIPLE,
        0.5 * (GRID.method == "SI_Bag"),
        0.25 * (MULTIPLE & (GRID.mechanism == "MNAR")),
        0.125 * (GRID.m == 20),
        -3 * (MULTIPLE & (GRID.protocol == "class_hidden")),
        -5 * (STACKED & (GRID.protocol == "intended_targets")),
        0.75 * (MULTIPLE & (GRID.protocol == "published") & (GRID.mechanism == "MCAR")),
        7 * (GRID.method == "rfImpute"),
    )
    found = {contrast: own.overall.value for contrast, own in findings(planted).items()}
    expected = {
        **{c.PAPERS_GAIN: 7, c.STACK_ON_SI: 6, c.STACK_ON_MD: 6, c.STACK_ON_COMPLETE: 6, c.MI_IN_STACK: 1},
        **{c.VOTES_GAIN: 1, c.BAGGING_ON_SI: 0.5, c.MI_IN_VOTE: 0.5},
        # RF's level is 1.5 above NB's, so half of the stacks start that far behind it.
        **{c.TEST_LABELS: 2, c.SOUND_GAIN: 5, c.SOUND_MI_IN_STACK: 1, c.SOUND_OVER_FOREST: 5 - 0.75},
        **{
            c.MASKS.change_in_stack: 0.75,
            c.TARGETS.change_in_stack: -5,
            c.TARGETS.change_in_vote: 0,
            c.NO_CLASS.change_in_stack: -3,
            c.RFIMPUTE_OVER_MISSFOREST: 7,
        },
        **{c.STACK_BY_COPIES[20]: 0.125, c.VOTE_BY_COPIES[10]: 0, c.UNDER["MAR"].mi_in_stack: 1},
        **{c.UNDER["MNAR"].mi_in_stack: 1.25, c.UNDER["MNAR"].change_from_mcar: 0.25 - 0.75},
    }
    assert {contrast.label: found[contrast] for contrast in expected} == {k.label: v for k, v in expected.items()}
    assert len(found) == sum(len(control.contrasts) for control in c.CONTROLS.values())


def test_the_interval_is_that_of_a_paired_t_test_on_the_tables_means():
    planted = scores(noise=2)
    means = planted.query("protocol == 'published' and mechanism == 'authors'").pivot_table(
        "accuracy", "dataset", "method"
    )
    expected = stats.ttest_rel(means.SI_SE, means.SI).confidence_interval()
    assert findings(planted)[c.STACK_ON_SI].overall.interval == pytest.approx(tuple(expected))


def test_without_an_effect_one_interval_in_twenty_is_clear():
    clear = [Paired(pd.Series(tables)).clear for tables in np.random.default_rng(0).normal(size=(2000, 10))]
    assert np.mean(clear) == pytest.approx(0.05, abs=0.015)


def test_a_failure_drops_its_pair_and_further_repeats_do_not_outweigh_a_scenario():
    planted = scores(6 * (STACKED & (GRID.scenario == 12)))
    again = planted.query("scenario == 12").assign(repeat=2)
    failed = (planted.dataset == "ecoli") & (planted.method == "SI")
    planted.loc[failed, ["accuracy", "status"]] = np.nan, "timed out"
    found = findings(pd.concat([planted, again.query("dataset != 'ecoli'")]))[c.STACK_ON_SI]
    assert (found.overall.value, len(found.overall.by_dataset), found.failed) == (2, 9, 6)
    assert (found.heaviest[0], found.heaviest[1].value) == (12, 6)


@pytest.mark.parametrize(
    ("stack", "imputation", "said", "unsaid"),
    [
        (6, 2, ["(MI) gains 8.0", "in place of SI gains 2.0", "That is 75% of the gain"], "(MI) loses"),
        (0, 5, ["built on SI makes no clear difference", "in place of SI gains 5.0"], "of the gain"),
        (6, -2, ["in place of SI loses 2.0"], "of the gain"),
        (-3, 0, ["(MI) loses 3.0", "in place of SI makes no clear difference"], "of the gain"),
    ],
)
def test_the_sentences_follow_the_results_whichever_way_they_fall(stack, imputation, said, unsaid):
    text = in_words(scores(stack * STACKED, imputation * MULTIPLE, noise=0.01))
    assert [words for words in said if words not in text] == []
    assert unsaid not in text


@pytest.mark.parametrize(
    ("stack", "imputation", "cause"),
    [(6, 2, "gain to stacking"), (1, 5, "gain to multiple imputation"), (-3, 0, "no clear gain")],
)
def test_the_opening_names_the_planted_cause(stack, imputation, cause):
    assert cause in opening(findings(scores(stack * STACKED, imputation * MULTIPLE, noise=0.01)))[0]


def test_no_share_is_given_of_gains_that_rest_on_different_tables():
    planted = scores(6 * STACKED, 2 * MULTIPLE, 3 * (STACKED & (GRID.dataset == "ecoli")), noise=0.01)
    assert "of the gain" in in_words(planted)
    assert "of the gain" not in in_words(planted[~MULTIPLE | (GRID.dataset != "ecoli")])


def test_one_table_gets_no_interval_and_no_verdict():
    found = findings(scores(6 * STACKED).query("dataset == 'ecoli'"))
    assert comparison_sheet(found).interval_low.isna().all()
    assert not any(verb in " ".join(opening(found)) for verb in (" gains", " loses", " clear"))

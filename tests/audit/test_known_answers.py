"""Each control, run with real R and Weka on a table that was built so that its answer is known."""

import numpy as np
import pytest
from methods.tables import table_of

from mie_replica.data.table import Column, Table
from mie_replica.engine.executors.local import LocalExecutor
from mie_replica.engine.graph import Inputs, Source
from mie_replica.engine.schedule import RunOptions
from mie_replica.experiment.partitions import Given
from mie_replica.experiment.values import Dataset
from mie_replica.experiment.views import Bootstrap
from mie_replica.results.folder import Folder
from mie_replica.results.runner import run_plan
from mie_replica.results.sheets import read_results
from mie_replica.studies.audit import controls as c
from mie_replica.studies.audit.findings import findings
from mie_replica.studies.audit.protocol import STUDY
from mie_replica.studies.request import Request

ROWS, TRAINING = 600, 400


def labelled(features, labels):
    columns = (Column(f"x{j}", tuple(map(str, range(int(max(own)) + 1)))) for j, own in enumerate(features))
    return Table(np.column_stack([*features, labels]).astype(float), (*columns, Column("class", ("no", "yes"))))


@pytest.fixture(scope="module")
def executor():
    class KeptWarm(LocalExecutor):
        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

    warm = LocalExecutor.__enter__(KeptWarm(2))
    yield warm
    LocalExecutor.__exit__(warm)


@pytest.fixture
def audit(executor, tmp_path):
    def run(table, intended=None, **choices):
        dataset = Dataset(
            "made-up", Source.of(table), split=Given(range(TRAINING)), intended=intended and Source.of(intended)
        )
        request = Request(STUDY, STUDY.select("quick", **choices), [dataset], tmp_path, {"protocol": "both"})
        folder = Folder(tmp_path, request.record())
        assert run_plan(request.plan, folder, executor, RunOptions(), request.entry("mie audit")) == 0
        return {contrast: own.overall.value for contrast, own in findings(read_results(tmp_path).results).items()}

    return run


def exclusive_or():
    """Naive Bayes can only guess here, and the trees that a stack also has are always right."""
    first, second, *noise = np.random.default_rng(0).integers(2, size=(3, ROWS))
    return labelled([first, second, *noise], first ^ second)


def swamped_mode():
    """The commonest level, a fifth of the rows, is one class; the other eight are the other.

    Fill half of the rows with that level, and most rows that have it are of the other class. So a model on SI gets a
    fifth of the test rows wrong, and an imputer that sees the class loses nothing.
    """
    level = np.tile([0, 0, 1, 2, 3, 4, 5, 6, 7, 8], ROWS // 10)
    return labelled([level], level > 0)


def test_a_gain_from_pooling_learners_is_not_credited_to_imputation(audit):
    methods = "MICE_SE,MICE_Hom,SI,MD"
    gains = audit(exclusive_or(), controls="imputation", scenarios="0,1", methods=methods, learners="NB")
    for stack in (c.PAPERS_GAIN, c.STACK_ON_SI, c.STACK_ON_MD, c.STACK_ON_COMPLETE):
        assert gains[stack] == pytest.approx(50, abs=15)
    assert gains[c.MI_IN_STACK] == 0
    assert gains[c.PAPERS_GAIN] == pytest.approx(gains[c.STACK_ON_SI] + gains[c.MI_IN_STACK])


def test_a_gain_from_imputation_is_credited_to_it(audit):
    gains = audit(swamped_mode(), controls="imputation", scenarios="12", methods="MICE_Hom,SI", learners="J48")
    assert (gains[c.VOTES_GAIN], gains[c.MI_IN_VOTE], gains[c.BAGGING_ON_SI]) == (20, 20, 0)


def test_the_stack_on_si_does_not_make_up_for_a_real_gain(audit):
    gains = audit(swamped_mode(), controls="imputation", scenarios="12", methods="MICE_SE,SI", learners="J48")
    assert (gains[c.PAPERS_GAIN], gains[c.MI_IN_STACK], gains[c.STACK_ON_SI]) == (20, 20, 0)


@pytest.mark.parametrize(("flipped", "leak"), [(False, 0), (True, 100)])
def test_only_a_stack_that_sees_test_labels_learns_that_they_are_flipped(audit, flipped, leak):
    signal, *noise = np.random.default_rng(0).integers(2, size=(4, ROWS))
    table = labelled([signal, signal, *noise], signal ^ (flipped & (np.arange(ROWS) >= TRAINING)))
    gains = audit(table, controls="labels", scenarios="0,1", methods="MICE_SE,SI,MD", learners="J48")
    assert [gains[contrast] for contrast in c.CONTROLS["labels"].contrasts[:4]] == [leak] * 4
    assert gains[c.SOUND_GAIN] == gains[c.SOUND_OVER_FOREST] == 0


def test_a_gain_that_comes_from_the_wrong_class_goes_with_the_intended_one(audit):
    wrong = exclusive_or()
    intended = labelled(wrong.values.T[:-1], wrong.values[:, 2])
    gains = audit(wrong, intended, controls="targets", scenarios="1", methods="MICE_SE", learners="NB")
    assert gains[c.TARGETS.change_in_stack] == pytest.approx(-50, abs=15)
    assert gains[c.TARGETS.stack] == 0


def test_a_gain_that_needs_the_class_goes_when_the_imputer_cannot_see_it(audit):
    """Without the class, mice has nothing to go by and leaves the gaps, where SMO puts the mode as SI does."""
    gains = audit(swamped_mode(), controls="class", scenarios="12", methods="MICE_Hom", learners="SMO")
    assert gains[c.NO_CLASS.change_in_vote] == -20


def test_a_gain_that_comes_from_the_authors_masks_goes_with_true_mcar(audit):
    """The authors' 5% takes a row of each of the 90 rare levels, which swamps the mode's 40. MCAR takes 20."""
    level = np.resize([0] * 20 + [*range(1, 91)] * 2, ROWS)
    table = labelled([level], level > 0)
    gains = audit(table, controls="masks,imputation", scenarios="9", methods="MICE_Hom", learners="SMO")
    assert (gains[c.VOTES_GAIN], gains[c.MASKS.change_in_vote]) == (10, -10)


def test_rfimpute_keeps_the_mode_where_missforest_reads_the_class(audit):
    """rfImpute starts from the mode. With one feature, a filled row is then closest to the rows that truly have it."""
    gains = audit(swamped_mode(), controls="forest", scenarios="12", learners="J48")
    assert [gains[contrast] for contrast in c.CONTROLS["forest"].contrasts] == [-20, 0, 20]


def test_more_copies_change_nothing_where_each_is_right(audit):
    gains = audit(swamped_mode(), controls="m", scenarios="12", methods="MICE_Hom", learners="J48")
    assert [gains[contrast] for contrast in c.VOTE_BY_COPIES.values()] == [0] * 5


def test_a_bootstrap_sample_has_about_63_percent_of_the_rows():
    table = table_of([np.arange(5000), np.zeros(5000)], nominal=[1])
    source = Source.of(table)
    first, second = (Bootstrap(source, seed).table(Inputs({source.key: table}, {})).values[:, 0] for seed in (1, 2))
    assert len(first) == 5000
    assert len(set(first)) / 5000 == pytest.approx(1 - 1 / np.e, abs=0.02)
    assert set(first) != set(second)

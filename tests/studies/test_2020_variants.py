"""The variants of the paper's datasets: Flags with nominal codes, and cut-down copies."""

import numpy as np
import pytest

from mie_replica.engine.in_memory import materialise
from mie_replica.experiment import settings
from mie_replica.experiment.planner import prepare
from mie_replica.experiment.values import PUBLISHED, Cut, Trial
from mie_replica.studies.mie2020.cuts import cut_down
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.protocol import PROTOCOLS, SCENARIOS, STUDY


def training(dataset, scenario, protocol=PROTOCOLS[PUBLISHED]):
    _, [found] = prepare(Trial(dataset, protocol, SCENARIOS[scenario], 2))
    return found


def nominal(table):
    return {column.name for column in table.columns[:-1] if column.nominal}


def test_flags_codes_are_nominal_in_the_scenarios_alone_and_lose_the_same_values():
    flags = DATASETS["flags"].dataset()
    *_, experiment = STUDY.experiments(STUDY.presets["quick"], flags)
    as_numbers = settings.changed(experiment, {"flags.codes": "numeric"}).protocol
    views = [training(flags, 0).train, training(flags, 12).train, training(flags, 12, as_numbers).train]
    complete, inferred, other = materialise(views)
    whole = DATASETS["flags"].load()
    binary = {column.name for column, cells in zip(whole.columns, whole.values.T, strict=True) if set(cells) == {0, 1}}
    assert nominal(complete) == nominal(other) == {"mainhue", "topleft", "botright"}
    assert nominal(inferred) == nominal(other) | binary - {"saltires"} | {"landmass", "zone", "language"}
    assert inferred.gaps.any() and np.array_equal(inferred.gaps, other.gaps)


def test_a_cut_down_copy_is_a_part_of_the_same_split_with_the_same_missing_values():
    cut, whole = training(cut_down("abalone"), 7), training(DATASETS["abalone"].dataset(), 7)
    train, truth, test, full_train, full_test = materialise([cut.train, cut.truth, cut.test, whole.train, whole.test])
    assert (len(train), len(test)) == (cut.train.shape.rows, cut.test.shape.rows) == (500, 1000)
    for part, full in ((train, full_train), (test, full_test)):
        assert {row.tobytes() for row in part.values} < {row.tobytes() for row in full.values}
    assert train.gaps.any() and np.array_equal(train.values[~train.gaps], truth.values[~train.gaps])


@pytest.mark.parametrize(("name", "features"), [("abalone", 8), ("chess", 24)])
def test_a_cut_keeps_the_class_and_no_more_than_its_features(name, features):
    copy = cut_down(name, cut=Cut(500, 1000, 24)).source
    table = copy.load()
    assert len(table.columns) - 1 == copy.shape.features == features
    assert np.array_equal(table.labels, DATASETS[name].load().labels)

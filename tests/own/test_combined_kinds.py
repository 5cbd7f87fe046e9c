"""Random small tables that are awkward in several ways at once."""

import numpy as np
import pandas as pd
import pytest

from mie_replica.data.reader import read_table
from mie_replica.methods.learners import BASE_LEARNERS, LEARNERS
from mie_replica.model.imputation import impute
from mie_replica.model.model import fit
from mie_replica.model.recoding import features_of
from mie_replica.model.training import IMPUTING, METHODS, imputing


def awkward_table(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([3, 6, 15, 40]))
    x = random.normal(size=rows)
    kinds = {
        "plain": x,
        "copy": x,
        "huge": 1e18 * (x + random.normal(size=rows)),
        "tiny": 1e-12 * random.lognormal(size=rows),
        "constant": np.full(rows, 7.0),
        "spike": np.arange(rows) // (rows - 1) * 5.0,
        "flag": x > 0,
        "same flag": np.where(x > 0, "up", "down"),
        "rare": random.choice(list("abcdefg"), rows, p=[0.7] + [0.05] * 6),
        "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, rows), unit="D"),
    }
    frame = pd.DataFrame(kinds).sample(random.integers(1, len(kinds) + 1), axis="columns", random_state=seed)
    gaps = random.random(frame.shape) < random.choice([0.1, 0.4, 0.8], frame.shape[1])
    gaps[0, 0] = False
    return frame.mask(gaps).assign(label=["rare", *np.resize(["a", "b"], rows - 1)])


@pytest.mark.parametrize("seed", range(14))
def test_every_gap_is_filled_and_a_model_can_be_kept(seed, workers):
    reading = read_table(awkward_table(seed), target="label")
    for imputer in IMPUTING:
        [table] = impute(reading, imputing(imputer, 1), seed, workers).tables()
        assert np.isfinite(table.values).all(), imputer
    method, learner = list(METHODS.values())[seed % len(METHODS)], BASE_LEARNERS[seed % len(BASE_LEARNERS)]
    probabilities = fit(reading.table, method, LEARNERS[learner], workers).probabilities(
        features_of(reading.table), workers
    )
    assert probabilities.sum(axis=1) == pytest.approx(1)

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from own_tables import patients
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from mie_replica import MIEClassifier

SCRIPT = """
import numpy as np
from sklearn.model_selection import cross_val_score
from mie_replica import MIEClassifier

print("started")
X = np.random.default_rng(0).normal(size=(60, 3))
y = X[:, 0] > 0
X[::5, 1] = np.nan
print(cross_val_score(MIEClassifier("EMB_Hom", "NB"), X, y, cv=2, n_jobs=2, error_score="raise").min() > 0.7)
"""


@parametrize_with_checks([MIEClassifier()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked_as_scikit_learn_does():
    check_dataframe_column_names_consistency("MIEClassifier", MIEClassifier("SI", "NB"))


@pytest.fixture(scope="module")
def rows():
    frame = patients(150).astype({"smoker": "category"})
    frame["seen"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame["age"].round(), unit="D")
    frame["fasting"] = (frame["sugar"] > 5).astype("boolean").mask(frame["pressure"].isna())
    frame["visits"] = (frame["pressure"] // 10).astype("Int64")
    return frame.drop(columns="outcome"), frame["outcome"]


def test_a_pipeline_takes_gaps_categories_booleans_and_dates_and_survives_pickling(rows):
    X, y = rows
    scaling = make_column_transformer((StandardScaler(), ["age"]), remainder="passthrough")
    pipeline = make_pipeline(scaling.set_output(transform="pandas"), MIEClassifier()).fit(X[:100], y[:100])
    assert pipeline.score(X[100:], y[100:]) > 0.75
    assert (pickle.loads(pickle.dumps(pipeline)).predict_proba(X) == pipeline.predict_proba(X)).all()


def test_an_unseen_level_is_a_gap_and_a_warning(rows):
    X, y = rows
    model = MIEClassifier("SI", "NB").fit(X, y)
    with pytest.warns(UserWarning, match=r"smoker \(150\)"):
        unseen = model.predict_proba(X.assign(smoker="pipe"))
    assert (unseen == model.predict_proba(X.assign(smoker=None))).all()


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, lambda frame: pl.from_pandas(frame).lazy()])
def test_any_librarys_frame_is_read_as_that_of_pandas(rows, convert):
    X, y = rows
    X = X.assign(ward=np.resize(["east", "NA", "west"], len(X)), stay=X["seen"] - X["seen"].min())
    model = MIEClassifier("SI", "NB").fit(convert(X), y)
    assert (model.predict_proba(convert(X)) == MIEClassifier("SI", "NB").fit(X, y).predict_proba(X)).all()
    with pytest.raises(ValueError, match="same order"):
        model.predict(convert(X[X.columns[::-1]]))


def test_advice_for_a_frame_is_about_its_types(rows):
    X = rows[0].assign(ward=np.resize(["east", "East"], len(rows[0])))
    with pytest.raises(ValueError, match=r"'East'.*categorical"):
        MIEClassifier("SI", "NB").fit(X, rows[1])
    assert MIEClassifier("SI", "NB").fit(X.astype({"ward": "category"}), rows[1]).schema_.fields[-1].kind == "nominal"


def test_numbered_columns_match_by_number(rows):
    X = rows[0].set_axis(range(rows[0].shape[1]), axis="columns")
    model = MIEClassifier("SI", "NB").fit(X, rows[1])
    assert (model.predict_proba(X[X.columns[::-1]]) == model.predict_proba(X)).all()


def test_smo_gives_probabilities_and_not_votes(rows):
    probabilities = MIEClassifier("SI", "SMO").fit(*rows).predict_proba(rows[0])
    assert len(np.unique(probabilities)) > 100


def test_the_seed_decides_the_imputations(rows):
    first, again, other = (MIEClassifier("EMB_Hom", "NB", seed).fit(*rows).predict_proba(rows[0]) for seed in (0, 0, 1))
    assert (first == again).all()
    assert (first != other).any()


def test_parallel_cross_validation_in_a_script_with_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.stdout.split(), done.stderr) == (["started", "True"], "")

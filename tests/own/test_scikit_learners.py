"""`MIEClassifier` with `m`, `groups` and a learner of scikit-learn's."""

import pickle

import numpy as np
import pandas as pd
import pytest
from own_tables import ORDINARY, patients
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB

from mie_replica import MIEClassifier


def features_and_classes(frame):
    return frame.drop(columns="outcome"), frame["outcome"]


@pytest.mark.parametrize(
    ("method", "learner", "models"),
    [
        ("MICE_Hom", GaussianNB(), 2),
        ("SI_Bag", RidgeClassifier(), 2),
        ("SI_SE", LogisticRegression(), 1),
        ("MD", HistGradientBoostingClassifier(max_iter=10), 1),
    ],
)
def test_any_classifier_learns_from_the_copies(method, learner, models):
    model = MIEClassifier(method, learner, m=2).fit(*features_and_classes(patients()))
    assert len(model.model_.classifiers) == models and not hasattr(learner, "classes_")
    assert pickle.loads(pickle.dumps(model)).score(*features_and_classes(patients(seed=1))) > 0.75


def test_on_complete_numbers_it_is_the_classifier_itself():
    X, y = features_and_classes(patients(gap_rate=0).drop(columns="smoker"))
    expected = RidgeClassifier(alpha=500).fit(X, y).coef_
    assert MIEClassifier("SI", RidgeClassifier(alpha=500)).fit(X, y).model_.classifiers[0].coef_ == pytest.approx(
        expected
    )


def test_a_search_reaches_the_learners_parameters():
    search = GridSearchCV(MIEClassifier("SI", RidgeClassifier()), {"learner__alpha": [1e9, 1]}, cv=2)
    assert search.fit(*features_and_classes(patients())).best_params_ == {"learner__alpha": 1}


@pytest.mark.parametrize("parameters", [{"learner": LinearRegression()}, {"learner": GaussianNB}, {"m": 0}, {"m": 2.5}])
def test_wrong_parameters_are_named(parameters):
    with pytest.raises(ValueError, match=f"^{next(iter(parameters))} is"):
        MIEClassifier(**parameters).fit(*features_and_classes(patients()))


def test_groups_keep_a_stack_from_trusting_what_it_has_memorised():
    X, y = features_and_classes(pd.read_csv(ORDINARY / "long_format.csv"))
    people, stack = X.pop("patient_id"), MIEClassifier("SI_SE", LogisticRegression())
    leaking, grouped = (stack.fit(X, y, groups).predict_proba(X) for groups in (None, people))
    assert grouped.max(axis=1).mean() < leaking.max(axis=1).mean() - 0.1
    with pytest.warns(UserWarning, match="an identifier that repeats"):
        assert np.allclose(stack.fit(X.assign(id=people), y).predict_proba(X.assign(id=0)), grouped)

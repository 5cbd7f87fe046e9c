"""The methods as a scikit-learn classifier."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from mie_replica.data.formats.frames import as_pandas
from mie_replica.data.reader import Reading, ReadOptions, Schema, read_sheet, read_table
from mie_replica.data.table import Column, Floats, Table
from mie_replica.errors import InputError
from mie_replica.model import DEFAULT_LEARNER, DEFAULT_METHOD
from mie_replica.model.computing import Workers
from mie_replica.model.model import fit
from mie_replica.model.prediction import unseen_levels
from mie_replica.model.recoding import with_class
from mie_replica.model.training import named


def _read(frame: pd.DataFrame) -> Reading:
    try:
        # As in an array, -999 is a number: the estimator has no option that could settle a doubt about it.
        return read_table(frame, ReadOptions(missing=("",)))
    except InputError as error:
        if "--" not in str(error):
            raise
        hint = "In a data frame, give the column its type instead: categorical, a number or a date, with NaN if missing"
        raise InputError(f"{error}. {hint}") from error


class MIEClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Multiple Imputation Ensembles on R's imputers and Weka's learners, for tables with gaps.

    A data frame of pandas, polars or another library may hold numbers, categories, text, booleans, dates and
    durations, and is read as `mie fit` reads a file.
    Any other `X` is numbers, with NaN for a gap. R and Java run in worker processes, which the first call starts.

    Parameters
    ----------
    method : {"MD", "SI", "RFI", "MICE_Hom", "EMB_Hom", "MICE_SE", "EMB_SE"}
    learner : {"J48", "NB", "PART", "SMO", "RF"}
        Under a stacking method (SE) it is the meta-learner, above all five.
    random_state : int, RandomState or None
        Seeds the imputers.
    n_jobs : int or None
        Worker processes. None is one, and -1 is one for each core.

    Attributes
    ----------
    classes_, n_features_in_, feature_names_in_
        As usual in scikit-learn.
    schema_ : Schema or None
        How each column was read, where `X` was a DataFrame.
    model_ : Model
        Its `notes` say what the imputer set aside.
    """

    schema_: Schema | None

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        learner: str = DEFAULT_LEARNER,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.learner = learner
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        method, learner = named(str(self.method), str(self.learner))
        y = validate_data(self, y=y)
        check_classification_targets(y)
        X = as_pandas(X)
        if isinstance(X, pd.DataFrame):
            reading = _read(validate_data(self, X, skip_check_array=True))
            self.schema_, features = reading.schema, reading.table
            if ignored := [f"{each.name} ({each.reason})" for each in reading.schema.fields if each.kind == "ignored"]:
                warnings.warn(f"Columns left out of the model: {', '.join(ignored)}", stacklevel=2)
        else:
            self.schema_, features = None, self._numbers(X, reset=True)
        check_consistent_length(features.values, y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y has one class only. Learning needs two.")
        state = self.random_state
        seed = state if isinstance(state, Integral) else check_random_state(state).randint(2**31)
        self.model_ = fit(with_class(features, labels), method, learner, self._workers(), int(seed))
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self, "model_")
        X = as_pandas(X)
        if self.schema_ is None:
            return self.model_.probabilities(self._numbers(X, reset=False), self._workers())
        names = [field.name for field in self.schema_.fields]
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, dtype=None, ensure_all_finite=False)
        elif not hasattr(self, "feature_names_in_") and sorted(map(str, X.columns)) == sorted(names):
            X = X.rename(columns=str)[names].set_axis(X.columns, axis="columns")  # scikit-learn checks only text names.
        frame = pd.DataFrame(validate_data(self, X, skip_check_array=True, reset=False))
        features, unseen = self.schema_.encode(read_sheet(frame.set_axis(names, axis="columns")))
        for note in unseen_levels(unseen):
            warnings.warn(note, stacklevel=2)
        return self.model_.probabilities(features, self._workers())

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _numbers(self, X: Any, reset: bool) -> Table:
        values = validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")
        return Table(values, tuple(Column(f"x{j}") for j in range(values.shape[1])))

    def _workers(self) -> Workers:
        jobs = self.n_jobs or 1
        return Workers(jobs if jobs > 0 else None)

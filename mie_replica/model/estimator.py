"""The methods as a scikit-learn classifier."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, is_classifier
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from mie_replica.data.formats.frames import as_pandas
from mie_replica.data.reader import Reading, ReadOptions, Schema, read_sheet, read_table
from mie_replica.data.table import Column, Floats, Table
from mie_replica.errors import InputError
from mie_replica.experiment.settings import set_m
from mie_replica.model import DEFAULT_LEARNER, DEFAULT_METHOD
from mie_replica.model.computing import Workers
from mie_replica.model.groups import GROUP, with_column
from mie_replica.model.identifiers import identities, numbered, repeating_identifier
from mie_replica.model.model import Model, fit
from mie_replica.model.prediction import unseen_levels
from mie_replica.model.recoding import with_class
from mie_replica.model.scikit import fit_classifier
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
    """Multiple Imputation Ensembles on R's imputers and Weka's learners, for data with missing values.

    A data frame of pandas, polars or another library may hold numbers, categories, text, booleans, dates and
    durations, and is read as `mie fit` reads a file.
    Any other `X` is numbers, with NaN for a missing value.
    R and Java run in worker processes, which the first call starts.

    Parameters
    ----------
    method : {"MD", "SI", "RFI", "MICE_Hom", "EMB_Hom", "MICE_SE", "EMB_SE", "SI_Bag", "SI_SE"}
        How missing values are handled: not imputed (MD), or imputed by the mean or mode (SI), missForest (RFI),
        mice (MICE) or Amelia (EMB). `_Hom` is a vote over the imputed copies, `_Bag` a vote over bootstrap samples,
        and `_SE` a stack.
    learner : {"J48", "NB", "PART", "SMO", "RF"} or a scikit-learn classifier
        In a stack it is the meta-learner, which combines the predictions of Weka's five learners. A scikit-learn
        classifier is cloned for each copy, and gets numbers in their own units, with 0/1 columns for categories and
        for missing values.
    random_state : int, RandomState or None
        Seeds the imputers.
    n_jobs : int or None
        Worker processes. None is one, and -1 is one for each core.
    m : int
        How many copies an ensemble learns from.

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
    classes_: NDArray[Any]
    model_: Model

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        learner: Any = DEFAULT_LEARNER,
        random_state: Any = 0,
        n_jobs: int | None = None,
        m: int = 5,
    ) -> None:
        self.method = method
        self.learner = learner
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.m = m

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` gives each row's group, such as its patient. A stack's inner folds keep a group's rows together."""
        is_wekas = isinstance(self.learner, str)
        if not (is_wekas or (isinstance(self.learner, BaseEstimator) and is_classifier(self.learner))):
            raise InputError(
                f"learner is {self.learner!r}. Give J48, NB, PART, SMO or RF, or a scikit-learn classifier."
            )
        if not isinstance(self.m, Integral) or int(self.m) < 1:
            raise InputError(f"m is {self.m!r}. Give a whole number of copies, 1 or more.")
        method, learner = named(str(self.method), self.learner if is_wekas else DEFAULT_LEARNER)
        method = set_m(method, int(self.m))
        y = validate_data(self, y=y)
        check_classification_targets(y)
        X = as_pandas(X)
        if isinstance(X, pd.DataFrame):
            reading = _read(validate_data(self, X, skip_check_array=True))
            self.schema_, features = reading.schema, reading.table
            if groups is None and (column := repeating_identifier(reading)):
                groups = numbered(identities(reading, column))
            if ignored := [f"{each.name} ({each.reason})" for each in reading.schema.fields if each.kind == "ignored"]:
                warnings.warn(f"Columns left out of the model: {', '.join(ignored)}", stacklevel=2)
        else:
            self.schema_, features = None, self._numbers(X, reset=True)
        check_consistent_length(features.values, y, groups)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y has one class only. Learning needs two.")
        state = self.random_state
        seed = state if isinstance(state, Integral) else check_random_state(state).randint(2**31)
        table = with_class(features, labels)
        if groups is not None:
            numbers, _ = pd.factorize(column_or_1d(groups))
            table = with_column(GROUP, np.where(numbers < 0, np.nan, numbers), table)
        if is_wekas:
            self.model_ = fit(table, method, learner, self._workers(), int(seed))
        else:
            self.model_ = fit_classifier(table, method, self.learner, self._workers(), int(seed))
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

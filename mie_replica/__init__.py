"""Multiple Imputation Ensembles, replicated on real R and real Weka."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mie_replica.model.estimator import MIEClassifier

__all__ = ["MIEClassifier"]


def __getattr__(name: str) -> object:
    """scikit-learn takes a second to import, which no command should wait for."""
    if name != "MIEClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from mie_replica.model.estimator import MIEClassifier

    return MIEClassifier

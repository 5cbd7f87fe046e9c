"""A method as a value, and the methods that can be chosen by name."""

from dataclasses import dataclass, replace
from typing import Any

from mie_replica.methods.combiners import MEAN, STACK, VOTE, Combiner
from mie_replica.methods.imputers import Amelia, Imputer, MeanOrMode, Mice, MissForest


@dataclass(frozen=True)
class Method:
    """An imputer makes `m` copies of the training rows, and a combiner joins the models that learn from them."""

    name: str
    imputer_name: str = ""
    imputer: Imputer | None = None
    """Without one, the learner gets the missing values."""
    m: int = 1
    combiner: Combiner = MEAN
    bagged: bool = False
    """Whether the copies are bootstrap samples of one imputation."""

    def with_imputer_settings(self, kind: type[Any], **settings: Any) -> Method:
        """Unchanged where its imputer is of another kind."""
        imputer: Any = self.imputer
        return replace(self, imputer=replace(imputer, **settings)) if isinstance(self.imputer, kind) else self


def single(name: str, imputer: Imputer) -> Method:
    return Method(name, name, imputer)


def ensembles(name: str, imputer: Imputer, m: int = 5) -> tuple[Method, Method]:
    """A vote of one learner over the copies (homogeneous), and a stacking ensemble of five learners."""
    return Method(f"{name}_Hom", name, imputer, m, VOTE), Method(f"{name}_SE", name, imputer, m, STACK)


def by_name(*methods: Method) -> dict[str, Method]:
    return {method.name: method for method in methods}


COMPLETE = Method("complete")
# With the 2020 paper's settings (Sections 4.3 and 4.4). That study and `evaluate` can run any method that stands here.
METHODS = by_name(
    Method("MD"),
    single("SI", MeanOrMode()),
    single("RFI", MissForest(trees=300, iterations=5)),
    *ensembles("MICE", Mice("pmm", iterations=20)),
    *ensembles("EMB", Amelia()),
)

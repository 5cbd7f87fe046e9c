"""What every imputer is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

from mie_replica.bridges import r
from mie_replica.data.table import Floats, Table
from mie_replica.methods.attempt import Attempt


class RCall(NamedTuple):
    """One call of a function in r/."""

    function: str
    table: Table
    seed: int
    arguments: Mapping[str, str | float]

    def run(self, **helpers: r.Helper) -> Imputed:
        values, warnings = r.impute(self.function, self.table, self.seed, **self.arguments, **helpers)
        return Imputed(values, tuple(warnings), self)


@dataclass(frozen=True)
class Imputed:
    values: Floats
    """The whole table; NaN where a gap was left."""
    notes: tuple[str, ...] = ()
    """Package warnings, and whatever was done beyond one plain call."""
    call: RCall | None = None
    """The call that the values came from, for `mie export` to spell out."""
    em_iterations: int | None = None
    """The length of Amelia's chain."""


class Imputer(Protocol):
    """A frozen dataclass of settings. Its repr, `version` and `packages` key its stored results."""

    version: ClassVar[int]
    """Raise it with any change that alters a result."""
    packages: ClassVar[tuple[str, ...]]

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed: ...

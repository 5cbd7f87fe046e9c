"""What every imputer is."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from mie_replica.data.table import Floats, Table
from mie_replica.methods.attempt import Attempt


@dataclass(frozen=True)
class Imputed:
    values: Floats
    """The whole table; NaN where a gap was left."""
    notes: tuple[str, ...] = ()
    """Package warnings, and whatever was done beyond one plain call."""


class Imputer(Protocol):
    """A frozen dataclass of settings. Its repr, `version` and `packages` key its stored results."""

    version: ClassVar[int]
    """Raise it with any change that alters a result."""
    packages: ClassVar[tuple[str, ...]]

    def __call__(self, table: Table, seed: int, attempt: Attempt) -> Imputed: ...

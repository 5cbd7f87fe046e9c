"""How a method is run, as against what it computes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Attempt:
    stock: bool = False
    """One plain call of the package in place of the tuned path. The result is the same, but for Amelia's rounding."""
    aborts: int = 0
    """How often this very task has already aborted its process."""

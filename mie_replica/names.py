"""Names as users type them."""

import difflib
from collections.abc import Collection

from mie_replica.errors import InputError


def listed(typed: str) -> list[str]:
    """The names in `a, b`. An empty list is one empty name, so that `match` refuses it."""
    return [name.strip() for name in typed.split(",") if name.strip()] or [""]


def match(kind: str, typed: str, names: Collection[str]) -> str:
    """The name that was meant, in any letter case."""
    by_spelling = {name.lower(): name for name in names}
    spelling = typed.lower().replace("-", "_")
    if spelling in by_spelling:
        return by_spelling[spelling]
    near = difflib.get_close_matches(spelling, by_spelling, n=1) if not typed.isdigit() else []
    advice = f"did you mean {by_spelling[near[0]]}? Choose" if near else "choose"
    raise InputError(f"Unknown {kind} {typed!r}; {advice} from {', '.join(names)}.")

"""What a study is, and how a user picks a part of one."""

import difflib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mie_replica.errors import InputError
from mie_replica.results.folder import SEEDS
from mie_replica.results.plan import Plan

PUBLISHED, SOUND = "published", "sound"


@dataclass(frozen=True)
class Selection:
    datasets: Sequence[str]
    scenarios: Sequence[int]
    repeats: int
    methods: Sequence[str]
    learners: Sequence[str]
    protocol: str = PUBLISHED
    data_dir: str | None = None
    ranger: Sequence[str] = ()
    """The tables on which missForest grows its forests with ranger, which is a departure."""
    controls: Sequence[str] = ()
    """The parts of the audit."""


@dataclass(frozen=True)
class Study:
    name: str
    presets: Mapping[str, Selection]
    """`quick` is the default, and `full` has every name that can be chosen."""
    plan: Callable[[Selection, Path], Plan]
    """Its second argument is the folder that the selection's paths start from."""
    seeds: str = SEEDS
    """Where its random numbers come from, for the record."""
    takes_paths: bool = False
    """Whether a table may also be chosen by its path, which is any name with a dot or a slash."""
    further_keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By sheet, the columns that tell its rows apart, beyond those of every study."""

    def folder_protocol(self, selection: Selection) -> str:
        """Where each row names its own protocol, one folder takes them all."""
        in_rows = "protocol" in self.further_keys.get("results", ())
        return self.presets["quick"].protocol if in_rows else selection.protocol

    def select(self, preset: str, **choices: Any) -> Selection:
        """The preset, with each part that was chosen in place of its own. Lists are as typed: `a,b`."""
        chosen = {part: choice for part, choice in choices.items() if choice is not None}
        for part in chosen.keys() & {"datasets", "scenarios", "methods", "learners", "ranger", "controls"}:
            kind = "datasets" if part == "ranger" else part
            known = {str(name): name for name in getattr(self.presets["full"], kind)}
            if not known:
                raise InputError(f"The {self.name} study has no {kind}; leave --{part} out.")
            typed = listed(chosen[part])
            paths = {name for name in typed if self.takes_paths and kind == "datasets" and {".", "/"} & set(name)}
            meant = (name if name in paths else known[match(kind[:-1], name, known)] for name in typed)
            chosen[part] = tuple(dict.fromkeys(meant))
        return replace(self.presets[match("preset", preset, self.presets)], **chosen)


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

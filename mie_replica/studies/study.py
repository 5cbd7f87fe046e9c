"""What a study is, and how a user picks a part of one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mie_replica.errors import InputError
from mie_replica.experiment import settings
from mie_replica.experiment.methods import Method
from mie_replica.experiment.values import PUBLISHED, Dataset, Experiment
from mie_replica.methods.learners import LEARNERS
from mie_replica.names import listed, match
from mie_replica.results.plan import Plan


@dataclass(frozen=True)
class Selection:
    """A part of a study, by name. A folder's record keeps it, so that its rows can be planned again."""

    datasets: Sequence[str]
    """Names, and paths of files."""
    scenarios: Sequence[int]
    repeats: Sequence[int]
    methods: Sequence[str]
    learners: Sequence[str]
    protocol: str = PUBLISHED
    settings: Mapping[str, str] = field(default_factory=dict)
    ranger: Sequence[str] = ()
    """The datasets on which the setting missforest.backend is ranger."""
    data_dir: str | None = None
    target: str | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The `ReadOptions` for its files."""
    controls: Sequence[str] = ()
    """The parts of the audit."""
    folds: int = 5
    """For `evaluate`, as are the next two."""
    group: str | None = None
    test: str | None = None
    """The path of a test set, from the dataset's folder."""

    def changes(self, dataset: str) -> dict[str, str]:
        return {**self.settings, **({"missforest.backend": "ranger"} if dataset in self.ranger else {})}


@dataclass(frozen=True)
class Study:
    name: str
    presets: Mapping[str, Selection]
    """`quick` is the default, and `full` has every dataset, scenario and control."""
    methods: Mapping[str, Method]
    experiments: Callable[[Selection, Dataset], Sequence[Experiment]]
    built_in: Mapping[str, Callable[[Path | None], Dataset]]
    """By name, each dataset as it is found from --data-dir."""
    from_file: Callable[[Path, Selection], Dataset] | None
    page: str
    """The module whose `build(results)` gives its report. It is slow to import."""
    seeds: str
    """Where its random numbers come from, for the record."""
    further_keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By sheet, the columns that tell its rows apart, beyond those of every study."""

    def select(self, preset: str, **choices: Any) -> Selection:
        """The preset, with each part that was chosen in place of its own. Lists are as typed: `a,b`."""
        full = self.presets["full"]
        known: dict[str, tuple[str, Sequence[Any]]] = {
            "datasets": ("dataset", list(self.built_in)),
            "ranger": ("dataset", list(self.built_in)),
            "scenarios": ("scenario", full.scenarios),
            "methods": ("method", list(self.methods)),
            "learners": ("learner", list(LEARNERS)),
            "controls": ("control", full.controls),
        }
        chosen = {part: choice for part, choice in choices.items() if choice is not None}
        for part in chosen.keys() & known.keys():
            kind, values = known[part]
            if not values:
                raise InputError(f"The {self.name} study has no {part}; leave --{part} out.")
            by_name, typed = {str(value): value for value in values}, listed(chosen[part])
            paths = {name for name in typed if part == "datasets" and self.from_file and {".", "/"} & set(name)}
            meant = (name if name in paths else by_name[match(kind, name, by_name)] for name in typed)
            chosen[part] = tuple(dict.fromkeys(meant))
        chosen["settings"] = settings.parse(chosen.get("settings", ()))
        return replace(self.presets[match("preset", preset, self.presets)], **chosen)

    def plan(self, selection: Selection, datasets: Sequence[Dataset]) -> Plan:
        plans = (
            settings.plan_with(self.experiments(selection, each), selection.changes(each.name)) for each in datasets
        )
        return Plan([row for plan in plans for row in plan.rows])

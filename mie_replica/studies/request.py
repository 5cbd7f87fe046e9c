"""What a `replicate`, `audit`, `plan` or `evaluate` command asks for."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mie_replica.errors import InputError
from mie_replica.experiment.options import check_weka_options
from mie_replica.experiment.values import Dataset
from mie_replica.results.plan import Plan
from mie_replica.results.record import package_versions
from mie_replica.results.sheets import FORMAT, FURTHER_KEYS
from mie_replica.studies.files import find_datasets
from mie_replica.studies.study import Selection, Study


@dataclass(frozen=True)
class Request:
    study: Study
    selection: Selection
    datasets: Sequence[Dataset]
    out: Path
    of_folder: Mapping[str, Any] = field(default_factory=dict)
    """What else the record says of the whole folder."""
    of_run: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, study: Study, preset: str, out: Path | None, data_dir: Path | None, **choices: Any) -> Request:
        selection = study.select(preset, data_dir=data_dir and str(data_dir), **choices)
        if selection.target and set(selection.datasets) <= study.built_in.keys():
            raise InputError("--target applies to a file in --datasets, and no file is named there; leave it out.")
        check_weka_options(selection.settings)
        # Where each row names its own protocol, one folder takes them all.
        usual = study.presets["quick"].protocol
        protocol = usual if "protocol" in study.further_keys.get("results", ()) else selection.protocol
        usual_out = Path("mie-results", study.name if protocol == usual else f"{study.name}-{protocol}")
        return cls(study, selection, find_datasets(study, selection), out or usual_out, {"protocol": protocol})

    @cached_property
    def plan(self) -> Plan:
        plan = self.study.plan(self.selection, self.datasets)
        if not any(row.sheet == "results" for row in plan.rows):
            raise InputError("No control applies to this selection; choose more --controls, --methods or --scenarios.")
        return plan

    def idle_settings(self) -> list[str]:
        """Those that change no row, because they are the paper's or because nothing that they apply to is selected."""
        labels = {row.known["settings"] for row in self.plan.rows}
        given = {f"{key}={text}" for each in self.datasets for key, text in self.selection.changes(each.name).items()}
        return sorted(change for change in given if not any(change in label for label in labels))

    def record(self) -> dict[str, Any]:
        study = self.study
        keys = {FURTHER_KEYS: study.further_keys} if study.further_keys else {}
        about = {"format": FORMAT, "study": study.name, **self.of_folder, "versions": package_versions()}
        return about | {"seeds": study.seeds, "runs": []} | keys

    def entry(self, command: str) -> dict[str, Any]:
        """Enough to plan the same tasks again, from any folder."""
        selection = json.loads(json.dumps(asdict(self.selection)))
        started_in = os.path.relpath(Path.cwd(), self.out.resolve())
        return {"command": command, "selection": selection, "started_in": started_in, **self.of_run}

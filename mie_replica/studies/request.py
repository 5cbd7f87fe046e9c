"""What a `replicate`, `audit` or `plan` command asks for."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mie_replica.errors import InputError
from mie_replica.results.folder import DEPARTURE, check_same_tables, new_record
from mie_replica.results.plan import Plan
from mie_replica.results.sheets import FURTHER_KEYS
from mie_replica.studies.catalogue import STUDIES
from mie_replica.studies.study import Selection, Study, match


@dataclass(frozen=True)
class Request:
    study: Study
    selection: Selection
    out: Path

    @classmethod
    def parse(cls, study: str, preset: str, out: Path | None, data_dir: Path | None, **choices: Any) -> "Request":
        chosen = STUDIES[match("study", study, STUDIES)]
        selection = chosen.select(preset, data_dir=data_dir and str(data_dir), **choices)
        usual = chosen.folder_protocol(selection) == chosen.presets["quick"].protocol
        name = chosen.name if usual else f"{chosen.name}-{selection.protocol}"
        return cls(chosen, selection, out or Path("mie-results", name))

    def plan(self) -> Plan:
        plan = self.study.plan(self.selection, Path())
        if self.selection.ranger and not any(DEPARTURE in row.known for row in plan.rows):
            raise InputError("--ranger changes only the 2020 study's RFI, on tables that are selected; leave it out.")
        check_same_tables(plan, self.out)
        return plan

    def record(self) -> dict[str, Any]:
        keys = {FURTHER_KEYS: self.study.further_keys} if self.study.further_keys else {}
        record = new_record(self.study.name, self.study.folder_protocol(self.selection))
        return record | {"seeds": self.study.seeds} | keys

    def entry(self, command: str) -> dict[str, Any]:
        """Enough for `mie verify` to plan the same tasks again, from any folder."""
        selection = json.loads(json.dumps(asdict(self.selection)))
        return {
            "command": command,
            "selection": selection,
            "started_in": os.path.relpath(Path.cwd(), self.out.resolve()),
        }

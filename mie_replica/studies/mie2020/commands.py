"""For each published number, the command that computes our value again."""

import shlex
from functools import cached_property
from pathlib import Path

from mie_replica.experiment.settings import in_labels
from mie_replica.studies.files import name_of
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.comparison import Compared
from mie_replica.studies.mie2020.cuts import COPY_OF
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import METHODS, REPEATS, SCENARIOS
from mie_replica.studies.mie2020.protocol import STUDY
from mie_replica.studies.mie2020.published import ACCURACY_TABLES, AVERAGE, COMPLETE_TABLE


class Commands:
    def __init__(self, analysis: Analysis2020) -> None:
        self.analysis = analysis

    @cached_property
    def _files(self) -> dict[str, tuple[str, str]]:
        """By a file's dataset: its path as it was typed, and the command that did so, with its reading options."""
        return {
            name_of(Path(typed), DATASETS): (typed, run["command"])
            for run in self.analysis.results.record["runs"]
            for typed in run["selection"].get("datasets", ())
            if typed not in STUDY.built_in
        }

    def _grid(self, cell: Compared) -> dict[str, str]:
        """The options that choose a mean's scores. A rank or a p-value needs every method."""
        key, datasets = cell.key, cell.ours.sample.datasets
        blocks = self.analysis.blocks[key.learner] if datasets else {}
        scenarios = list(blocks or SCENARIOS) if key.scenario == AVERAGE else [int(key.scenario)]
        methods = max((blocks[at].methods for at in scenarios if at in blocks), key=len, default=METHODS)
        first, last = self.analysis.repeats.get((key.learner, scenarios[0]), (1, REPEATS)) if datasets else (1, REPEATS)
        return {
            "--scenarios": ",".join(map(str, scenarios)),
            "--repeats": str(last) if first == 1 else f"{first}-{last}",
            "--methods": key.method if key.table in ACCURACY_TABLES.values() else ",".join(methods),
        }

    def recomputing(self, cell: Compared) -> str:
        """Where we have no value, it is the command that would give one."""
        key, sample = cell.key, cell.ours.sample
        names = [key.dataset] if key.dataset else sample.datasets
        files = [self._files[name] for name in names if name in self._files]
        typed = {name: COPY_OF[name] for name in sample.estimated} | {
            name: path for name, (path, _) in self._files.items()
        }
        datasets = [typed.get(name, name) for name in names]
        as_preset = not datasets or set(datasets) == set(STUDY.presets["paper"].datasets)
        options = {"--preset": "paper"} if as_preset else {"--datasets": ",".join(datasets)}
        options |= {"--scenarios": "0"} if key.table == COMPLETE_TABLE else self._grid(cell)
        options |= {"--learners": key.learner} | ({"--protocol": "sound"} if self.analysis.sound else {})
        pairs = [*options.items(), *(("--set", each) for each in in_labels(cell.ours.settings)), ("--out", key.anchor)]
        # Of an option that is given twice, the later counts.
        return f"{files[-1][1] if files else 'mie replicate'} {shlex.join(word for pair in pairs for word in pair)}"

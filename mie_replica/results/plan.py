"""A plan: the rows of the result sheets, each with the tasks whose facts fill it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from mie_replica.engine.graph import OK, Output, Task, in_order


class PlannedRow(NamedTuple):
    sheet: str
    known: dict[str, Any]
    tasks: tuple[Task, ...]
    """The last rests on all the others."""

    @property
    def key(self) -> str:
        return self.tasks[-1].key if self.tasks else ""

    def filled(self, summaries: Mapping[Task, Output]) -> dict[str, Any]:
        outputs = [summaries[task] for task in self.tasks]
        facts = {name: value for output in outputs for name, value in output.facts.items()}
        status = next((output.status for output in outputs if output.status != OK), OK)
        seconds = round(sum(output.seconds for output in outputs), 3)
        return {**self.known, **facts, "status": status, "seconds": seconds, "task": self.key}


@dataclass
class Plan:
    rows: list[PlannedRow]

    @cached_property
    def tasks(self) -> dict[Task, PlannedRow]:
        """Every task, after those that it needs, with the first row that rests on it."""
        owners: dict[Task, PlannedRow] = {}
        for row in self.rows:
            for task in in_order(row.tasks, skip=owners):
                owners[task] = row
        return owners

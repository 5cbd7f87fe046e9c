"""Runs tasks one after another in a process that stays warm. Whatever goes wrong costs one task at most."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from mie_replica.data.table import Table
from mie_replica.errors import MethodError
from mie_replica.methods.attempt import Attempt
from mie_replica.run import machine
from mie_replica.run.graph import Inputs, Output, Task
from mie_replica.run.process import Died, Process

# Amelia answers each abort with a stronger prior. A kill comes from outside, so it may not happen twice.
MOST_ABORTS = 4
MOST_KILLS = 1

_tables_in_this_process: dict[str, Table] = {}


@dataclass(frozen=True)
class Job:
    task: Task
    outputs: Mapping[str, Output]
    stock: bool
    timeout: float


def perform(job: Job, new_tables: Mapping[str, Table], aborts: int) -> Output:
    _tables_in_this_process.update(new_tables)
    started = time.perf_counter()
    output = job.task.run(Inputs(_tables_in_this_process, job.outputs), Attempt(job.stock, aborts))
    return replace(output, seconds=time.perf_counter() - started, machine=machine.arithmetic())


class Worker:
    def __init__(self, heap: int) -> None:
        self.heap = heap
        self.process: Process | None = None
        self.has: set[str] = set()
        self.stopped = False
        self.lock = threading.Lock()

    def run(self, job: Job, tables: Mapping[str, Table]) -> Output:
        started, aborts, kills = time.perf_counter(), 0, 0
        while True:
            try:
                return self.attempt(job, tables, aborts)
            except MethodError as error:
                self.close()
                if isinstance(error, Died):
                    aborts, kills = aborts + error.aborted, kills + (not error.aborted)
                    if aborts <= MOST_ABORTS and kills <= MOST_KILLS:
                        continue
                return Output(status=f"{job.task.name} failed: {error}", seconds=time.perf_counter() - started)

    def attempt(self, job: Job, tables: Mapping[str, Table], aborts: int) -> Output:
        with self.lock:
            if self.stopped:
                raise InterruptedError
            process = self.process = self.process or Process(self.heap)
        new_tables = {key: table for key, table in tables.items() if key not in self.has}
        self.has |= new_tables.keys()
        return process.call(perform, job, new_tables, aborts, timeout=job.timeout)

    def stop(self) -> None:
        """Ends the task in hand, from any thread."""
        with self.lock:
            self.stopped = True
            if self.process:
                self.process.kill()

    def close(self) -> None:
        with self.lock:
            if self.process:
                self.process.close()
            self.process, self.has = None, set()

"""Runs tasks one after another in a process that stays warm. Whatever goes wrong costs one task at most."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from mie_replica.data.table import Table
from mie_replica.engine import machine
from mie_replica.engine.costs import IDLE_WORKER_BYTES
from mie_replica.engine.doctor import IMPUTERS, examine
from mie_replica.engine.executors.process import Died, Process
from mie_replica.engine.graph import Inputs, Output, Task
from mie_replica.errors import InputError, MethodError
from mie_replica.methods.attempt import Attempt

# Amelia answers each abort with a stronger prior. A kill comes from outside, so it may not happen twice.
MOST_ABORTS = 4
MOST_KILLS = 1
CHECK_SECONDS = 600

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


def try_packages(task: Task) -> None:
    """Runs each package that the task rests on, on a table where it cannot fail."""
    packages = {name for part in (task, *task.parts()) for name in getattr(part, "packages", ())}
    for name in packages & {*IMPUTERS, "Weka"}:
        examine(name)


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
                failure = Output(status=f"{job.task.name} failed: {error}", seconds=time.perf_counter() - started)
                self.rule_out_installation(job.task)
                return failure

    def attempt(self, job: Job, tables: Mapping[str, Table], aborts: int) -> Output:
        process = self.started()
        new_tables = {key: table for key, table in tables.items() if key not in self.has}
        self.has |= new_tables.keys()
        output = process.call(perform, job, new_tables, aborts, timeout=job.timeout)
        # Neither R nor Java gives back what a large task took.
        if process.resident_bytes() > 2 * IDLE_WORKER_BYTES:
            self.close()
        return output

    def rule_out_installation(self, task: Task) -> None:
        """A failure counts as the task's result only where its packages work. The next task finds them warm."""
        try:
            self.started().call(try_packages, task, timeout=CHECK_SECONDS)
        except MethodError as error:
            self.close()
            raise InputError(
                f"A worker cannot run {task.name} at all: {error}. `mie doctor` checks the installation; "
                "finished work is kept."
            ) from error

    def started(self) -> Process:
        with self.lock:
            if self.stopped:
                raise InterruptedError
            self.process = self.process or Process(self.heap)
            return self.process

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

"""The executor for this machine's cores."""

from collections.abc import Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from mie_replica import toolchain
from mie_replica.data.table import Table
from mie_replica.engine import machine
from mie_replica.engine.costs import IDLE_WORKER_BYTES
from mie_replica.engine.executors.pool import USABLE_SHARE, Pool, bytes_needed
from mie_replica.engine.executors.worker import Job
from mie_replica.engine.graph import Output, Task


def usable_bytes() -> int:
    return int(USABLE_SHARE * machine.memory())


def default_jobs() -> int:
    return max(1, min(machine.cores(), usable_bytes() // IDLE_WORKER_BYTES))


class LocalExecutor:
    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs or default_jobs()

    def survey(self) -> None:
        pass

    def has_room(self, task: Task, running: Collection[Task]) -> bool:
        return len(running) < self.jobs and sum(map(bytes_needed, (task, *running))) <= self.pool.usable_bytes

    def submit(self, job: Job, tables: Mapping[str, Table]) -> Future[Output]:
        return self.threads.submit(self.run, job, tables)

    def run(self, job: Job, tables: Mapping[str, Table]) -> Output:
        with self.pool.borrow(bytes_needed(job.task)) as worker:
            return worker.run(job, tables)

    def __enter__(self) -> Self:
        toolchain.ensure()
        self.pool, self.threads = Pool(usable_bytes()), ThreadPoolExecutor(self.jobs)
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()
        self.threads.shutdown()

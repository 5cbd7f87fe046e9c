"""The executor for this machine's cores."""

from collections.abc import Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Self

from mie_replica import toolchain
from mie_replica.data.table import Table
from mie_replica.run import machine
from mie_replica.run.costs import IDLE_WORKER_BYTES, cost
from mie_replica.run.graph import Output, Task
from mie_replica.run.worker import Job, Worker

USABLE_SHARE = 0.85


def default_jobs() -> int:
    return max(1, min(machine.cores(), int(USABLE_SHARE * machine.memory() / IDLE_WORKER_BYTES)))


class LocalExecutor:
    def __init__(self, jobs: int | None = None) -> None:
        jobs = jobs or default_jobs()
        usable = int(USABLE_SHARE * machine.memory())
        self.spare_bytes = usable - jobs * IDLE_WORKER_BYTES
        # One large task may take all that the other workers leave; has_room keeps a second one waiting.
        self.workers = [Worker(heap=max(self.spare_bytes, 0) + IDLE_WORKER_BYTES // 2) for _ in range(jobs)]
        self.threads = ThreadPoolExecutor(jobs)
        self.idle: LifoQueue[Worker] = LifoQueue()
        for worker in self.workers:
            self.idle.put(worker)

    def has_room(self, task: Task, running: Collection[Task]) -> bool:
        if len(running) >= len(self.workers):
            return False
        return sum(cost(each).memory for each in (task, *running)) <= max(self.spare_bytes, IDLE_WORKER_BYTES)

    def submit(self, job: Job, tables: Mapping[str, Table]) -> Future[Output]:
        return self.threads.submit(self.run, job, tables)

    def run(self, job: Job, tables: Mapping[str, Table]) -> Output:
        worker = self.idle.get()
        try:
            return worker.run(job, tables)
        finally:
            self.idle.put(worker)

    def __enter__(self) -> Self:
        toolchain.ensure()
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self.workers:
            worker.stop()
        self.threads.shutdown()
        for worker in self.workers:
            worker.close()

"""Warm workers that share some memory: this machine's, or a Dask worker's."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from mie_replica.engine.costs import IDLE_WORKER_BYTES, cost
from mie_replica.engine.executors.worker import Worker
from mie_replica.engine.graph import Task

USABLE_SHARE = 0.85


def bytes_needed(task: Task) -> int:
    return IDLE_WORKER_BYTES + cost(task).memory


class Pool:
    def __init__(self, usable_bytes: int) -> None:
        self.usable_bytes = usable_bytes
        # Only a ceiling: one large task may take nearly all, and those who borrow keep a second one waiting.
        self.heap = max(usable_bytes - IDLE_WORKER_BYTES // 2, IDLE_WORKER_BYTES // 2)
        self.idle: list[Worker] = []
        self.busy: dict[Worker, int] = {}
        self.closed = False
        self.lock = threading.Lock()

    @contextmanager
    def borrow(self, needed_bytes: int) -> Iterator[Worker]:
        """The warmest worker. Idle ones give up their memory where it is needed."""
        with self.lock:
            if self.closed:
                raise InterruptedError
            worker = self.idle.pop() if self.idle else Worker(self.heap)
            self.busy[worker] = needed_bytes
            while self.idle and sum(self.busy.values()) + len(self.idle) * IDLE_WORKER_BYTES > self.usable_bytes:
                self.idle.pop(0).close()
        try:
            yield worker
        finally:
            with self.lock:
                del self.busy[worker]
                if self.closed:
                    worker.close()
                else:
                    self.idle.append(worker)

    def close(self) -> None:
        """Ends every process, and with it the task in hand."""
        with self.lock:
            self.closed = True
            for worker in (*self.busy, *self.idle):
                worker.stop()
            while self.idle:
                self.idle.pop().close()

"""The executor for an existing Dask cluster. Results come back to this process, so workers need no shared disk."""

import asyncio
import logging
import pickle
import sys
import time
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from typing import Any, Self

import dask.config
from distributed import Client, KilledWorker

from mie_replica.data.table import Table
from mie_replica.engine.costs import cost
from mie_replica.engine.executors.pool import bytes_needed
from mie_replica.engine.executors.remote import MEMORY, SchedulerSide, Site, Supply, capacity, release, run_job
from mie_replica.engine.executors.worker import Job
from mie_replica.engine.graph import Output, Task
from mie_replica.errors import InputError

# Enough to keep every thread busy, and few enough that the inputs of waiting jobs stay on disk.
JOBS_FOR_EACH_THREAD = 3
SECONDS_BETWEEN_SURVEYS = 2
CONNECT_SECONDS = 10
# Dask takes about as long to give up a host that is cut off as one try takes, so one retry may come too early.
DISTRIBUTION_RETRIES = 2
# A job carries its imputations, so it can be large. Dask would warn of that, and keep the last thousand for its log.
DASK_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "2GB", "distributed.admin.low-level-log-length": 0}


class DaskExecutor:
    waiting_notice = "Waiting for a Dask worker to join."
    advice = "check that it is running, with this mie-replica on every machine"

    def __init__(self, address: str) -> None:
        self.address = address

    def connect(self, stack: ExitStack) -> Client:
        return Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)

    def __enter__(self) -> Self:
        self.threads, self.largest, self.surveyed, self.waiting = 0, 0, 0.0, False
        self.supplied: set[str] = set()
        self.numbers = count()
        with ExitStack() as stack, self.failures_named():
            # Dask logs at length what we say in a line.
            for name in ("distributed", "tornado.application", "asyncio"):
                logging.getLogger(name).setLevel(logging.CRITICAL)
            stack.enter_context(dask.config.set(DASK_SETTINGS))
            self.client = self.connect(stack)
            stack.callback(self.disconnect)
            self.client.register_plugin(SchedulerSide(self.client.id))
            self.distribute(Site(release()), self.client.id)
            while not self.threads:
                time.sleep(0.1)
                self.survey()
            self.stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.stack.close()

    def disconnect(self) -> None:
        with suppress(OSError):  # A scheduler that does not answer must not hold up Ctrl-C.
            self.client.close(timeout=1)

    @contextmanager
    def failures_named(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # Dask passes on whatever went wrong on another machine.
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise InputError(
                f"Cannot use the Dask cluster at {self.address} ({type(error).__name__}: {cause}); {self.advice}, "
                "then run this again. Finished work is kept."
            ) from error

    def distribute(self, plugin: Site | Supply, name: str) -> None:
        for _ in range(DISTRIBUTION_RETRIES):
            with suppress(OSError):  # A worker was lost meanwhile. The others may not have had it yet.
                self.client.register_plugin(plugin, name=name)
                return
        self.client.register_plugin(plugin, name=name)

    def survey(self) -> None:
        if time.monotonic() - self.surveyed < SECONDS_BETWEEN_SURVEYS:
            return
        with self.failures_named():
            workers = self.workers()
        self.threads, self.surveyed = sum(worker["nthreads"] for worker in workers), time.monotonic()
        # The largest so far: one that is lost is likely to be replaced.
        self.largest = max([self.largest, *(capacity(each["resources"], each["memory_limit"]) for each in workers)])
        if not workers and not self.waiting:
            print(self.waiting_notice, file=sys.stderr)
        self.waiting = not workers

    def workers(self) -> list[dict[str, Any]]:
        return list(self.client.scheduler_info(n_workers=-1)["workers"].values())

    def has_room(self, task: Task, running: Collection[Task]) -> bool:
        return len(running) < JOBS_FOR_EACH_THREAD * self.threads

    def submit(self, job: Job, tables: Mapping[str, Table]) -> Future[Output]:
        with self.failures_named():
            for key in tables.keys() - self.supplied:
                self.distribute(Supply(tables[key]), self.client.id + key)
                self.supplied.add(key)
            loop: Any = self.client.loop
            return asyncio.run_coroutine_threadsafe(self.outcome(job), loop.asyncio_loop)

    async def outcome(self, job: Job) -> Output:
        name, number = job.task.name, next(self.numbers)
        if (memory := cost(job.task).memory) > self.largest:
            return Output(
                status=f"{name} failed: it needs about {memory / 1e9:.1f} GB, and no worker has over "
                f"{self.largest / 1e9:.1f} GB to give"
            )
        with self.failures_named():
            try:
                result: Output | InputError = await self.client.submit(
                    run_job,
                    self.client.id,
                    pickle.dumps(job),
                    key=(name, self.client.id, number),
                    priority=-number,
                    resources={MEMORY: min(bytes_needed(job.task), self.largest)},
                )
            except KilledWorker as error:
                return Output(status=f"{name} failed: {error.allowed_failures + 1} Dask workers were lost under it")
        if isinstance(result, InputError):
            raise result
        return result

"""The part of a run that lives on a Dask cluster. Dask runs jobs in threads; each hands its job to a `Worker`."""

import pickle
from collections.abc import Mapping
from functools import cache
from typing import Any

from distributed import Reschedule, Scheduler, SchedulerPlugin, WorkerPlugin, get_worker
from distributed import Worker as DaskWorker

from mie_replica import toolchain
from mie_replica.bridges import r, weka
from mie_replica.data.table import Table
from mie_replica.engine import machine
from mie_replica.engine.executors.pool import USABLE_SHARE, Pool, bytes_needed
from mie_replica.engine.executors.worker import CHECK_SECONDS, Job, Worker
from mie_replica.engine.graph import Output, Source
from mie_replica.errors import InputError, MethodError
from mie_replica.toolchain.lock import digest, lock_id, versions
from mie_replica.toolchain.paths import PACKAGE, sources

# A Dask resource that every worker is given for the run, so that Dask itself keeps large tasks apart.
MEMORY = "mie-memory"
UNLIMITED = 1 << 50


def capacity(resources: Mapping[str, float], memory_limit: int | None) -> int:
    """The bytes that a worker's tasks may take together."""
    declared = [amount for name, amount in resources.items() if name.lower() == "memory"]
    return int(USABLE_SHARE * min([*declared, memory_limit or UNLIMITED]))


@cache
def release() -> dict[str, str]:
    """What has to be the same on every machine of a run: the toolchain, and the code that tasks run."""
    files = sorted(PACKAGE.rglob("*.py")) + sorted(sources("r").glob("*.R")) + sorted(sources("java").rglob("*.java"))
    return versions() | {"toolchain lock": lock_id(), "mie-replica code": digest(*(f.read_bytes() for f in files))}


def installed() -> dict[str, str]:
    return {name: str(version) for name, version in (r.versions() | weka.versions()).items()}


def check_toolchain(worker: Worker, wanted: Mapping[str, str]) -> None:
    def compare(found: Mapping[str, str]) -> None:
        for name, version in found.items():
            if not version.startswith(wanted[name]):
                raise InputError(
                    f"It has {name} {version}, and this run has {wanted[name]}; install the same mie-replica there, "
                    "and check it with `mie doctor`."
                )

    compare(release())
    toolchain.ensure()
    try:
        compare(worker.started().call(installed, timeout=CHECK_SECONDS))
    except MethodError as error:
        worker.close()
        raise InputError(f"It cannot start R and Java: {error}; run `mie doctor` there.") from error


class Site(WorkerPlugin):
    """One run's processes on one Dask worker."""

    def __init__(self, wanted: Mapping[str, str]) -> None:
        self.wanted, self.checked = wanted, False

    async def setup(self, worker: DaskWorker) -> None:
        declared = capacity(worker.state.total_resources, worker.memory_manager.memory_limit)
        self.pool = Pool(min(declared, int(USABLE_SHARE * machine.memory())))
        await worker.set_resources(**{MEMORY: declared})

    def teardown(self, worker: DaskWorker) -> None:
        self.pool.close()


class Supply(WorkerPlugin):
    """A table. Dask sends a plugin once to every worker, also to one that joins later, and no death loses it."""

    def __init__(self, table: Table) -> None:
        self.table = table


class SchedulerSide(SchedulerPlugin):
    """Admits the workers that join, and clears up after the client, however that ends."""

    def __init__(self, client: str) -> None:
        self.name = client

    def add_worker(self, scheduler: Scheduler, worker: str) -> None:
        # Now, as Dask does not look at its waiting tasks again when a worker announces a resource.
        state = scheduler.workers[worker]
        scheduler.add_resources(worker, {MEMORY: capacity(state.resources, state.memory_limit)})

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self.name:
            scheduler.remove_plugin(self.name)
            for name in [name for name in scheduler.worker_plugins if name.startswith(client)]:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, name)


def run_job(client: str, pickled: bytes) -> Output | InputError:
    """A reason to stop the run is returned: raised, it would fill the worker's log with the job's bytes."""
    here = get_worker()
    plugins: Mapping[str, Any] = here.plugins
    site: Site = plugins[client]
    try:
        if not site.checked:
            with site.pool.borrow(0) as worker:
                check_toolchain(worker, site.wanted)
            site.checked = True
        job: Job = pickle.loads(pickled)
        tables = {need.key: plugins[client + need.key].table for need in job.task.needs if isinstance(need, Source)}
        with site.pool.borrow(bytes_needed(job.task)) as worker:
            return worker.run(job, tables)
    except InterruptedError:  # This Dask worker is shutting down.
        raise Reschedule from None
    except InputError as error:
        return InputError(f"The Dask worker at {here.address} is refused. {error}")

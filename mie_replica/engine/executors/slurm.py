"""The executor that brings its own Dask cluster: a scheduler in this process, and one Slurm job for each worker."""

import math
import shlex
import shutil
import sys
from collections.abc import Collection
from contextlib import ExitStack
from typing import Any

from dask_jobqueue.slurm import SLURMCluster
from distributed import Client

from mie_replica import toolchain
from mie_replica.engine.costs import cost
from mie_replica.engine.executors.cluster import DaskExecutor
from mie_replica.engine.executors.pool import USABLE_SHARE, bytes_needed
from mie_replica.engine.graph import Task
from mie_replica.errors import InputError

DEFAULT_JOBS = 16
LOOPBACK = "127.0.0.1:0"
# Room for the estimates' error, and for Dask itself with its copy of the tables.
MEMORY_MARGIN, DASK_BYTES = 1.25, 1 << 29
TIME_MARGIN, SHORTEST_HOURS = 4, 4


class SlurmExecutor(DaskExecutor):
    def __init__(self, tasks: Collection[Task], jobs: int | None, interface: str) -> None:
        super().__init__("Slurm")
        self.tasks, self.jobs, self.interface = tasks, min(jobs or DEFAULT_JOBS, len(tasks)), interface
        self.logs = toolchain.home() / "slurm"
        self.waiting_notice = f"Waiting for Slurm to start a worker. Their logs go to {self.logs}."
        if interface == "lo":
            self.waiting_notice += " Other nodes can join only with --interface."

    def size(self) -> tuple[int, int]:
        """The GiB and hours that let any worker take any task."""
        memory = MEMORY_MARGIN * max(map(bytes_needed, self.tasks)) / USABLE_SHARE + DASK_BYTES
        seconds = TIME_MARGIN * max(cost(task).seconds for task in self.tasks)
        return math.ceil(memory / 2**30), max(SHORTEST_HOURS, math.ceil(seconds / 3600))

    def connect(self, stack: ExitStack) -> Client:
        if not shutil.which("sbatch"):
            raise InputError("There is no sbatch here; run `--scheduler slurm` on a Slurm cluster's login node.")
        toolchain.ensure()  # Compute nodes often have no network, and share the home folder.
        self.logs.mkdir(exist_ok=True)
        gibibytes, hours = self.size()
        self.cluster = SLURMCluster(
            job_name="mie",
            cores=1,
            memory=f"{gibibytes}GiB",
            walltime=f"{hours}:00:00",
            nanny=False,
            # A Dask worker can hang when it is signalled while closing. As the job's own process, Slurm then kills it.
            python=f"exec {shlex.quote(sys.executable)}",
            interface=self.interface,
            # Certificates made for this run alone, as others can log in to the same machines.
            security=True,
            shared_temp_directory=str(self.logs),
            log_directory=str(self.logs),
            scheduler_options={"dashboard": False, "dashboard_address": LOOPBACK},
            worker_extra_args=["--no-dashboard", "--dashboard-address", LOOPBACK],
            silence_logs="critical",
        )
        stack.enter_context(self.cluster)
        return Client(self.cluster, set_as_default=False)

    def workers(self) -> list[dict[str, Any]]:
        self.cluster.sync(self.refill)
        return super().workers()

    async def refill(self) -> None:
        """Submits a job in place of each that has ended. A refusal stops the run only where no worker is left."""
        self.cluster.scale(self.jobs)
        try:
            await self.cluster
        except RuntimeError as error:
            if not self.threads:
                raise InputError(f"Slurm refused a job: {str(error).rpartition('stderr:')[2]}") from error

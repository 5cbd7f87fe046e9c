"""The executor that brings its own Dask cluster: a scheduler in this process, and one Slurm job for each worker."""

import math
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import dask.config
from dask_jobqueue.slurm import SLURMCluster
from distributed import Client

from mie_replica import toolchain
from mie_replica.engine.costs import cost
from mie_replica.engine.executors.cluster import DaskExecutor
from mie_replica.engine.executors.pool import USABLE_SHARE, bytes_needed
from mie_replica.engine.graph import Task
from mie_replica.errors import InputError

DEFAULT_JOBS = 16
JOB_NAME = "mie"
LOOPBACK = "127.0.0.1:0"
# Room for the estimates' error, and for Dask itself with its copy of the tables.
MEMORY_MARGIN, DASK_BYTES = 1.25, 1 << 29
TIME_MARGIN, SHORTEST_HOURS = 4, 4
# Sites ask that their controller is not polled more often.
SECONDS_BETWEEN_QUEUE_CHECKS = 30
# In a worker's log. Of a chain of exceptions, the first is the cause.
FIRST_FAILURE = re.compile(r"^[\w.]+Error: .*|Timed out .*", re.MULTILINE)


def site_setting(name: str) -> Any:
    """From dask-jobqueue's `jobqueue.yaml`."""
    return dask.config.get(f"jobqueue.slurm.{name}", None)


def scheduler_options(interface: str | None) -> dict[str, Any]:
    """It listens on `interface`, or else where the site says, or else under this machine's name, as `srun` does."""
    options = dict(site_setting("scheduler-options") or {})
    if interface:
        options |= {"interface": interface, "host": None}
    elif not (options.get("host") or options.get("interface") or site_setting("interface")):
        options["host"] = socket.gethostname()
    return options | {"dashboard": False, "dashboard_address": LOOPBACK}


def queued_jobs() -> set[str] | None:
    """This user's jobs that wait or run, or None where Slurm does not answer."""
    command = ["squeue", "--noheader", "--all", "--format=%i", f"--user={os.getuid()}"]
    # A user's own defaults, such as SQUEUE_STATES, would hide jobs.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("SQUEUE_")}
    answer = subprocess.run(command, env=variables, capture_output=True, text=True)
    return None if answer.returncode else set(answer.stdout.split())


def last_words(log: Path) -> str:
    if not log.exists():
        return f"it left no log, so its node may not see {log.parent}"
    text = log.read_text(errors="replace").strip() or "nothing"
    cause = found[0] if (found := FIRST_FAILURE.search(text)) else text.splitlines()[-1]
    return f"{log} says: {cause.rstrip('.')}"


class SlurmExecutor(DaskExecutor):
    advice = (
        "check that the login node and the compute nodes reach each other, and name their network with --interface "
        "or in jobqueue.yaml (docs/cluster.md)"
    )

    def __init__(self, tasks: Collection[Task], jobs: int | None, interface: str | None) -> None:
        super().__init__("Slurm")
        self.tasks, self.jobs, self.interface = tasks, min(jobs or DEFAULT_JOBS, len(tasks)), interface
        self.logs = Path(site_setting("log-directory") or toolchain.home() / "slurm").expanduser()
        self.waiting_notice = f"Waiting for Slurm to start a worker. Their logs go to {self.logs}."
        self.joined: set[str] = set()
        self.queue_checked = time.monotonic()

    def size(self) -> tuple[int, int]:
        """The GiB and hours that let any worker take any task."""
        memory = MEMORY_MARGIN * max(map(bytes_needed, self.tasks)) / USABLE_SHARE + DASK_BYTES
        seconds = TIME_MARGIN * max(cost(task).seconds for task in self.tasks)
        return math.ceil(memory / 2**30), max(SHORTEST_HOURS, math.ceil(seconds / 3600))

    def connect(self, stack: ExitStack) -> Client:
        for command in ("sbatch", "squeue", "scancel"):
            if not shutil.which(command):
                raise InputError(f"There is no {command} here; run `--scheduler slurm` on a Slurm login node.")
        toolchain.ensure()  # Compute nodes often have no network, and share the home folder.
        self.logs.mkdir(parents=True, exist_ok=True)
        gibibytes, hours = self.size()
        site_arguments = site_setting("worker-extra-args") or []
        self.cluster = SLURMCluster(
            job_name=JOB_NAME,
            cores=1,
            processes=1,
            memory=f"{gibibytes}GiB",
            walltime=f"{hours}:00:00",
            nanny=False,
            # A Dask worker can hang when it is signalled while closing. As the job's own process, Slurm then kills it.
            python=f"exec {shlex.quote(sys.executable)}",
            interface=self.interface,
            # Certificates made for this run alone, as others can log in to the same machines.
            security=True,
            # With the default, "tls://", a worker announces its default route's address, not the one that leads here.
            protocol="tls",
            shared_temp_directory=site_setting("shared-temp-directory") or str(self.logs),
            log_directory=str(self.logs),
            scheduler_options=scheduler_options(self.interface),
            worker_extra_args=[*site_arguments, "--no-dashboard", "--dashboard-address", LOOPBACK],
            silence_logs="critical",
        )
        stack.enter_context(self.cluster)
        return Client(self.cluster, set_as_default=False)

    def workers(self) -> list[dict[str, Any]]:
        job_ids = self.cluster.sync(self.refill)
        workers = super().workers()
        # A job that joined and was lost is about to be replaced. One that never joined is not.
        self.joined = (self.joined | {worker["name"] for worker in workers}) & job_ids.keys()
        if job_ids and not self.joined:
            self.stop_if_all_ended(set(job_ids.values()))
        return workers

    async def refill(self) -> dict[str, str]:
        """Submits a job in place of each lost worker, and gives every job's number by its worker's name.

        A refusal stops the run only where no worker is left.
        """
        self.cluster.scale(self.jobs)
        try:
            await self.cluster
        except RuntimeError as error:
            if not self.threads:
                raise InputError(f"Slurm refused a job: {str(error).rpartition('stderr:')[2]}") from error
        return {name: job.job_id for name, job in self.cluster.workers.items() if job.job_id}

    def stop_if_all_ended(self, job_ids: set[str]) -> None:
        if time.monotonic() - self.queue_checked < SECONDS_BETWEEN_QUEUE_CHECKS:
            return
        queued, self.queue_checked = queued_jobs(), time.monotonic()
        if queued is not None and not queued & job_ids:
            latest = max(job_ids, key=int)
            raise InputError(
                f"Every Slurm job ended before it reached the scheduler at {self.cluster.scheduler_address}. Of job "
                f"{latest}, {last_words(self.logs / f'{JOB_NAME}-{latest}.err')}. Fix that, or "
                f"{self.advice}. Finished work is kept."
            )

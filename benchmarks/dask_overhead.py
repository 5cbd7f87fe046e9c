"""Times trivial tasks on a real Dask scheduler and two workers on loopback, and watches this process's memory.

    ./install_deps.sh python benchmarks/dask_overhead.py [--tasks 50000]

Each task takes the whole way: this process, the scheduler, a Dask worker, its R and Java process, and back to a file.
"""

import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil
from distributed import Client

from mie_replica.engine.executors.cluster import DaskExecutor
from mie_replica.engine.graph import OK, Inputs, Output, Task
from mie_replica.engine.schedule import RunOptions, execute
from mie_replica.engine.store import Store
from mie_replica.methods.attempt import Attempt

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@dataclass(frozen=True, eq=False)
class Trivial(Task):
    number: int

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        return Output(facts={"number": self.number})


def cpu_seconds() -> float:
    everyone = (psutil.Process(), *psutil.Process().children(recursive=True))
    return sum(sum(process.cpu_times()[:2]) for process in everyone)


def measure(address: str, count: int, keep: bool) -> None:
    from dask_overhead import Trivial  # By its module's name, so that the workers can import it.

    tasks, summaries = [Trivial(number) for number in range(count)], {}
    assert len({task.key for task in tasks}) == count
    with TemporaryDirectory() as scratch, DaskExecutor(address) as executor:
        started, cpu = time.monotonic(), cpu_seconds()
        click.echo("  tasks  wall ms/task  CPU ms/task  client MB")
        for done, task in enumerate(
            execute(tasks, summaries, {}, Store(Path(scratch)), executor, RunOptions()), start=1
        ):
            summary = summaries[task] if keep else summaries.pop(task)
            assert (summary.status, summary.facts) == (OK, {"number": task.number})
            if done % max(count // 10, 1) == 0:
                wall, spent = 1000 * (time.monotonic() - started) / done, 1000 * (cpu_seconds() - cpu) / done
                click.echo(f"{done:7} {wall:13.1f} {spent:12.1f} {psutil.Process().memory_info().rss / 1e6:10.1f}")


@click.command(help=__doc__)
@click.option("--tasks", default=50_000, show_default=True)
@click.option("--keep", is_flag=True, help="Keep each task's summary, as a study does for its CSV files.")
def main(tasks: int, keep: bool) -> None:
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        announcement = Path(scratch, "scheduler.json")
        worker = ("worker", "--no-nanny", "--nthreads", "1")
        for role in (("scheduler", "--port", "0"), worker, worker):
            command = [sys.executable, "-m", "dask", *role, "--scheduler-file", announcement, *LOOPBACK]
            process = subprocess.Popen(command, cwd=Path(__file__).parent, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        with Client(scheduler_file=str(announcement)) as client:
            client.wait_for_workers(2)
            address = client.scheduler.address
        measure(address, tasks, keep)


if __name__ == "__main__":
    main()

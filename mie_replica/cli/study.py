"""mie replicate, mie plan, mie merge."""

import gc
import shlex
import signal
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mie_replica.cli import options
from mie_replica.cli.printing import show
from mie_replica.errors import InputError

if TYPE_CHECKING:
    from mie_replica.run.graph import Task
    from mie_replica.run.schedule import Executor

SLURM = "slurm"
# How many files `mie plan` can open in about a second.
MOST_READS = 20_000


def executor_for(
    scheduler: str | None, jobs: int | None, interface: str | None, tasks: "Collection[Task]"
) -> "Executor":
    from mie_replica.run.local import LocalExecutor

    on_slurm = scheduler is not None and scheduler.lower() == SLURM
    if interface and not on_slurm:
        raise InputError("--interface is for the cluster that `--scheduler slurm` starts; leave it out.")
    if scheduler is None:
        return LocalExecutor(jobs)
    if not scheduler.strip():
        raise InputError("--scheduler needs an address such as tcp://head:8786, or `slurm`; it was given an empty one.")
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        from mie_replica.run.cluster import DaskExecutor
        from mie_replica.run.slurm import SlurmExecutor
    except ModuleNotFoundError as error:
        raise InputError(f'--scheduler needs {error.name}; run `pip install ".[cluster]"` in a clone.') from error
    # Importing dask-jobqueue makes Ctrl-C end the process silently, with status 0.
    signal.signal(signal.SIGINT, on_interrupt)
    if on_slurm:
        return SlurmExecutor(tasks, jobs, interface or "lo")
    if jobs:
        raise InputError("A Dask cluster's workers decide how many tasks run at once; leave --jobs out.")
    return DaskExecutor(scheduler)


@click.command()
@options.selection
@click.option("--retry-failed", is_flag=True, help="Run again the tasks that are stored as failed.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Give up on a task after this long.  [default: 10 minutes plus 50 times its estimate]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, or with `slurm` on --jobs Slurm jobs.")
@click.option("--interface", metavar="NAME", help="The network that Slurm's nodes share, such as ib0.  [default: lo]")
def replicate(
    jobs: int | None,
    stock: bool,
    retry_failed: bool,
    timeout: float | None,
    scheduler: str | None,
    interface: str | None,
    **choices: Any,
) -> int:
    """Run a study and set our numbers beside the paper's. Run it again to resume or extend it."""
    from mie_replica.cli.forecast import obstacles
    from mie_replica.run.folder import claim
    from mie_replica.run.forecast import forecast
    from mie_replica.run.local import usable_bytes
    from mie_replica.run.runner import run_plan
    from mie_replica.run.schedule import Settings
    from mie_replica.studies.request import Request

    request = Request.parse(**choices)
    plan, settings = request.plan(), Settings(stock, timeout, retry_failed)
    executor = executor_for(scheduler, jobs, interface, plan.tasks)
    with claim(request.out, request.record()) as folder:
        for obstacle in obstacles(forecast(plan, ()), request, None if scheduler else usable_bytes()):
            click.echo(obstacle, err=True)
        failed = run_plan(plan, folder, executor, settings, request.entry(shlex.join(["mie", *sys.argv[1:]])))
        report_on(request.out)
    if failed:
        click.echo(f"mie: {failed:,} results failed, each with its cause; --retry-failed runs them again.", err=True)
    return int(failed > 0)


def report_on(folder: Path) -> None:
    from mie_replica.report import write_report

    show(write_report(folder))


@click.command()
@options.selection
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each table and method, as CSV.")
def plan(jobs: int | None, stock: bool, as_csv: bool, **choices: Any) -> None:
    """Say what `replicate` would run, how much is done, and what the rest will take. Runs nothing."""
    from mie_replica.cli.forecast import obstacles, show_forecast, write_forecast
    from mie_replica.run.folder import check_folder, in_use
    from mie_replica.run.forecast import forecast
    from mie_replica.run.graph import OK
    from mie_replica.run.local import default_jobs, usable_bytes
    from mie_replica.run.schedule import finished
    from mie_replica.run.store import Store
    from mie_replica.studies.request import Request

    gc.disable()  # Half of the time would go on searching a million new objects for garbage.
    click.get_current_context().call_on_close(gc.enable)
    request = Request.parse(**choices)
    record, plan = check_folder(request.out, request.record()), request.plan()
    done = finished(list(plan.tasks), Store.inside(request.out, stock), at_a_glance=len(plan.tasks) > MOST_READS)
    tallies = forecast(plan, done)
    if as_csv:
        return write_forecast(tallies)
    show_forecast(tallies, jobs or default_jobs())
    failed = sum(output.status != OK for output in done.values())
    show(
        f"{len(plan.tasks):,} tasks, {len(done):,} done in {request.out}"
        + (f", of which {failed:,} failed; `mie replicate --retry-failed` runs those again." if failed else ".")
    )
    if record and record["runs"] and in_use(request.out):
        show("A run is in progress there, since {started}: {command}".format(**record["runs"][-1]))
    return show(*obstacles(tallies, request, usable_bytes()))


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=options.FOLDER)
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="A new folder, or one with results.")
def merge(folders: tuple[Path, ...], out: Path) -> None:
    """Gather the result folders of several machines into one, with one report. Needs neither R nor Java."""
    from mie_replica.run.merge import merge

    click.echo(f"Copied {merge(folders, out):,} tasks to {out}.", err=True)
    for folder in folders:
        if not (folder / "results.csv").exists():
            click.echo(f"{folder} has no results.csv, so it gave no rows; run its command with --out {out}.", err=True)
    report_on(out)

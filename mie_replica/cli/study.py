"""mie replicate, mie plan."""

import shlex
import sys
from typing import Any

import click

from mie_replica.cli import options
from mie_replica.cli.printing import duration, show, show_table, size


@click.command()
@options.selection
@click.option("--retry-failed", is_flag=True, help="Run again the tasks that are stored as failed.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Give up on a task after this long.  [default: 10 minutes plus 50 times its estimate]",
)
def replicate(jobs: int | None, stock: bool, retry_failed: bool, timeout: float | None, **choices: Any) -> int:
    """Run a study and set our numbers beside the paper's. Run it again to resume or extend it."""
    from mie_replica.report import write_report
    from mie_replica.run.folder import claim
    from mie_replica.run.local import LocalExecutor
    from mie_replica.run.runner import run_plan
    from mie_replica.run.schedule import Settings
    from mie_replica.studies.request import Request

    request = Request.parse(**choices)
    plan, settings = request.plan(), Settings(stock, timeout, retry_failed)
    with claim(request.out, request.record()) as folder:
        entry = request.entry(shlex.join(["mie", *sys.argv[1:]]))
        failed = run_plan(plan, folder, LocalExecutor(jobs), settings, entry)
        show(write_report(request.out))
    if failed:
        click.echo(f"mie: {failed:,} results failed, each with its cause; --retry-failed runs them again.", err=True)
    return int(failed > 0)


@click.command()
@options.selection
def plan(jobs: int | None, stock: bool, **choices: Any) -> None:
    """Say what `replicate` would run, how much is done, and what the rest will take. Runs nothing."""
    from mie_replica.run.folder import check_folder
    from mie_replica.run.forecast import forecast, total
    from mie_replica.run.graph import OK
    from mie_replica.run.local import default_jobs
    from mie_replica.run.schedule import finished
    from mie_replica.run.store import Store
    from mie_replica.studies.request import Request

    request, jobs = Request.parse(**choices), jobs or default_jobs()
    check_folder(request.out, request.record())
    plan = request.plan()
    done = finished(list(plan.tasks), Store.inside(request.out, stock))
    tallies = forecast(plan, done)
    for position, heading in enumerate(("Table", "Method")):
        names = dict.fromkeys(key[position] for key in tallies)
        groups = {name: total(tally for key, tally in tallies.items() if key[position] == name) for name in names}
        rows = (
            (name, t.tasks, t.done, duration(t.seconds), size(t.memory), size(t.disk)) for name, t in groups.items()
        )
        show_table((heading, "Tasks", "Done", "CPU time left", "Peak memory", "Disk"), rows, numbers=range(1, 6))
    whole, failed = total(tallies.values()), sum(output.status != OK for output in done.values())
    show(
        f"{whole.tasks:,} tasks, {whole.done:,} done in {request.out}"
        + (f", of which {failed:,} failed." if failed else "."),
        f"Estimated time left: {duration(whole.wall_seconds(jobs))} with --jobs {jobs} ({duration(whole.seconds)} of CPU); "
        f"up to {size(whole.memory)} a worker; {size(whole.disk)} of disk.",
    )

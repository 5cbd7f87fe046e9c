"""mie replicate, mie audit, mie plan, mie merge."""

import gc
from pathlib import Path
from typing import Any

import click

from mie_replica.cli import options
from mie_replica.cli.printing import report_on, show
from mie_replica.cli.reading import reading_options

USUAL_2020_FOLDERS = (Path("mie-results", "2020"), Path("mie-results", "2020-sound"))


@click.command(cls=options.WithSettings)
@options.study
@options.workplace
@options.execution
@reading_options()
def replicate(**choices: Any) -> int:
    """Run a study and set our numbers beside the paper's. Run it again to resume or extend it."""
    from mie_replica.cli.running import run_study

    return run_study(**choices)


@click.command()
@click.option("--study", type=click.Choice(["2020"]), expose_value=False, hidden=True)
@options.audit
@options.workplace
@click.option(
    "--reuse",
    type=options.FOLDER,
    multiple=True,
    help="Take finished tasks from this folder.  [default: those of `replicate` in mie-results/]",
)
@options.execution
def audit(reuse: tuple[Path, ...], **choices: Any) -> int:
    """Test whether the 2020 paper's conclusion holds: where does its gain come from?"""
    from mie_replica.cli.running import run_study
    from mie_replica.results.sheets import read_record

    for folder in reuse:
        read_record(folder)
    earlier = reuse or [folder for folder in USUAL_2020_FOLDERS if folder.is_dir()]
    return run_study(study="audit", earlier=earlier, **choices)


@click.command(cls=options.WithSettings)
@options.study
@options.controls
@options.folds
@options.group
@options.test
@options.workplace
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each table and method, as CSV.")
@reading_options()
def plan(jobs: int | None, stock: bool, as_csv: bool, **choices: Any) -> None:
    """Say how much of a `replicate`, `audit` or `evaluate` is done, and what the rest will take. Runs nothing."""
    from mie_replica.cli.forecast import obstacles, show_forecast, write_forecast
    from mie_replica.cli.running import name_idle_settings, parse_either
    from mie_replica.engine.executors.local import default_jobs, usable_bytes
    from mie_replica.engine.schedule import RunOptions
    from mie_replica.results.folder import Folder, in_use
    from mie_replica.results.forecast import forecast
    from mie_replica.results.runner import failures, remaining

    gc.disable()  # Half of the time would go on searching a million new objects for garbage.
    click.get_current_context().call_on_close(gc.enable)
    request = parse_either(**choices)
    plan, folder = request.plan, Folder.open(request.out, request.record())
    folder.check_same_datasets(plan)
    name_idle_settings(request)
    waiting, summaries = remaining(plan, folder, RunOptions(stock))
    costs = forecast(plan, set(waiting))
    if as_csv:
        return write_forecast(costs)
    show_forecast(costs, jobs or default_jobs())
    show(f"{len(plan.tasks):,} tasks, {len(plan.tasks) - len(waiting):,} done in {request.out}.")
    if failed := failures(plan, folder, summaries):
        show(f"{failed:,} results have failed; --retry-failed runs them again.")
    if folder.record["runs"] and in_use(request.out):
        show("A run is in progress there, since {started}: {command}".format(**folder.record["runs"][-1]))
    return show(*obstacles(costs, request, usable_bytes()))


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=options.FOLDER)
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="A new folder, or one with results.")
def merge(folders: tuple[Path, ...], out: Path) -> None:
    """Gather the result folders of several machines into one, with one report. Needs neither R nor Java."""
    from mie_replica.results.merge import merge
    from mie_replica.studies.catalogue import recorded_plans

    click.echo(f"Copied {merge(folders, out, recorded_plans):,} tasks to {out}.", err=True)
    for folder in folders:
        if not (folder / "results.csv").exists():
            click.echo(f"{folder} has no results.csv, so it gave no rows; run its command with --out {out}.", err=True)
    report_on(out)

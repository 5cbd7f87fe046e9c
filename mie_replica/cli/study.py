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
    """Run a paper's experiments and compare with its numbers.

    Removes values from complete datasets, imputes them, trains classifiers and scores them. It prints a summary and
    writes report.html to the output folder. With no options, it runs a small sample of the 2020 paper in a few
    minutes. Run the command again to resume it, or with other options to add to the same folder.
    """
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
    help="Copy finished work from this output folder, so that it need not run again.  "
    "[default: the 2020 study's folders in mie-results/]",
)
@options.execution
def audit(reuse: tuple[Path, ...], **choices: Any) -> int:
    """Find out where the 2020 paper's gain in accuracy comes from.

    Runs control experiments that the paper lacks, such as the same ensembles without multiple imputation. It prints
    a summary and writes report.html to the output folder. docs/audit.md explains each control.
    """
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
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each dataset and method, as CSV.")
@reading_options()
def plan(jobs: int | None, stock: bool, as_csv: bool, **choices: Any) -> None:
    """Estimate a run's time, memory and disk, without running it.

    Give it the options of `mie replicate`; or those of `mie audit` or `mie evaluate`, with `--study audit` or
    `--study evaluate`. It also says how many of the run's tasks (single imputations, fits and scores) are done.
    """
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
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    required=True,
    help="The folder to merge into: a new one, or one with results.",
)
def merge(folders: tuple[Path, ...], out: Path) -> None:
    """Merge several output folders into one, with one report.

    Use it to join the parts of a study that ran on different machines. It needs neither R nor Java.
    """
    from mie_replica.results.merge import merge
    from mie_replica.studies.catalogue import recorded_plans

    click.echo(f"Copied {merge(folders, out, recorded_plans):,} tasks to {out}.", err=True)
    for folder in folders:
        if not (folder / "results.csv").exists():
            click.echo(f"{folder} has no results.csv, so it gave no rows; run its command with --out {out}.", err=True)
    report_on(out)

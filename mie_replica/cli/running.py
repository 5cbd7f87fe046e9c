"""What `replicate`, `audit` and `evaluate` do with a request: choose an executor, run, report."""

import math
import os
import signal
from collections.abc import Collection, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import click

from mie_replica.cli.forecast import obstacles
from mie_replica.cli.printing import command_line, report_on
from mie_replica.data.options import DEFAULTS, ReadOptions
from mie_replica.engine.executors.local import LocalExecutor, usable_bytes
from mie_replica.engine.graph import Task
from mie_replica.engine.schedule import Executor, RunOptions
from mie_replica.engine.store import Store
from mie_replica.errors import InputError
from mie_replica.names import match
from mie_replica.results.folder import claim
from mie_replica.results.forecast import forecast
from mie_replica.results.reuse import reuse
from mie_replica.results.runner import run_plan
from mie_replica.studies.catalogue import REPLICATIONS, recorded_plans
from mie_replica.studies.evaluation.protocol import STUDY as EVALUATION
from mie_replica.studies.request import Request

SLURM = "slurm"


def executor_for(scheduler: str | None, jobs: int | None, interface: str | None, tasks: Collection[Task]) -> Executor:
    on_slurm = scheduler is not None and scheduler.lower() == SLURM
    if interface and not on_slurm:
        raise InputError("--interface is for the cluster that `--scheduler slurm` starts; leave it out.")
    if scheduler is None:
        return LocalExecutor(jobs)
    if not scheduler.strip():
        raise InputError("--scheduler needs an address such as tcp://head:8786, or `slurm`; it was given an empty one.")
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        from mie_replica.engine.executors.cluster import DaskExecutor
        from mie_replica.engine.executors.slurm import SlurmExecutor
    except ModuleNotFoundError as error:
        raise InputError(f'--scheduler needs {error.name}; run `pip install ".[cluster]"` in a clone.') from error
    # Importing dask-jobqueue makes Ctrl-C end the process silently, with status 0.
    signal.signal(signal.SIGINT, on_interrupt)
    if on_slurm:
        return SlurmExecutor(tasks, jobs, interface)
    if jobs:
        raise InputError("A Dask cluster's workers decide how many tasks run at once; leave --jobs out.")
    return DaskExecutor(scheduler)


def parse(study: str, how: ReadOptions = DEFAULTS, **choices: Any) -> Request:
    return Request.parse(REPLICATIONS[match("study", study, REPLICATIONS)], reading=asdict(how), **choices)


def parse_evaluation(
    table: Path, out: Path, how: ReadOptions, test: Path | None, **choices: Any
) -> tuple[Request, list[str]]:
    """Also returns what to say where the default selection was narrowed."""
    # These import the reader, which is slow.
    from mie_replica.studies.evaluation.budget import within_budget
    from mie_replica.studies.evaluation.request import request_for

    beside_table = test and os.path.relpath(test.resolve(), table.parent.resolve())
    selection = EVALUATION.select("quick", reading=asdict(how), test=beside_table, **choices)
    open_parts = [part for part in ("methods", "learners") if choices[part] is None]
    return within_budget(request_for(table, selection, out), open_parts)


def parse_either(study: str, preset: str, datasets: str | None, out: Path | None, **choices: Any) -> Request:
    """`plan` has the options of the studies and of `evaluate`, and each takes only its own."""
    evaluates = study.lower() == EVALUATION.name
    for name in ("ranger", "protocol", "controls", "data_dir") if evaluates else ("folds", "group", "test"):
        if choices.pop(name) is not None:
            raise InputError(f"--study {study} takes no --{name.replace('_', '-')}; leave it out.")
    if not evaluates:
        return parse(study, preset=preset, datasets=datasets, out=out, **choices)
    if not (datasets and choices["target"]):
        raise InputError("To plan an evaluation, name its file in --datasets and the column to predict in --target.")
    request, _ = parse_evaluation(Path(datasets), out or Path("mie-results", EVALUATION.name), **choices)
    return request


def name_idle_settings(request: Request) -> None:
    for change in request.idle_settings():
        click.echo(f"{change} changes nothing in this selection: it is the default, or nothing here uses it.", err=True)


def run(request: Request, executor: Executor, options: RunOptions, earlier: Sequence[Path] = ()) -> int:
    """`earlier` are folders whose finished tasks need not run again. Returns the exit status."""
    plan, entry = request.plan, request.entry(command_line())
    with claim(request.out, request.record()) as folder:
        folder.check_same_datasets(plan)
        folder.mark_stale(chain([plan], recorded_plans(folder)))
        if folder.lines:
            folder.save_sheets()  # Now, as the run may be stopped before it writes any.
        name_idle_settings(request)
        for source in earlier:
            if count := reuse(plan.tasks, *(Store.inside(each, options.stock) for each in (source, request.out))):
                entry.setdefault("reused", {})[str(source)] = count
            click.echo(f"Took {count:,} finished tasks from {source}.", err=True)
        memory = usable_bytes() if isinstance(executor, LocalExecutor) else math.inf
        for obstacle in obstacles(forecast(plan, plan.tasks), request, memory):
            click.echo(obstacle, err=True)
        failed = run_plan(plan, folder, executor, options, entry)
        report_on(request.out)
    if failed:
        again = "the same command" if options.retry_failed else "--retry-failed"
        click.echo(
            f"mie: {failed:,} results failed; results.csv has the causes, and {again} runs them again.", err=True
        )
    mismatch = any(each.get("spot_check", {}).get("differences") for each in folder.record["runs"])
    return int(failed > 0 or mismatch)


def run_study(
    jobs: int | None,
    stock: bool,
    retry_failed: bool,
    timeout: float | None,
    scheduler: str | None,
    interface: str | None,
    earlier: Sequence[Path] = (),
    **choices: Any,
) -> int:
    request = parse(**choices)
    executor = executor_for(scheduler, jobs, interface, request.plan.tasks)
    return run(request, executor, RunOptions(stock, timeout, retry_failed, spot_check=not stock), earlier)

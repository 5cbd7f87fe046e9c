"""What `mie plan` prints."""

import sys
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from mie_replica.cli.printing import show, show_table
from mie_replica.report.units import duration, size
from mie_replica.results.forecast import TOTALS, forecast
from mie_replica.studies.mie2020.protocol import STUDY as MIE_2020
from mie_replica.studies.request import Request

# No more cores shorten one task, and few clusters let a job run longer.
OUT_OF_REACH_SECONDS = 48 * 3600


def show_forecast(costs: pd.DataFrame, jobs: int) -> None:
    for level in ("dataset", "method"):
        rows = (
            (name, tasks, done, duration(seconds), size(memory), size(disk))
            for name, tasks, done, seconds, _, memory, disk in costs.groupby(level, sort=False).agg(TOTALS).itertuples()
        )
        show_table((level.capitalize(), "Tasks", "Done", "CPU time left", "Peak memory", "Disk"), rows, range(1, 6))
    _, _, seconds, longest, memory, disk = costs.agg(TOTALS)
    show(
        f"Estimated time left: {duration(max(seconds / jobs, longest))} with --jobs {jobs} "
        f"({duration(seconds)} of CPU); up to {size(memory)} of memory for each worker; {size(disk)} of disk."
    )


def write_forecast(costs: pd.DataFrame) -> None:
    in_hours = costs.assign(seconds=costs["seconds"] / 3600, longest=costs["longest"] / 3600)
    in_hours.rename(columns={"seconds": "cpu_hours", "longest": "longest_hours"}).to_csv(
        sys.stdout, float_format="%.6f"
    )


def way_round(request: Request, dataset: str, method: str, seconds: float) -> str:
    """ranger is the faster back end on long datasets only."""
    if request.study is MIE_2020 and dataset in request.study.built_in:
        alone = [each for each in request.datasets if each.name == dataset]
        with_ranger = request.study.plan(replace(request.selection, ranger=(dataset,)), alone)
        if (shorter := forecast(with_ranger, with_ranger.tasks)["longest"][dataset, method]) <= seconds / 2:
            return (
                f"With `--ranger {dataset}` it takes about {duration(shorter)}, but that changes one of the paper's "
                "settings, so the result gets no verdict."
            )
    return "Allow that much time, or leave it out with --datasets, --methods or --learners."


def obstacles(costs: pd.DataFrame, request: Request, usable_bytes: float) -> Iterator[str]:
    """What to know before starting."""
    longest_tasks = costs.loc[costs["longest"] > OUT_OF_REACH_SECONDS, "longest"]
    for dataset, method, longest in longest_tasks.reset_index().itertuples(index=False):
        yield (
            f"Out of reach: {method} on {dataset} takes about {longest / 86400:,.0f} days for one task, "
            f"and more cores cannot shorten one task. {way_round(request, dataset, method, longest)}"
        )
    if large := ", ".join(costs[costs["peak_bytes"] > usable_bytes].index.unique("dataset")):
        yield (
            f"Short of memory: tasks on {large} need up to {size(costs['peak_bytes'].max())}, and "
            f"{size(usable_bytes)} is free here. Each will run alone, and may fail; if so, use a larger machine."
        )

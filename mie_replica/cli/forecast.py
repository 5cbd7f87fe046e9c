"""What `mie plan` prints."""

import csv
import sys
from collections.abc import Iterator
from dataclasses import replace

from mie_replica.cli.printing import show, show_table
from mie_replica.report.units import duration, size
from mie_replica.results.forecast import Forecast, forecast, total
from mie_replica.studies.mie2020.protocol import STUDY as MIE_2020
from mie_replica.studies.request import Request

# No more cores shorten one task, and few clusters let a job run longer.
OUT_OF_REACH_SECONDS = 48 * 3600


def show_forecast(workloads: Forecast, jobs: int) -> None:
    for position, heading in enumerate(("Table", "Method")):
        names = dict.fromkeys(key[position] for key in workloads)
        groups = {
            name: total(workload for key, workload in workloads.items() if key[position] == name) for name in names
        }
        rows = (
            (name, t.tasks, t.done, duration(t.seconds), size(t.memory), size(t.disk)) for name, t in groups.items()
        )
        show_table((heading, "Tasks", "Done", "CPU time left", "Peak memory", "Disk"), rows, numbers=range(1, 6))
    whole = total(workloads.values())
    show(
        f"Estimated time left: {duration(whole.wall_seconds(jobs))} with --jobs {jobs} "
        f"({duration(whole.seconds)} of CPU); up to {size(whole.memory)} a worker; {size(whole.disk)} of disk."
    )


def write_forecast(workloads: Forecast) -> None:
    sheet = csv.writer(sys.stdout, lineterminator="\n")
    sheet.writerow(("dataset", "method", "tasks", "done", "cpu_hours", "longest_hours", "peak_bytes", "disk_bytes"))
    for key, t in workloads.items():
        sheet.writerow((*key, t.tasks, t.done, f"{t.seconds / 3600:.6f}", f"{t.longest / 3600:.6f}", t.memory, t.disk))


def way_round(request: Request, key: tuple[str, str], seconds: float) -> str:
    """ranger is the faster back end on long tables only."""
    dataset = key[0]
    shorter = seconds
    if request.study is MIE_2020 and dataset in request.study.built_in:
        alone = [each for each in request.datasets if each.name == dataset]
        with_ranger = request.study.plan(replace(request.selection, ranger=(dataset,)), alone)
        shorter = forecast(with_ranger, with_ranger.tasks)[key].longest
    if shorter > seconds / 2:
        return "Allow for it, or leave it out with --datasets, --methods or --learners."
    return f"With `--ranger {dataset}` it takes about {duration(shorter)}: a changed setting, which earns no verdict."


def obstacles(workloads: Forecast, request: Request, usable_bytes: int | None) -> Iterator[str]:
    """What to know before starting. `usable_bytes` is None where the work will run elsewhere."""
    for (dataset, method), workload in workloads.items():
        if workload.longest > OUT_OF_REACH_SECONDS:
            yield (
                f"Out of reach: {method} on {dataset} takes about {workload.longest / 86400:,.0f} days for one task, "
                f"which no number of cores shortens. {way_round(request, (dataset, method), workload.longest)}"
            )
    large = dict.fromkeys(
        key[0] for key, workload in workloads.items() if usable_bytes and workload.memory > usable_bytes
    )
    if large and usable_bytes:
        yield (
            f"Short of memory: tasks on {', '.join(large)} need up to {size(total(workloads.values()).memory)}, and "
            f"{size(usable_bytes)} is free here. Each will run alone, and may fail."
        )

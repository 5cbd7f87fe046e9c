"""The default run beside the plain script, on two cores and on one; then every other command, on its results."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import psutil
from measuring import HELD_OUT, MEASUREMENTS, sizes, train_and_test

from mie_replica.data.writers import write_arff, write_csv
from mie_replica.engine import machine
from mie_replica.engine.store import Store
from mie_replica.methods.imputers.amelia import ladder
from mie_replica.studies.files import find_datasets
from mie_replica.studies.mie2020.protocol import STUDY

RECORD = MEASUREMENTS / "end_to_end.json"
TASKS = MEASUREMENTS / "tasks.csv"
MIE = str(Path(sys.executable).with_name("mie"))
QUICK = STUDY.presets["quick"]
STAGES = {"MissForest": "RFI", "Mice": "MICE", "Amelia": "EMB"}
COMMANDS = (
    *("--help", "setup", "doctor", "datasets", "export abalone --scenario 12 --out export"),
    *("plan --out two", "plan --preset full", "replicate --out two", "report two", "verify two"),
)


def clock(command: list[str], folder: Path, cores: int = 2) -> dict[str, float]:
    """Wall seconds, and the peak resident memory of the largest process under the command."""
    pinned = ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores])), *command]
    started, peak = time.perf_counter(), 0
    with (folder / "log").open("w") as log:
        process = psutil.Popen(pinned, cwd=folder, stdout=log, stderr=log)
    while True:
        try:
            if process.wait(timeout=1):
                raise RuntimeError((folder / "log").read_text())
            return {"seconds": round(time.perf_counter() - started, 2), "peak_mb": peak // 10**6}
        except psutil.TimeoutExpired:
            family = (
                each.as_dict(["memory_info"])["memory_info"]
                for each in process.children(recursive=True)
                if each.is_running()
            )
            peak = max([peak, *(memory.rss for memory in family if memory)])


def lay_out_baseline(root: Path) -> None:
    for name in QUICK.datasets:
        for scenario in QUICK.scenarios:
            table, test_rows = train_and_test(name, scenario)
            folder = root / f"{name}-{scenario}"
            folder.mkdir(parents=True)
            write_csv(table, folder / "train.csv")
            write_arff(table, folder / "train.arff", name)
            write_arff(test_rows, folder / "test.arff", name)
            (folder / "types.txt").write_text("".join("factor\n" if c.nominal else "numeric\n" for c in table.columns))
            (folder / "ridges.txt").write_text(" ".join(map(str, ladder(table))))


def task_times(folder: Path) -> pd.DataFrame:
    store, rows = Store.inside(folder, stock=False), []
    for task, row in STUDY.plan(QUICK, find_datasets(STUDY, QUICK)).tasks.items():
        kind, shape, effort = task.work
        known = {"table": row.known["dataset"], "task": kind, "effort": effort, **sizes(shape)}
        rows.append(known | {"cpu_seconds": store.summary(task.key).seconds})
    tasks = pd.DataFrame(rows)
    return tasks.groupby(list(tasks)[:-1]).cpu_seconds.agg(cpu_seconds="mean", count="size").round(4).reset_index()


def shares_by_library(profile: Path) -> dict[str, float]:
    samples = subprocess.run(["perf", "script", "-i", profile, "-F", "ip,dso"], capture_output=True, text=True).stdout
    files = [Path(line.split(maxsplit=1)[1].strip("() ")).name for line in samples.splitlines()]
    counts = Counter("compiled Java" if name.startswith(("perf-", "anon")) else name for name in files)
    return {name: round(100 * count / len(files), 1) for name, count in counts.most_common(14)}


def measure() -> None:
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        lay_out_baseline(root / "baseline")
        script = [sys.executable, str(Path(__file__).with_name("baseline.py")), "baseline", "2"]
        profiled = ["perf", "record", "-e", "cpu-clock", "-F", "49", "-o", "profile"] if shutil.which("perf") else []
        record = {
            "machine": machine.describe(),
            "two cores": clock([MIE, "replicate", "--jobs", "2", "--out", "two"], root),
            "baseline": clock(script, root),
            "one core": clock([*profiled, MIE, "replicate", "--jobs", "1", "--out", "one"], root, cores=1),
            "commands": {command: clock([MIE, *command.split()], root)["seconds"] for command in COMMANDS},
            "baseline stages": pd.read_csv(root / "baseline" / "seconds.csv")
            .groupby("dataset")
            .sum()
            .round(2)
            .to_dict(),
            "libraries": shares_by_library(root / "profile") if profiled else {},
        }
        task_times(root / "two").to_csv(TASKS, index=False)
    RECORD.write_text(json.dumps(record, indent=1) + "\n")


def summarise() -> Iterator[str]:
    record, tasks = json.loads(RECORD.read_text()), pd.read_csv(TASKS)
    runs = pd.DataFrame({name: record[name] for name in ("two cores", "baseline", "one core")}).T
    yield runs.assign(ratio=runs.seconds / runs.seconds.iloc[0]).round(2).to_string()
    stage = tasks.task.map(STAGES).fillna("Weka").mask(tasks.task.isin(["other", "MeanOrMode"]), "other")
    ours = (tasks.cpu_seconds * tasks["count"]).groupby([tasks.table, stage]).sum().unstack()
    theirs = pd.DataFrame(record["baseline stages"])[ours.columns]
    for name, held_out in (("tuned on", False), ("held out", True)):
        sums = pd.DataFrame({"baseline": theirs[theirs.index.isin(HELD_OUT) == held_out].sum()})
        sums["ours"] = ours[ours.index.isin(HELD_OUT) == held_out].sum()
        sums.loc["all"] = sums.sum()
        yield f"Seconds by stage, tables {name}:\n" + sums.assign(ratio=sums.baseline / sums.ours).round(2).to_string()
    inside = ours.drop(columns="other").sum().sum() / (2 * runs.seconds.iloc[0])
    yield f"Share of the two cores' time inside calls of an imputer or a learner: {inside:.1%}"
    yield "Percent of the one-core run's samples by library:\n" + pd.Series(record["libraries"]).to_string()
    yield "Seconds by command:\n" + pd.Series(record["commands"]).to_string()

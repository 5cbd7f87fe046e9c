"""Small tasks that behave or misbehave to order, and ways to run and watch them."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from commands import MIE

from mie_replica.engine.costs import Cost
from mie_replica.engine.graph import Output, Task, View, in_order
from mie_replica.engine.schedule import RunOptions, execute, finished, load_tables
from mie_replica.engine.store import Store
from mie_replica.results.sheets import SHEETS

TINY = ("--datasets", "post_operative", "--methods", "MD,SI", "--learners", "NB")


@dataclass(frozen=True, eq=False)
class Add(Task):
    number: int
    others: tuple[Task, ...] = ()

    def run(self, inputs, attempt):
        total = self.number + sum(inputs.outputs[other.key].facts["total"] for other in self.others)
        return Output({"total": np.array([total])}, {"total": total})


@dataclass(frozen=True, eq=False)
class Where(Task):
    of: View | None = None
    ballast: int = 0

    def run(self, inputs, attempt):
        globals()["kept"] = np.ones(self.ballast, np.uint8)
        return Output(facts={"pid": os.getpid(), "sum": self.of.table(inputs).values.sum() if self.of else 0})


@dataclass(frozen=True, eq=False)
class Misbehave(Task):
    """Does so `times` times, counted in a file, and then succeeds."""

    how: str
    tally: Path
    times: int = 99

    def run(self, inputs, attempt):
        with self.tally.open("a") as file:
            file.write("x")
        if len(self.tally.read_text()) <= self.times:
            if self.how == "hang":
                time.sleep(3600)
            if self.how == "raise":
                raise ValueError("no\ngood")
            os.kill(os.getpid(), signal.Signals[self.how])
        return Output(facts={"total": attempt.aborts})


@dataclass(frozen=True, eq=False)
class Occupy(Task):
    """Leaves its process's number in a folder, and waits for a file named `go` there."""

    folder: Path
    number: int = 0
    gigabytes: float = 0

    def run(self, inputs, attempt):
        started = time.time()
        (self.folder / f"{os.getpid()}.pid").touch()
        wait_until((self.folder / "go").exists)
        time.sleep(0.3)
        return Output(facts={"from": started, "to": time.time(), "parent": os.getppid()})


def toy_cost(task):
    return Cost(1, int(getattr(task, "gigabytes", 0) * 1e9), 0)


def occupants(folder):
    return [int(path.stem) for path in folder.glob("*.pid")]


def overlap(first, second):
    return first.facts["from"] < second.facts["to"] and second.facts["from"] < first.facts["to"]


def compute(goals, root, executor, **settings):
    tasks, store, settings = in_order(goals), Store(root), RunOptions(**settings)
    summaries = finished(tasks, store, settings.retry_failed)
    waiting = [task for task in tasks if task not in summaries]
    with executor:
        list(execute(waiting, summaries, load_tables(waiting), store, executor, settings))
    return [summaries[goal] for goal in goals]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return value


def alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def started(*arguments, program=MIE, **variables):
    """A command in the background, as a terminal would start it."""
    process = psutil.Popen(
        ["env", "--default-signal=INT", program, *map(str, arguments)],
        env=os.environ | variables,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    )
    with process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def task_files(folder):
    store = Store.inside(folder, stock=False)
    return {key: store.path(key) for key in store.keys()}  # noqa: SIM118


def substance(folder):
    """All that a run computed, without its timings."""
    store = Store.inside(folder, stock=False)
    outputs = {key: store.load(key) for key in task_files(folder)}
    tasks = {key: (o.status, o.facts, {n: a.tobytes() for n, a in o.arrays.items()}) for key, o in outputs.items()}
    sheets = (pd.read_csv(folder / f"{name}.csv", dtype=str, keep_default_na=False) for name in SHEETS)
    return tasks, [sorted(sheet.drop(columns="seconds", errors="ignore").to_numpy().tolist()) for sheet in sheets]

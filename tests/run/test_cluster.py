"""A real Dask scheduler and real worker processes, on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest
from commands import ROOT
from distributed import Client
from run import toys
from run.toys import TINY, Add, Misbehave, Occupy, Where, alive, compute, occupants, overlap, started, wait_until

from mie_replica.engine.doctor import small_table
from mie_replica.engine.executors import cluster, pool
from mie_replica.engine.executors.cluster import DaskExecutor
from mie_replica.engine.graph import OK, Source
from mie_replica.engine.store import Store
from mie_replica.errors import InputError

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        self.address = wait_until(self.announced)
        self.client = Client(self.address, set_as_default=False, timeout=120)
        self.callback(self.client.close, timeout=1)

    def announced(self):
        with suppress(FileNotFoundError, ValueError):
            return json.loads((self.folder / "scheduler.json").read_text())["address"]

    def start(self, *arguments, code=ROOT):
        variables = {"PYTHONPATH": f"{code}:{ROOT / 'tests'}", "TMPDIR": str(self.folder)}
        with (self.folder / "log").open("a") as log:
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, cwd=self.folder, env=os.environ | variables, stderr=log)
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def add_worker(self, *options, threads=1, code=ROOT):
        known = self.client.nthreads().keys()
        process = self.start("worker", self.address, "--no-nanny", "--nthreads", str(threads), *options, code=code)
        wait_until(lambda: self.client.nthreads().keys() - known)
        return process


@pytest.fixture
def dask(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("dask")) as running:
        yield running


def children(*processes):
    return [child.pid for process in processes for child in psutil.Process(process.pid).children() if alive(child.pid)]


def test_two_workers_give_what_a_local_run_gives_though_one_is_killed(undisturbed, dask, tmp_path):
    (reference, selection), (victim, survivor) = undisturbed, (dask.add_worker(), dask.add_worker())
    total = len(toys.task_files(reference))
    with started("replicate", *selection, "--out", tmp_path, "--scheduler", dask.address) as run:
        wait_until(lambda: len(toys.task_files(tmp_path)) > total // 4 and children(victim))
        # Frozen first, so that it is sure to die holding jobs.
        victim.send_signal(signal.SIGSTOP)
        orphans = children(victim)
        wait_until(lambda: any(dask.client.processing().values()))
        assert len(toys.task_files(tmp_path)) < total
        assert not [each for each in run.net_connections() if each.status == psutil.CONN_LISTEN]
        victim.kill()
        assert run.wait() == 0, run.stderr.read()
    assert toys.substance(tmp_path) == toys.substance(reference)
    wait_until(lambda: not children(survivor) and not any(map(alive, orphans)), seconds=10)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_a_client_that_ends_leaves_nothing_on_the_cluster(dask, tmp_path, ending):
    worker = dask.add_worker()
    selection = ("--datasets", "abalone", "--scenarios", 12, "--methods", "RFI", "--out", tmp_path)
    with started("replicate", *selection, "--scheduler", dask.address) as run:
        wait_until(lambda: len(toys.task_files(tmp_path)) >= 2)
        assert children(worker)
        run.send_signal(ending)
        wait_until(lambda: not alive(run.pid) and not children(worker), seconds=3)
        assert run.wait() == (130 if ending == signal.SIGINT else -ending)
    plugins = dask.client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.worker_plugins))
    assert not [name for name in plugins if name.startswith("Client")]


def test_a_run_outlives_all_its_workers_but_not_its_scheduler(dask, tmp_path):
    first, table = dask.add_worker(), small_table().select([0])
    (later := tmp_path / "later").mkdir()
    goals = [Occupy(tmp_path), Where(Source.of(table)), Misbehave("SIGABRT", tmp_path / "tally", 1), Occupy(later)]
    with ThreadPoolExecutor() as background:
        run = background.submit(compute, goals, tmp_path / "store", DaskExecutor(dask.address))
        try:
            wait_until(lambda: occupants(tmp_path))
            first.terminate()
            first.wait()
            (tmp_path / "go").touch()
            dask.add_worker()
            wait_until(lambda: len(Store(tmp_path / "store").keys()) == 3)
        finally:
            dask.scheduler.kill()
        with pytest.raises(InputError, match=r"Cannot use the Dask cluster.*Finished work is kept"):
            run.result()
    _, where, aborted = (Store(tmp_path / "store").load(goal.key) for goal in goals[:3])
    assert (where.facts["sum"], aborted.facts["total"]) == (table.values.sum(), 1)


def test_large_tasks_respect_declared_memory_and_a_table_travels_once(dask, tmp_path, monkeypatch):
    for module in (pool, cluster):
        monkeypatch.setattr(module, "cost", toys.toy_cost)
    dask.add_worker("--memory-limit", "3GB")
    roomy = dask.add_worker("--resources", "MEMORY=8e9", "--memory-limit", "0", threads=2)
    (tmp_path / "go").touch()
    source = Source.of(small_table().select([0]))
    goals = [Occupy(tmp_path, 1, 4), Occupy(tmp_path, 2, 4), Occupy(tmp_path, 3, 20)]
    goals += [Where(source, ballast) for ballast in range(20)]
    large, large_too, huge, *small = compute(goals, tmp_path / "store", DaskExecutor(dask.address))
    assert large.facts["parent"] == large_too.facts["parent"] == roomy.pid and not overlap(large, large_too)
    assert "needs about 20.0 GB" in huge.status and {output.status for output in small} == {OK}
    arrivals = [line for line in (dask.folder / "log").read_text().splitlines() if "Starting Worker plugin" in line]
    assert sum(source.key in line for line in arrivals) == 2


def test_a_worker_with_another_toolchain_is_refused_by_name(dask, tmp_path):
    code = tmp_path / "code"
    for part in ("mie_replica", "r", "java"):
        shutil.copytree(ROOT / part, code / part)
    lock = json.loads((path := code / "mie_replica" / "toolchain" / "lock.json").read_text())
    lock["conda"]["r-mice"]["version"] = "3.17.0"
    path.write_text(json.dumps(lock))
    dask.add_worker(code=code)
    with pytest.raises(InputError, match=r"worker at tcp://127.0.0.1.* is refused. It has mice 3.17.0"):
        compute([Add(1)], tmp_path / "store", DaskExecutor(dask.address))
    assert not Store(tmp_path / "store").keys()


def test_wrong_cluster_options_get_one_line(tmp_path, quickly, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    monkeypatch.setenv("PATH", "")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        for options, words in (
            (("--scheduler", address), f"Cannot use the Dask cluster at {address}"),
            (("--scheduler", "smoke://127.0.0.1"), "Cannot use the Dask cluster"),
            (("--scheduler", " "), "--scheduler needs"),
            (("--scheduler", address, "--jobs", 2), "leave --jobs out"),
            (("--interface", "lo"), "--interface is for"),
            (("--scheduler", "slurm"), "no sbatch"),
        ):
            assert words in quickly("replicate", *TINY, "--out", tmp_path, *options, status=2)

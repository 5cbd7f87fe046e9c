"""Real worker processes, and what can happen to them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from run.toys import Add, Misbehave, Occupy, Where, alive, compute, occupants, overlap, toy_cost, wait_until

from mie_replica.bridges.weka import HEAP_VARIABLE
from mie_replica.data.table import Column, Table
from mie_replica.engine import machine
from mie_replica.engine.costs import IDLE_WORKER_BYTES
from mie_replica.engine.doctor import small_table
from mie_replica.engine.executors import pool, process, worker
from mie_replica.engine.executors.local import LocalExecutor, default_jobs
from mie_replica.engine.executors.worker import Job
from mie_replica.engine.graph import OK, Source
from mie_replica.engine.store import Store
from mie_replica.errors import InputError
from mie_replica.experiment.learning import Fit
from mie_replica.experiment.views import Impute
from mie_replica.methods.imputers import Amelia
from mie_replica.methods.learners import LEARNERS


@pytest.mark.parametrize(
    ("how", "cause"), [("SIGABRT", "got SIGABRT"), ("SIGKILL", "got SIGKILL"), ("raise", "ValueError: no good")]
)
def test_a_task_that_ends_its_worker_costs_that_task(tmp_path, how, cause):
    bad = Misbehave(how, tmp_path / "tally")
    failed, downstream, other = compute([bad, Add(1, (bad,)), Add(2)], tmp_path / "store", LocalExecutor(1))
    assert failed.status.startswith("Misbehave failed") and cause in failed.status
    assert downstream.status == failed.status
    assert other.facts == {"total": 2}


def test_a_task_that_hangs_costs_that_task(tmp_path):
    hanging, other = Misbehave("hang", tmp_path / "tally"), Add(2)
    with LocalExecutor(1) as executor:
        failed, after = (executor.run(Job(task, {}, False, limit), {}) for task, limit in ((hanging, 1), (other, 600)))
    assert (failed.status, after.status) == ("Misbehave failed: timed out after 1 s", OK)


def test_only_an_abort_is_reported_to_the_next_attempt(tmp_path):
    goals = [Misbehave(how, tmp_path / how, times=1) for how in ("SIGABRT", "SIGKILL")]
    assert [output.facts for output in compute(goals, tmp_path / "store", LocalExecutor(1))] == [
        {"total": 1},
        {"total": 0},
    ]


def test_java_out_of_memory_is_a_named_failure_that_a_retry_mends(tmp_path, monkeypatch):
    rows = np.random.default_rng(0).normal(size=(100_000, 101))
    rows[:, -1] = rows[:, 0] > 0
    large = Table(rows, (*map(Column, map(str, range(100))), Column("class", ("no", "yes"))))
    fit = Fit(Source.of(large), LEARNERS["NB"], Source.of(large.rows(np.arange(10))))
    with monkeypatch.context() as patch:
        patch.setenv(HEAP_VARIABLE, "64m")
        failed, other = compute([fit, Add(1)], tmp_path, LocalExecutor(1))
    assert "Java ran out of memory" in failed.status and other.status == OK
    assert compute([fit], tmp_path, LocalExecutor(1), retry_failed=True)[0].status == OK


@pytest.mark.parametrize(
    ("task", "broken"),
    [
        (Add(1), {"PYTHONHASHSEED": "broken"}),
        (Fit(Source.of(small_table()), LEARNERS["NB"], Source.of(small_table())), {HEAP_VARIABLE: "1k"}),
    ],
    ids=["Python", "Java"],
)
def test_a_worker_that_cannot_start_stops_the_run_and_stores_nothing(tmp_path, monkeypatch, task, broken):
    whole = process.environment
    monkeypatch.setattr(process, "environment", lambda tools: whole(tools) | broken)
    with pytest.raises(InputError, match="mie doctor"):
        compute([task], tmp_path, LocalExecutor(1))
    assert not Store(tmp_path).keys()


def test_a_damaged_r_package_stops_the_run_and_stores_nothing(tmp_path, monkeypatch):
    (tmp_path / "library" / "Amelia").mkdir(parents=True)
    (tmp_path / "library" / "Amelia" / "DESCRIPTION").write_text("Package: Amelia\nVersion: 1.8.0\n")
    (tmp_path / "sitecustomize.py").write_text(
        "from mie_replica.toolchain import environment as module\n"
        "whole = module.environment\n"
        f"module.environment = lambda tools: whole(tools) | {{'R_LIBS': '{tmp_path}/library'}}\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r"cannot run Amelia at all.*mie doctor"):
        compute([Impute(Source.of(small_table()), Amelia(), 1, True)], tmp_path / "store", LocalExecutor(1))
    assert not Store(tmp_path / "store").keys()


def test_workers_stay_warm_until_a_task_leaves_them_large(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "IDLE_WORKER_BYTES", 100 << 20)
    goals = [Where(ballast=size) for size in (0, 1, 250 << 20, 2)]
    first, second, large, after = (output.facts["pid"] for output in compute(goals, tmp_path, LocalExecutor(1)))
    assert first == second == large != after
    assert not alive(after)


def test_large_tasks_take_turns_and_idle_workers_make_way(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "cost", toy_cost)
    monkeypatch.setattr(machine, "memory", lambda: 5 * IDLE_WORKER_BYTES)
    gigabytes = 3 * IDLE_WORKER_BYTES / 1e9
    (later := tmp_path / "later").mkdir()
    goals = [Occupy(tmp_path, 1), Occupy(tmp_path, 2), Occupy(later, 3, gigabytes), Occupy(later, 4, gigabytes)]
    with ThreadPoolExecutor() as background:
        run = background.submit(compute, goals, tmp_path / "store", LocalExecutor(2))
        wait_until(lambda: len(occupants(tmp_path)) == 2)
        (tmp_path / "go").touch()
        wait_until(lambda: occupants(later))
        survivors = sum(map(alive, occupants(tmp_path)))
        (later / "go").touch()
    small, small_too, large, large_too = run.result()
    assert overlap(small, small_too) and not overlap(large, large_too)
    assert survivors == 1


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/job/step", {"job/memory.max": "{bytes}", "job/step/memory.max": "max"}),
        (
            "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc",
            {"memory/memory.limit_in_bytes": "{bytes}"},
        ),
    ],
    ids=["cgroup 2", "cgroup 1"],
)
def test_workers_and_heap_follow_a_containers_limits(tmp_path, monkeypatch, membership, files):
    limit = 2 * IDLE_WORKER_BYTES
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text.format(bytes=limit))
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "MEMBERSHIP", tmp_path / "membership")
    assert machine.memory() == limit
    monkeypatch.setattr(machine, "cores", lambda: 64)
    assert default_jobs() == 1
    with LocalExecutor() as executor:
        assert 0 < executor.pool.heap < limit

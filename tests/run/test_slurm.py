"""`--scheduler slurm` with stand-ins for Slurm's commands, and a real scheduler and real workers."""

import json
import os
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest
from commands import MIE, ROOT
from dask import config
from run import toys
from run.toys import Add, Occupy, alive, compute, occupants, started, wait_until

from mie_replica.engine.executors import pool
from mie_replica.engine.graph import OK
from mie_replica.errors import InputError

# A job's number is that of its process. It starts at once, through the next line of `nodes` where there is one.
COMMANDS = {
    "sbatch": """
        exec 9>>lock; flock 9
        node=$(head -1 nodes); sed -i 1d nodes
        script=$(mktemp -p "$PWD"); cp "$1" "$script"; cp "$1" latest-job
        log=$(sed -n 's/^#SBATCH -e //p' "$script")
        (exec $node bash "$script" >/dev/null 2>"${log/\\%J/$BASHPID}" 9>&-) &
        echo $! | tee -a jobs""",
    "squeue": 'for job in $(cat jobs); do grep -qs "^State:.[^Z]" /proc/$job/status && echo $job; done; true',
    "scancel": 'grep -qx "$1" jobs && kill -KILL "$1"',
}


@pytest.fixture
def controller(tmp_path, monkeypatch):
    """The stand-ins' folder."""
    (folder := tmp_path / "slurm").mkdir()
    for name, script in COMMANDS.items():
        (folder / name).write_text(f"#!/bin/bash\ncd {folder}\n{script}\n")
        (folder / name).chmod(0o755)
    for name in ("jobs", "nodes"):
        (folder / name).touch()
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", f"{ROOT}:{ROOT / 'tests'}")
    yield folder
    for job in jobs(folder):
        with suppress(psutil.Error):
            if psutil.Process(job).cwd() == str(folder):
                os.kill(job, signal.SIGKILL)


def jobs(controller):
    return [int(job) for job in (controller / "jobs").read_text().split()]


@pytest.fixture
def slurm(controller, monkeypatch):
    on_interrupt = signal.getsignal(signal.SIGINT)
    from mie_replica.engine.executors import slurm  # Not at the top, as it takes Ctrl-C away from pytest.

    signal.signal(signal.SIGINT, on_interrupt)
    monkeypatch.setattr(slurm, "SECONDS_BETWEEN_QUEUE_CHECKS", 0)
    with config.set({"jobqueue.slurm.log-directory": str(controller / "logs")}):
        yield slurm


def test_jobs_are_sized_from_the_plan_replaced_when_lost_and_private(slurm, controller, tmp_path, monkeypatch):
    for module in (pool, slurm):
        monkeypatch.setattr(module, "cost", lambda task: toys.toy_cost(task)._replace(seconds=3 * 3600))
    task = Occupy(tmp_path, gigabytes=6)
    executor = slurm.SlurmExecutor([task], None, "lo")

    def next_worker():
        (pid,) = wait_until(lambda: occupants(tmp_path) or (run.done() and run.result()))
        (tmp_path / f"{pid}.pid").unlink()
        return psutil.Process(pid).parent()

    # Longer than between two looks at the queue, which must not take the lost job for one that never joined.
    with ThreadPoolExecutor() as background, config.set({"distributed.deploy.lost-worker-timeout": "3s"}):
        run = background.submit(compute, [task], tmp_path / "store", executor)
        try:
            next_worker().kill()
            worker = next_worker()
            sockets = [*worker.net_connections(), *psutil.Process().net_connections()]
        finally:
            (tmp_path / "go").touch()
    assert run.result()[0].status == OK
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    script, (gibibytes, hours) = (controller / "latest-job").read_text(), executor.size()
    assert 6 < gibibytes < 12 and hours > 3
    assert f"--mem={gibibytes}G" in script and f"-t {hours}:00:00" in script and "tls://127.0.0.1" in script
    wait_until(lambda: not alive(worker.pid))


def test_the_sites_settings_hold_and_a_run_stops_when_no_job_can_connect(slurm, controller, tmp_path, monkeypatch):
    monkeypatch.setattr(slurm, "cost", toys.toy_cost)
    site = {
        "interface": "absent0",
        "scheduler-options": {"interface": "lo"},
        "worker-extra-args": ["--lifetime", "3h"],
        "processes": 4,
    }
    settings = {f"jobqueue.slurm.{name}": value for name, value in site.items()}
    with config.set(settings), pytest.raises(InputError, match=r"Every Slurm job ended.*absent0.*--interface"):
        compute([Add(1)], tmp_path / "store", slurm.SlurmExecutor([Add(1)], 1, None))
    script = (controller / "latest-job").read_text()
    assert "--lifetime 3h" in script and "--nthreads 1" in script and "--protocol tls " in script
    assert len(jobs(controller)) == 1


def test_the_scheduler_follows_the_option_then_the_site_then_the_hosts_name(slurm):
    assert slurm.scheduler_options(None)["host"] == socket.gethostname()
    with config.set({"jobqueue.slurm.scheduler-options": {"host": "login", "port": 8786}}):
        assert slurm.scheduler_options(None).items() >= {"host": "login", "port": 8786}.items()
        assert slurm.scheduler_options("ib0").items() >= {"host": None, "interface": "ib0", "port": 8786}.items()


def test_a_controller_that_does_not_answer_ends_no_job(slurm, controller):
    (controller / "squeue").write_text("#!/bin/sh\nexit 1\n")
    assert slurm.queued_jobs() is None


def ip(command):
    subprocess.run(["ip", *command.split()], check=True)


@pytest.fixture
def hosts():
    """A login node and two compute nodes, each a network namespace. Only they are on their network."""
    if not shutil.which("ip") or subprocess.run(["unshare", "--net", "--mount", "true"]).returncode:
        pytest.skip("network namespaces need root and iproute2")
    login, *nodes = names = [f"mie-{os.getpid()}-{host}" for host in ("login", "node2", "node3")]
    with ExitStack() as stack:
        for name in names:
            ip(f"netns add {name}")
            stack.callback(ip, f"netns delete {name}")
            ip(f"-n {name} link set lo up")
        ip(f"-n {login} link add login0 up type bridge")
        ip(f"-n {login} address add 10.77.0.1/24 dev login0")
        for number, node in enumerate(nodes, start=2):
            ip(f"-n {login} link add cable{number} up master login0 type veth peer name compute0 netns {node}")
            ip(f"-n {node} address add 10.77.0.{number}/24 dev compute0")
            ip(f"-n {node} link set compute0 up")
        yield names


def test_two_nodes_give_what_a_local_run_gives_though_one_is_cut_off(undisturbed, hosts, controller, tmp_path):
    (reference, selection), (login, doomed, sound), out = undisturbed, hosts, tmp_path / "out"
    (controller / "nodes").write_text("".join(f"ip netns exec {node}\n" for node in (doomed, *[sound] * 9)))
    site = {"interface": "compute0", "scheduler-options": {"interface": "login0"}, "log-directory": str(controller)}
    impatient = {"comm": {"timeouts": {"tcp": "12s"}}, "deploy": {"lost-worker-timeout": "0s"}}
    (tmp_path / "jobqueue.yaml").write_text(json.dumps({"jobqueue": {"slurm": site}, "distributed": impatient}))
    command = ("netns", "exec", login, MIE, "replicate", *selection, "--out", out, "--scheduler", "slurm", "--jobs", 2)
    total = len(toys.task_files(reference))

    def doomed_is_at_work():
        assert run.poll() is None, run.stderr.read()
        return len(toys.task_files(out)) > total // 4 and psutil.Process(jobs(controller)[0]).children()

    with started(*command, program="ip", DASK_CONFIG=str(tmp_path / "jobqueue.yaml")) as run:
        wait_until(doomed_is_at_work)
        ip(f"-n {login} link set cable2 nomaster")
        assert len(toys.task_files(out)) < total
        assert run.wait(timeout=600) == 0, run.stderr.read()
    assert toys.substance(out) == toys.substance(reference)
    wait_until(lambda: not any(map(alive, jobs(controller))))

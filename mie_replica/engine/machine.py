"""What this machine has."""

import os
import platform
import re
from functools import cache
from pathlib import Path

import psutil

from mie_replica.toolchain.environment import environment
from mie_replica.toolchain.paths import toolchain

CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def _limits(controller: str, *names: str) -> list[list[str]]:
    """The words in each limit file, from this process's control group up: a container's or a batch job's."""
    groups = (line.split(":", 2) for line in MEMBERSHIP.read_text().splitlines())
    own = [
        CGROUPS / kinds / path.lstrip("/") for _, kinds, path in groups if not kinds or controller in kinds.split(",")
    ]
    files = (folder / name for group in own for folder in (group, *group.parents) for name in names)
    return [file.read_text().split() for file in files if file.is_relative_to(CGROUPS) and file.is_file()]


def cores() -> int:
    first_version = zip(_limits("cpu", "cpu.cfs_quota_us"), _limits("cpu", "cpu.cfs_period_us"), strict=True)
    limits = [*_limits("cpu", "cpu.max"), *(quota + period for quota, period in first_version)]
    quotas = [-(-int(quota) // int(period)) for quota, period in limits if quota.isdigit()]
    return min([len(os.sched_getaffinity(0)), *quotas])


def memory() -> int:
    """What other programs leave free, within this process's limits."""
    limits = _limits("memory", "memory.max", "memory.limit_in_bytes")
    return min([psutil.virtual_memory().available, *(int(limit) for (limit,) in limits if limit != "max")])


def describe() -> dict[str, str | int]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "cpu": model[1] if model else platform.machine(),
        "cores": cores(),
        "blas_kernel": environment(toolchain()).get("OPENBLAS_CORETYPE", "the processor's own"),
        "platform": f"{platform.system()} {platform.machine()}, {' '.join(platform.libc_ver())}",
    }


@cache
def arithmetic() -> str:
    """What can make the same task give other bits elsewhere."""
    return "{cpu}; BLAS kernel {blas_kernel}; {platform}".format(**describe())

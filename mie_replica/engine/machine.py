"""What this machine has."""

import platform
import re
from functools import cache
from pathlib import Path

import psutil

from mie_replica.toolchain.environment import cpu_info, environment
from mie_replica.toolchain.paths import toolchain

CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")
LIMIT_FILES = ("memory.max", "memory.limit_in_bytes")


def memory_limits() -> list[int]:
    """From this process's control group up: a container's or a batch job's. Only Linux has them."""
    groups = (line.split(":", 2) for line in MEMBERSHIP.read_text().splitlines()) if MEMBERSHIP.exists() else ()
    own = [CGROUPS / kinds / path.lstrip("/") for _, kinds, path in groups if not kinds or "memory" in kinds.split(",")]
    files = (folder / name for group in own for folder in (group, *group.parents) for name in LIMIT_FILES)
    limits = (file.read_text().strip() for file in files if file.is_relative_to(CGROUPS) and file.is_file())
    return [int(limit) for limit in limits if limit != "max"]


def cores() -> int:
    """Those that this process may use, within a container's quota."""
    import joblib  # type: ignore[import-untyped]  # Slow to import, and no worker needs it.

    return int(joblib.cpu_count())


def memory() -> int:
    """What other programs leave free, within this process's limits."""
    return min([psutil.virtual_memory().available, *memory_limits()])


def hardware() -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", cpu_info())
    return {
        "cpu": model[1] if model else platform.machine(),
        "blas_kernel": environment(toolchain()).get("OPENBLAS_CORETYPE", "the processor's own"),
        "platform": f"{platform.system()} {platform.machine()}, {' '.join(platform.libc_ver())}",
    }


def describe() -> dict[str, str | int]:
    return {**hardware(), "cores": cores()}


@cache
def arithmetic() -> str:
    """What can make the same task give other bits elsewhere."""
    return "{cpu}; BLAS kernel {blas_kernel}; {platform}".format(**hardware())

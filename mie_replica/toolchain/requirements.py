"""What the locked R and Java need of the system."""

import platform
from pathlib import Path

from mie_replica.errors import InputError
from mie_replica.toolchain.paths import Toolchain

# That of pyarrow's wheel, the newest that any part needs. install_deps.sh checks it too.
OLDEST_GLIBC = "2.28"
# conda-forge's R has this path built in.
WHICH = Path("/usr/bin/which")


def numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def check_system(tools: Toolchain) -> None:
    system, processor, (libc, version) = platform.system(), platform.machine(), platform.libc_ver()
    if (system, processor, libc) != ("Linux", "x86_64", "glibc") or numbers(version) < numbers(OLDEST_GLIBC):
        here = f"{system} {processor} {libc} {version}".strip()
        raise InputError(
            f"R and Java need x86-64 Linux with glibc {OLDEST_GLIBC} or later, and this is {here}; "
            "use the container, as docs/container.md shows. `mie report` and `mie plan` work here."
        )
    if not WHICH.exists():
        raise InputError(
            f"R needs {WHICH}; install your system's package `which`, or use the container, as docs/container.md shows."
        )
    if " " in str(tools.root) or not str(tools.root).isprintable():
        raise InputError(
            f"R cannot run from a path with spaces, or one that is not UTF-8 ({tools.root}); "
            "set MIE_HOME to another folder."
        )
    if tools.prefix not in tools.unfinished() and not (r_home := tools.r_home_as_installed()).exists():
        raise InputError(
            f"R was set up as {r_home}, and that path is gone; restore it, or delete {tools.root} and run `mie setup`."
        )

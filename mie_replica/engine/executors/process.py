"""A process of its own for R and Java, which may abort or hang and cannot be restarted in place.

It is a plain subprocess rather than one of multiprocessing's: it needs an environment of its own, must not import
the caller's script again, and has to start from inside other pools' daemon workers.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from multiprocessing import Pipe
from pathlib import Path
from typing import Any, Self

import psutil

from mie_replica import toolchain
from mie_replica.bridges.weka import HEAP_VARIABLE
from mie_replica.engine.scratch import Scratch
from mie_replica.errors import MethodError
from mie_replica.toolchain.environment import environment


class Died(MethodError):
    def __init__(self, code: int, last_words: str) -> None:
        self.aborted = -code in (signal.SIGABRT, signal.SIGSEGV)
        how = f"got {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"
        super().__init__(
            f"its process {how}" + (f" ({last_words})" if last_words and (self.aborted or code >= 0) else "")
        )


class Process:
    def __init__(self, heap: int | None = None) -> None:
        tools = toolchain.ensure()
        self.scratch = Scratch()
        self.connection, theirs = Pipe()
        settings = {
            "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
            "MIE_HOME": str(toolchain.home()),
            "TMPDIR": str(self.scratch.path),
            # NumPy would load the system's C++ library first, which may be too old for R's packages.
            "LD_PRELOAD": str(tools.prefix / "lib" / "libstdc++.so.6"),
        }
        with theirs, (self.scratch.path / "log").open("wb") as log:
            self.child = subprocess.Popen(
                [sys.executable, "-m", "mie_replica.engine.executors.serve", str(theirs.fileno())],
                env=({HEAP_VARIABLE: f"{heap >> 20}m"} if heap else {}) | environment(tools) | settings,
                cwd=self.scratch.path,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                # Ctrl-C reaches only the parent, which then kills this. A session of its own would escape `nice`.
                process_group=0,
            )

    def call[Result](self, function: Callable[..., Result], *arguments: Any, timeout: float | None = None) -> Result:
        """What the function returns over there. Raises MethodError, after which the process should be closed."""
        result: Result
        try:
            self.connection.send((function, arguments))
            if not self.connection.poll(timeout and min(timeout, 2e6)):  # poll's longest wait is 24 days
                raise MethodError(f"timed out after {timeout:.0f} s")
            result, error = self.connection.recv()
        except (EOFError, OSError) as cause:
            raise Died(self.child.wait(), self.last_words()) from cause
        if error is not None:
            raise MethodError(error)
        return result

    def last_words(self) -> str:
        lines = (self.scratch.path / "log").read_text(errors="replace").strip().splitlines()
        return " ".join(lines[-1].split()) if lines else ""

    def resident_bytes(self) -> int:
        return psutil.Process(self.child.pid).memory_info().rss

    def kill(self) -> None:
        self.child.kill()

    def close(self) -> None:
        with self.child, self.connection:
            self.child.kill()
        self.scratch.remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

"""What the benchmarks share."""

import re
import time
from pathlib import Path

from mie_replica.methods.attempt import Attempt
from mie_replica.run.graph import Inputs, Output, Task

MEASUREMENTS = Path(__file__).parent / "measurements"
# Nothing was tuned on these, and the cost model is not fitted to them.
HELD_OUT = ("statlog", "flags", "connectionist_bench", "lsvt", "oh0-mexico")


def timed(task: Task, inputs: Inputs, attempt: Attempt) -> tuple[Output, float, int]:
    """A task's output, its CPU seconds and the peak resident bytes. Runs in a worker."""
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    started = time.thread_time()
    output = task.run(inputs, attempt)
    seconds = time.thread_time() - started
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return output, round(seconds, 4), int(peak) << 10

"""What the benchmarks share."""

import re
import time
from collections.abc import Callable
from pathlib import Path

from mie_replica.data.table import Table
from mie_replica.engine.graph import Inputs, Output, Shape, Source, Task
from mie_replica.engine.in_memory import materialise
from mie_replica.experiment.learning import Fit
from mie_replica.experiment.planner import prepare as prepare_trial
from mie_replica.experiment.values import PUBLISHED, Trial
from mie_replica.experiment.views import Impute
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Imputer
from mie_replica.methods.learners import Learner
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.protocol import PROTOCOLS, SCENARIOS

LARGE = "connect4,epileptic_seizure,forest_cover,har,isolet"
SIZES = ["rows", "features", "nominal", "width", "classes", "incomplete", "gap_rate"]
MEASUREMENTS = Path(__file__).parent / "measurements"
# Nothing was tuned on these, and the cost model is not fitted to them.
HELD_OUT = ("statlog", "flags", "connectionist_bench", "lsvt", "oh0-mexico")


def prepare(method: Imputer | Learner, train: Table, test: Table) -> tuple[Task, Inputs]:
    rows, held_out = Source.of(train), Source.of(test)
    task = Fit(rows, method, held_out) if isinstance(method, Learner) else Impute(rows, method, 1, sees_class=True)
    return task, Inputs({rows.key: train, held_out.key: test}, {})


def timed(
    task: Task, inputs: Inputs, attempt: Attempt, clock: Callable[[], float] = time.thread_time
) -> tuple[Output, float, int]:
    """A task's output, its CPU seconds and the peak resident bytes. Runs in a worker.

    The default clock leaves out other threads: Java's compiler, but also the one in which ranger grows its trees.
    """
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    started = clock()
    output = task.run(inputs, attempt)
    seconds = clock() - started
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return output, round(seconds, 4), int(peak) << 10


def sizes(shape: Shape) -> dict[str, float]:
    return {name: getattr(shape, name) for name in SIZES}


def train_and_test(name: str, scenario: int, data_dir: Path | None = None) -> list[Table]:
    """Repeat 1 of the published protocol."""
    _, [training] = prepare_trial(Trial(DATASETS[name].dataset(data_dir), PROTOCOLS[PUBLISHED], SCENARIOS[scenario], 1))
    return materialise([training.train, training.test])

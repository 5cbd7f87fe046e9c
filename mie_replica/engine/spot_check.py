"""Before a replication ends, it computes a few tasks of each tuned path again with the packages' plain calls."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from mie_replica.engine.graph import OK, Output, Task
from mie_replica.engine.recompute import recompute
from mie_replica.engine.schedule import Executor
from mie_replica.engine.store import Store

# By kind of work: about how many times longer the plain call takes.
TUNED_PATHS = {"Amelia": 10, "Mice": 12, "Mice logreg": 5, "MissForest": 1.5, "SMO": 3, "SVM": 3, "RF": 1.5}
SHARE_OF_THE_RUN = 0.02
TASKS_OF_EACH = 2
# So short that nobody waits for it, however small the run.
LEAST_SECONDS = 1.0


def choose(computed: Sequence[Task], summaries: Mapping[Task, Output]) -> dict[str, list[Task]]:
    """For each path, the longest tasks that fit its share of the time. The shortest would skip most of the tuning."""
    by_path: dict[str, list[Task]] = defaultdict(list)
    for task in sorted(computed, key=lambda task: summaries[task].seconds):
        if task.work.kind in TUNED_PATHS and summaries[task].status == OK:
            by_path[task.work.kind].append(task)

    def plain_seconds(task: Task) -> float:
        return TUNED_PATHS[task.work.kind] * summaries[task].seconds

    left = max(SHARE_OF_THE_RUN * sum(summaries[task].seconds for task in computed), LEAST_SECONDS)
    fair_share = left / max(len(by_path), 1) / TASKS_OF_EACH
    chosen = {}
    # The paths with short tasks go first, and leave what they do not need to the others.
    for path, tasks in sorted(by_path.items(), key=lambda item: plain_seconds(item[1][0])):
        wanted = [task for task in tasks if plain_seconds(task) <= fair_share][-TASKS_OF_EACH:] or tasks[:1]
        chosen[path] = wanted if sum(map(plain_seconds, wanted)) <= left else []
        left -= sum(map(plain_seconds, chosen[path]))
    return chosen


def spot_check(
    computed: Sequence[Task], summaries: Mapping[Task, Output], store: Store, executor: Executor
) -> dict[str, Any]:
    """What the record says of it: by path, how many tasks were checked; and each difference."""
    started, chosen = time.monotonic(), choose(computed, summaries)
    tasks = {task for own in chosen.values() for task in own}
    differences = recompute([task for task in computed if task in tasks], summaries, store, executor)
    return {
        "tasks": {path: len(own) for path, own in chosen.items()},
        "differences": [f"{each.task.name} (task {each.task.key}): {each.what}" for each in differences],
        "seconds": round(time.monotonic() - started, 1),
    }

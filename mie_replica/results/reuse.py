"""Takes finished tasks from another folder. A task's key names all that determines it, whichever study asked for it."""

from collections.abc import Collection

from mie_replica.engine.graph import OK, Task
from mie_replica.engine.store import Store


def reuse(tasks: Collection[Task], source: Store, target: Store) -> int:
    """Copies those of the tasks, given in order, that only the source has. Returns their number."""
    theirs = source.keys()
    if not (theirs - target.keys()) & {task.key for task in tasks}:
        return 0
    alike: set[Task] = set()
    copied = 0
    for task in tasks:
        # Another machine may have imputed otherwise, and a fit has to rest on the cells that the target holds.
        if task.key not in theirs or any(isinstance(need, Task) and need not in alike for need in task.needs):
            continue
        if (found := source.summary(task.key)) is None or found.status != OK:
            continue
        if target.summary(task.key) is None:
            target.write(task.key, source.path(task.key).read_bytes())
            copied += 1
        elif source.content(task.key) != target.content(task.key):
            continue
        alike.add(task)
    return copied

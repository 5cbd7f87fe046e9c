"""A plan is a graph of small frozen nodes. Tasks are computed once and stored; views are tables, rebuilt on demand."""

import hashlib
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import FunctionType
from typing import Any, ClassVar, NamedTuple

from numpy.typing import NDArray

from mie_replica.data.table import Table
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.difficulty import nearest_neighbour_error
from mie_replica.toolchain.lock import keyed_version

OK = "ok"


@dataclass(frozen=True)
class Output:
    """What a task gave. A failure is an output too: its status is the cause."""

    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)
    status: str = OK
    seconds: float = 0.0
    machine: str = ""


class Shape(NamedTuple):
    """As much about a table as a cost estimate needs, known without loading it."""

    rows: int
    features: int
    nominal: int
    width: int
    """Features, with each nominal one counted as its levels less one."""
    classes: int
    incomplete: int = 0
    gap_rate: float = 0.0
    """Within the incomplete features."""
    error: float = 0.3
    """The share of the rows that a simple model gets wrong."""
    levels: tuple[int, ...] = ()
    """Of each nominal feature, where they are known."""

    @classmethod
    def of(cls, table: Table) -> Shape:
        levels = [len(column.levels) for column in table.columns[:-1] if column.levels is not None]
        features, rates = len(table.columns) - 1, table.gaps.mean(axis=0)
        incomplete = int((rates > 0).sum())
        width = features + sum(levels) - 2 * len(levels)
        rate = float(rates.sum()) / max(incomplete, 1)
        sizes = len(table), features, len(levels), width, len(table.classes)
        return cls(*sizes, incomplete, rate, nearest_neighbour_error(table), tuple(levels))


class Work(NamedTuple):
    """A kind of computation, on a table of some shape, `effort` times over. The cost model prices it."""

    kind: str
    shape: Shape
    effort: int = 1


def seed_for(*identity: str | int) -> int:
    """A seed that depends on what a task is, and so not on what else runs, or when. It fits R's integers."""
    return int.from_bytes(hashlib.sha256("/".join(map(str, identity)).encode()).digest()[:4]) >> 1


@cache
def revision(thing: Any) -> str:
    """A kind of node, an imputer or a learner, with its own version and those of the packages behind it."""
    name = thing.__name__ if isinstance(thing, type) else repr(thing)
    return " ".join([name, str(thing.version), *(keyed_version(package) for package in thing.packages)])


def identity(value: object) -> str:
    if isinstance(value, Node):
        return value.key
    if isinstance(value, tuple):
        return f"({','.join(map(identity, value))})"
    if isinstance(value, FunctionType):
        return value.__name__
    return revision(value) if hasattr(value, "packages") else repr(value)


def stored_nodes(values: Iterable[object]) -> Iterator[Task | Source]:
    for value in values:
        if isinstance(value, Task | Source):
            yield value
        elif isinstance(value, Node):
            yield from value.needs
        elif isinstance(value, tuple):
            yield from stored_nodes(value)


@dataclass(frozen=True, eq=False)
class Node:
    version: ClassVar[int] = 1
    """Raise it with any change that alters a result."""
    packages: ClassVar[tuple[str, ...]] = ()

    def __eq__(self, other: object) -> bool:
        """So that work which two methods or protocols have in common is planned once."""
        return isinstance(other, Node) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def parts(self) -> tuple[object, ...]:
        """The positional fields. Keyword-only ones are hints that decide no result."""
        names: tuple[str, ...] = self.__match_args__
        return tuple(getattr(self, name) for name in names)

    @cached_property
    def key(self) -> str:
        """A hash of all that determines the node's value."""
        return hashlib.sha256((revision(type(self)) + identity(self.parts())).encode()).hexdigest()[:32]  # type: ignore[arg-type]

    @cached_property
    def needs(self) -> tuple[Task | Source, ...]:
        """The tasks and sources whose values it reads, directly or through views."""
        return tuple(dict.fromkeys(stored_nodes(self.parts())))


@dataclass(frozen=True)
class Inputs:
    tables: Mapping[str, Table]
    outputs: Mapping[str, Output]

    def array(self, task: Task, name: str) -> NDArray[Any]:
        return self.outputs[task.key].arrays[name]


class View(Node):
    @cached_property
    def shape(self) -> Shape:
        raise NotImplementedError

    def table(self, inputs: Inputs) -> Table:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Source(View):
    """A table from outside. Only the process that plans the run loads it; workers are sent it."""

    fingerprint: str
    size: Shape = field(kw_only=True)
    load: Callable[[], Table] = field(kw_only=True)

    @classmethod
    def of(cls, table: Table) -> Source:
        content = hashlib.sha256(table.values.tobytes() + repr(table.columns).encode())
        return cls(content.hexdigest()[:32], size=Shape.of(table), load=lambda: table)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"load": None}

    @cached_property
    def shape(self) -> Shape:
        return self.size

    def table(self, inputs: Inputs) -> Table:
        return inputs.tables[self.key]


class Task(Node):
    @property
    def name(self) -> str:
        """What a message calls it."""
        return type(self).__name__

    @property
    def work(self) -> Work:
        return Work("other", Shape(0, 0, 0, 0, 0))

    def run(self, inputs: Inputs, attempt: Attempt) -> Output:
        raise NotImplementedError

    def same_but_for_rounding(self, first: Output, second: Output, inputs: Inputs) -> bool:
        """Whether two outputs whose arrays differ count as the same."""
        return False


def nearest_tasks(goals: Iterable[Node]) -> list[Task]:
    """The goals that are tasks, and the tasks that the views among them read."""
    wanted = (node for goal in goals for node in ((goal,) if isinstance(goal, Task) else goal.needs))
    return [node for node in wanted if isinstance(node, Task)]


def in_order(goals: Iterable[Task], skip: Container[Task] = ()) -> list[Task]:
    """The goals and every task behind them, each after those that it needs."""
    ordered: dict[Task, None] = {}

    def visit(nodes: Iterable[Node]) -> None:
        for node in nodes:
            if isinstance(node, Task) and node not in skip and node not in ordered:
                visit(node.needs)
                ordered[node] = None

    visit(goals)
    return list(ordered)

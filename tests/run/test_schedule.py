from concurrent.futures import Future
from contextlib import nullcontext

from hypothesis import given, settings
from hypothesis import strategies as st
from run.toys import Add, compute

from mie_replica.engine.graph import OK, Inputs, Output, in_order
from mie_replica.engine.schedule import finished
from mie_replica.engine.store import Store
from mie_replica.methods.attempt import Attempt


class Inline(nullcontext):
    """Runs each job at once, and fails those that it is told to."""

    def __init__(self, failing=(), room=1):
        super().__init__()
        self.ran, self.failing, self.room = [], failing, room

    def survey(self):
        pass

    def has_room(self, task, running):
        return len(running) < self.room

    def submit(self, job, tables):
        self.ran.append(job.task)
        future, fails = Future(), job.task in self.failing
        future.set_result(Output(status="broke") if fails else job.task.run(Inputs(tables, job.outputs), Attempt()))
        return future


@st.composite
def graphs(draw):
    tasks = [Add(0)]
    for number in range(1, draw(st.integers(1, 12))):
        tasks.append(Add(number, tuple(draw(st.lists(st.sampled_from(tasks), max_size=3, unique=True)))))
    return tasks, draw(st.lists(st.sampled_from(tasks), max_size=2))


def total(task):
    return task.number + sum(map(total, task.others))


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(graphs(), st.integers(0, 4))
def test_a_failure_stops_only_what_rests_on_it_and_a_retry_runs_only_that(tmp_path_factory, graph, room):
    (tasks, failing), root = graph, tmp_path_factory.mktemp("store")
    spoilt = {task for task in tasks if set(in_order([task])) & set(failing)}

    first = Inline(failing, room)
    outputs = compute(tasks, root, first)
    assert [output.status for output in outputs] == ["broke" if task in spoilt else OK for task in tasks]
    assert len(first.ran) == len(set(first.ran))
    assert finished(tasks, Store(root)) == dict(zip(tasks, outputs, strict=True))

    retry = Inline()
    outputs = compute(tasks, root, retry, retry_failed=True)
    assert set(retry.ran) == spoilt
    assert {output.status for output in finished(tasks, Store(root)).values()} == {OK}
    assert [output.facts["total"] for output in outputs] == [total(task) for task in tasks]


def test_the_longest_chain_starts_first(tmp_path):
    alone, start = Add(1), Add(2)
    executor = Inline()
    compute([alone, Add(4, (Add(3, (start,)),))], tmp_path, executor)
    assert executor.ran[0] is start

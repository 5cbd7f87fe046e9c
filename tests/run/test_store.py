import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from run.toys import Add

from mie_replica.engine.graph import Output
from mie_replica.engine.store import Store
from mie_replica.errors import InputError

ARRAYS = arrays(st.sampled_from(["f8", "i8", "i2", "u1"]), array_shapes(max_dims=2, min_side=0))


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.dictionaries(st.text(), ARRAYS, max_size=3), st.dictionaries(st.text(), st.text() | st.integers()), st.text())
def test_an_output_comes_back_bit_for_bit(tmp_path_factory, saved, facts, status):
    store, task = Store(tmp_path_factory.getbasetemp() / "round-trip"), Add(1)
    store.save(task, Output(saved, facts, status, 1.5, "here"))
    assert store.summary(task.key) == Output({}, facts, status, 1.5, "here")
    loaded = store.load(task.key).arrays
    assert [(name, a.dtype, a.shape, a.tobytes()) for name, a in loaded.items()] == [
        (name, a.dtype, a.shape, a.tobytes()) for name, a in saved.items()
    ]


def test_a_file_cut_anywhere_or_zeroed_is_not_done(tmp_path):
    store, task = Store(tmp_path), Add(1)
    store.save(task, Output({"cells": np.arange(20.0)}))
    whole = store.path(task.key).read_bytes()
    for content in (*(whole[:length] for length in range(len(whole))), bytes(len(whole))):
        store.path(task.key).write_bytes(content)
        assert store.summary(task.key) is None


def test_a_changed_byte_is_named_and_never_read_as_data(tmp_path):
    store, task = Store(tmp_path), Add(1)
    store.save(task, Output({"cells": np.arange(20.0)}))
    content = bytearray(store.path(task.key).read_bytes())
    content[-10] ^= 1
    store.path(task.key).write_bytes(content)
    with pytest.raises(InputError, match=f"{task.key} is damaged"):
        store.load(task.key)

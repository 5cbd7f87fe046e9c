"""Weka, through python-weka-wrapper3 and the short classes in java/."""

import gc
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

import numpy as np

from mie_replica import toolchain
from mie_replica.data.table import Column, Floats, Integers, Table
from mie_replica.errors import MethodError

HEAP_VARIABLE = "MIE_JAVA_HEAP"
JVM_OPTIONS = (
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    # A worker has one core, and the serial collector is the cheapest on one.
    "-XX:+UseSerialGC",
    # Most models die young in this much room, and are never copied. The rest of the heap grows as a table needs it.
    "-XX:NewSize=96m",
    "-XX:InitialRAMPercentage=0",
    # JPype would follow Python's collections with full ones of Java's.
    "-XX:+DisableExplicitGC",
    # The optimising compiler shares that core, so it takes on only the hottest methods, and inlines less into them.
    "-XX:Tier4InvocationThreshold=30000",
    "-XX:Tier4MinInvocationThreshold=4000",
    "-XX:Tier4CompileThreshold=100000",
    "-XX:Tier4BackEdgeThreshold=250000",
    "-XX:MaxInlineLevel=6",
    "-XX:FreqInlineSize=100",
    "-XX:InlineSmallCode=1000",
    "-XX:LoopUnrollLimit=0",
    "-XX:-UsePerfData",
    # Weka's tree learners recurse once for each level of a tree.
    "-Xss64m",
    # Signals stay with Python.
    "-Xrs",
)


@cache
def start() -> None:
    tools = toolchain.activate()
    from weka.core import jvm

    # Weka reads settings from the home folder. jvm.start takes no options, so they go by the environment.
    os.environ["JAVA_TOOL_OPTIONS"] = " ".join((*JVM_OPTIONS, f"-Duser.home={tools.weka_jar.parent}"))
    jvm.start(tools.class_path, bundled=False, max_heap_size=os.environ.get(HEAP_VARIABLE), logging_level=logging.ERROR)
    del os.environ["JAVA_TOOL_OPTIONS"]
    # JPype answers each of Java's collections with a full one of Python's, which would walk all modules every time.
    gc.freeze()


@cache
def java(name: str) -> Any:
    start()
    from jpype import JClass

    return JClass(name)


def versions() -> dict[str, str]:
    return {"Java": java("java.lang.System").getProperty("java.version"), "Weka": java("weka.core.Version").VERSION}


@contextmanager
def failures_named() -> Iterator[None]:
    try:
        yield
    except java("java.lang.OutOfMemoryError") as error:
        raise MethodError(f"Java ran out of memory; use fewer --jobs, or raise {HEAP_VARIABLE}") from error
    except java("java.lang.Throwable") as error:
        raise MethodError(f"Weka: {error}") from error


@lru_cache(maxsize=8)
def header(columns: tuple[Column, ...]) -> Any:
    # RandomForest seeds each tree from the printed text of a row, so the levels keep their real spellings.
    return java("mie.Tables").header([column.levels for column in columns])


def instances(table: Table) -> Any:
    tables = java("mie.Tables")
    from jpype.nio import convertToDirectBuffer

    cells = np.require(table.values, np.float64, ["C", "W"]).reshape(-1).view(np.uint8)
    buffer = convertToDirectBuffer(cells).order(java("java.nio.ByteOrder").nativeOrder())
    return tables.rows(header(table.columns), buffer.asDoubleBuffer())


def numbered_labels(table: Table) -> Any:
    rows = np.column_stack([np.arange(len(table)), table.values[:, -1]])
    return instances(Table(rows, (Column("row"), table.columns[-1])))


def positions(parts: Any) -> list[Integers]:
    return [np.array(part).astype(np.int64) for part in parts]


def three_fold_split(table: Table, shuffle: bool) -> tuple[Integers, Integers]:
    """The positions of the 2020 study's training and test rows."""
    with failures_named():
        train, test = positions(java("mie.Tables").threeFoldSplit(numbered_labels(table), shuffle))
    return train, test


def folds(table: Table, count: int, seed: int) -> list[tuple[Integers, Integers]]:
    """The training and test positions of Weka's stratified cross-validation."""
    with failures_named():
        parts = positions(java("mie.Tables").folds(numbered_labels(table), count, seed))
    return list(zip(parts[::2], parts[1::2], strict=True))


def fit(classname: str, options: Sequence[str], train: Table) -> Any:
    start()
    from weka.classifiers import Classifier

    with failures_named():
        model = Classifier(classname=classname, options=list(options)).jobject
        model.buildClassifier(instances(train))
    return model


def probabilities(model: Any, rows: Table, stock: bool = False) -> Floats:
    with failures_named():
        found = java("mie.Models").probabilities(model, instances(rows), stock)
    return np.array(found).reshape(len(rows), len(rows.classes))


def save(model: Any) -> bytes:
    with failures_named():
        return bytes(memoryview(java("mie.SavedModels").save(model)))


def load(saved: bytes) -> Any:
    with failures_named():
        return java("mie.SavedModels").load(saved)

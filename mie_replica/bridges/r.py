"""R, embedded through rpy2, with the functions in r/ loaded."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from mie_replica import toolchain
from mie_replica.data.table import Floats, Table
from mie_replica.errors import MethodError
from mie_replica.toolchain.paths import sources

# A Python function for R to call. It takes arrays of doubles, and R gets its results as a list.
type Helper = Callable[..., Sequence[Floats | float]]


@cache
def start() -> Any:
    toolchain.activate()
    from rpy2 import rinterface
    from rpy2.rinterface_lib import callbacks, embedded

    # Warnings and errors come back as values; all else that the packages print is chatter.
    callbacks.consolewrite_print = callbacks.consolewrite_warnerror = lambda text: None
    # R starts with so small a heap that it would collect garbage after nearly every forest.
    embedded.set_initoptions(("mie", "--quiet", "--vanilla", "--no-echo", "--min-vsize=128M", "--min-nsize=1M"))
    rinterface.initr(interactive=False)
    for path in sorted(sources("r").glob("*.R")):
        rinterface.baseenv["source"](str(path))
    return rinterface


def versions() -> dict[str, str]:
    describe = start().globalenv.find("packageDescription")
    packages = {"R": "base"} | {name: name for name in ("mice", "Amelia", "missForest", "randomForest", "ranger")}
    found = {part: describe(package, fields="Version")[0] for part, package in packages.items()}
    return found | {"rpy2": version("rpy2")}


def one_line(text: str) -> str:
    return " ".join(text.split())


def as_array(vector: Any) -> Floats:
    """A view of an R vector or matrix of doubles."""
    return np.asarray(vector.memoryview())


def as_vector(array: Floats | float) -> Any:
    cells = np.asarray(array, np.float64)
    vector = start().FloatSexpVector.from_memoryview(memoryview(cells.ravel(order="F").data))
    if cells.ndim > 1:
        vector.do_slot_assign("dim", start().IntSexpVector(cells.shape))
    return vector


def as_function(helper: Helper, raised: list[BaseException]) -> Any:
    """No exception can pass through R. One goes into `raised`, and R gets NULL."""
    r = start()

    def called_from_r(*vectors: Any) -> Any:
        try:
            return r.ListSexpVector([as_vector(result) for result in helper(*map(as_array, vectors))])
        except BaseException as error:
            raised.append(error)
            return r.NULL

    return r.rternalize(called_from_r)


def impute(function: str, table: Table, seed: int, **settings: str | float | Helper) -> tuple[Floats, list[str]]:
    """The table's values as one of r/'s functions completes them, and the warnings that it gave."""
    r = start()
    raised: list[BaseException] = []
    cells, warnings, error = r.globalenv["run_imputer"](
        r.globalenv[function],
        as_vector(table.values),
        r.BoolSexpVector([column.nominal for column in table.columns]),
        seed,
        **{name: as_function(value, raised) if callable(value) else value for name, value in settings.items()},
    )
    if raised:
        raise raised[0]
    if cells is r.NULL:
        raise MethodError(one_line(error[0]))
    values = as_array(cells).reshape(table.values.shape, order="F")
    # R's NA is a NaN with a payload of its own.
    return np.where(np.isnan(values), np.nan, values), [one_line(warning) for warning in warnings]

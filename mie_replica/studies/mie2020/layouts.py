"""From the UCI files to the tables as the authors laid them out. docs/data.md gives the evidence.

A layout takes the contents of its table's files, in the order of tables/sources.tsv.
"""

import io
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mie_replica.data.sources import sheet_rows
from mie_replica.data.table import Column, Floats, Table

# Part of every table's fingerprint: raise it when a layout changes, so that stored results are not reused.
VERSION = 1

type Layout = Callable[..., Table]
type FileCells = NDArray[Any]

LSVT_FEATURES = range(1, 311)
LSVT_KEPT = tuple(feature for feature in LSVT_FEATURES if feature not in (23, 25, 26, 27, 28, 56))
SEMEION_PIXELS = 256
FLAGS_FEATURES = (
    "landmass zone area population language bars stripes colours red green blue gold white black orange mainhue "
    "circles crosses saltires quarters sunstars crescent triangle icon animate text topleft botright"
)
FLAGS_IN_WORDS = ("mainhue", "topleft", "botright")
# As UCI documents them. It has saltires as a count, although no flag has more than one.
FLAGS_CODES = (
    *("landmass", "zone", "language"),
    *("red", "green", "blue", "gold", "white", "black", "orange", "crescent", "triangle", "icon", "animate", "text"),
)


def post_operative(content: bytes) -> Table:
    cells = np.char.strip(_cells(content))
    names = "L-CORE L-SURF L-O2 L-BP SURF-STBL CORE-STBL BP-STBL COMFORT"
    return _table(cells[(cells != "?").all(axis=1)], nominal=range(7), names=names)


def ecoli(content: bytes) -> Table:
    return _table(_cells(content, delimiter=None)[:, 1:], names="mcg gvh lip chg aac alm1 alm2")


def abalone(content: bytes) -> Table:
    cells = _cells(content)
    cells[:, -1] = np.array(["A", "B", "C"])[np.digitize(cells[:, -1].astype(int), [9, 11])]
    names = "sex length diameter height whole_weight shucked_weight viscera_weight shell_weight"
    return _table(cells, nominal=[0], names=names)


def board_game(content: bytes) -> Table:
    cells = _cells(content)
    return _table(cells, nominal=range(cells.shape[1]))


def breast_tissue(workbook: bytes) -> Table:
    rows = sheet_rows(workbook, "Data")
    features = _as_exported([row[2:] for row in rows])
    return _table(features, [row[1] for row in rows], names="I0 PA500 HFS DA Area A/DA MaxIP DR P")


def statlog(content: bytes) -> Table:
    cells = _cells(content, delimiter=None)
    return _table(cells, nominal=[j for j, cell in enumerate(cells[0]) if cell.startswith("A")])


def spect(train: bytes, test: bytes) -> Table:
    names = "diagnosis " + " ".join(f"F{feature}" for feature in range(1, 22))
    return _binary_table(_cells(train, test, dtype=float), names)


def spect_diagnosis(train: bytes, test: bytes) -> Table:
    return _binary_table(np.roll(_cells(train, test, dtype=float), -1, axis=1))


def flags(content: bytes, nominal: Collection[str] = FLAGS_IN_WORDS) -> Table:
    cells = _cells(content)
    religion = cells[:, 6]
    features = np.delete(cells, [0, 6], axis=1)
    columns = [FLAGS_FEATURES.split().index(name) for name in nominal]
    return _table(features, religion, columns, names=FLAGS_FEATURES, classes=sorted(set(religion.tolist())))


def flags_with_nominal_codes(content: bytes) -> Table:
    return flags(content, nominal=[*FLAGS_IN_WORDS, *FLAGS_CODES])


def breast_cancer(content: bytes) -> Table:
    cells = _cells(content)
    # The classes are in the order in which the training rows show them.
    return _table(_six_decimals(cells[:, 2:].astype(float)), cells[:, 1], classes=["B", "M"])


def chess(content: bytes) -> Table:
    return board_game(content).select([*range(26), 27, 26, *range(28, 37)])


def forest_cover(content: bytes) -> Table:
    cells = _cells(content, dtype=np.int16)
    wilderness, soil = cells[:, 10:14].argmax(axis=1) + 1, cells[:, 14:54].argmax(axis=1) + 1
    return _table(np.column_stack([cells[:, :10], wilderness, soil]), cells[:, -1])


def connectionist_bench(content: bytes) -> Table:
    return _table(_cells(content))


def hill_valley(content: bytes) -> Table:
    return _table(_cells(content, skiprows=1))


def urban_land_cover(train: bytes, test: bytes) -> Table:
    cells = _cells(train, test, skiprows=1)
    names = " ".join(_cells(train, max_rows=1)[0, 1:])
    return _table(cells[:, 1:], np.char.strip(cells[:, 0]), names=names)


def epileptic_seizure(content: bytes) -> Table:
    return _table(_cells(content, dtype=float, skiprows=1, usecols=range(1, 180)))


def semeion(content: bytes) -> Table:
    return _binary_table(_cells(content, dtype=float, delimiter=None))


def semeion_digit(content: bytes) -> Table:
    table = semeion(content)
    values = np.column_stack([table.values[:, :SEMEION_PIXELS], table.values[:, SEMEION_PIXELS:].argmax(axis=1)])
    return Table(values, (*table.columns[:SEMEION_PIXELS], Column("class", tuple("0123456789"))))


def lsvt(workbook: bytes) -> Table:
    features = _as_exported([[row[feature - 1] for feature in LSVT_KEPT] for row in sheet_rows(workbook, "Data")])
    labels = [row[0] for row in sheet_rows(workbook, "Binary response")]
    return _table(features, labels, names=" ".join(f"F{feature}" for feature in LSVT_KEPT))


def har(train: bytes, test: bytes, train_labels: bytes, test_labels: bytes) -> Table:
    features = _six_decimals(_cells(train, test, dtype=float, delimiter=None))
    return _table(features, _cells(train_labels, test_labels)[:, 0])


def isolet(train: bytes, test: bytes) -> Table:
    return _table(_cells(train, test, dtype=float))


def _cells(*contents: bytes, dtype: DTypeLike = object, delimiter: str | None = ",", **options: Any) -> FileCells:
    parts = [np.loadtxt(io.BytesIO(content), dtype, delimiter=delimiter, ndmin=2, **options) for content in contents]
    cells = np.vstack(parts)
    return cells.astype(str) if dtype is object else cells


def _table(
    cells: FileCells,
    labels: FileCells | Sequence[Any] | None = None,
    nominal: Collection[int] = (),
    names: str = "",
    classes: Sequence[str] = (),
) -> Table:
    """Without `labels`, the last column of `cells` is the class. Levels are in order of first appearance."""
    if labels is None:
        cells, labels = cells[:, :-1], cells[:, -1]
    values = np.empty((len(cells), cells.shape[1] + 1))
    columns = []
    for j, name in enumerate(_names(names, cells.shape[1])):
        values[:, j], levels = _encode(cells[:, j]) if j in nominal else (cells[:, j].astype(float), None)
        columns.append(Column(name, levels))
    values[:, -1], levels = _encode(np.asarray(labels), classes)
    return Table(values, (*columns, Column("class", levels)))


def _binary_table(values: Floats, names: str = "") -> Table:
    return Table(values, tuple(Column(name, ("0", "1")) for name in [*_names(names, values.shape[1] - 1), "class"]))


def _names(names: str, features: int) -> list[str]:
    return names.split() or [f"F{feature}" for feature in range(1, features + 1)]


def _encode(cells: FileCells, levels: Sequence[str] = ()) -> tuple[FileCells, tuple[str, ...]]:
    distinct, first_rows, codes = np.unique(cells, return_index=True, return_inverse=True)
    # Weka's RandomForest seeds its trees from a row's printed text, so "1" must not become "1.0".
    spellings = [cell if isinstance(cell, str) else str(int(cell)) for cell in distinct.tolist()]
    levels = levels or [spellings[k] for k in first_rows.argsort()]
    return np.array([levels.index(spelling) for spelling in spellings])[codes], tuple(levels)


def _as_exported(rows: list[list[float]]) -> Floats:
    """A workbook's numbers went through Excel's CSV export, and then through Weka's six decimals."""
    shown = np.array([[_as_excel_shows(value) for value in row] for row in rows])
    return np.where(np.abs(shown) == 5e-7, 2 * shown, _six_decimals(shown))


def _as_excel_shows(value: float) -> float:
    size = abs(value)
    return float(format(value, ".3g" if size < 1e-4 else ".9f" if size < 1 else ".10g" if size < 1e9 else ".0f"))


def _six_decimals(values: Floats) -> Floats:
    """As Python's `round`. NumPy's is far quicker, and agrees except beside a tie and on huge numbers."""
    rounded = values.round(6)
    doubtful = (np.abs(values - rounded) > 4.9e-7) | (np.abs(values) > 1e6)
    rounded[doubtful] = [round(value, 6) for value in values[doubtful].tolist()]
    return rounded + 0.0  # No negative zeros.

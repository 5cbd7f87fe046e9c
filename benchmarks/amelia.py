"""Amelia's tuned path beside the stock call: whether the result is the same, and how much CPU time it saves.

python benchmarks/amelia.py DATA_DIR [BINARY_TABLE ...] measures, and with no argument it prints the last figures.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from mie_replica.bridges import weka
from mie_replica.data.table import Booleans, Column, Table
from mie_replica.engine.executors.process import Process
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import Amelia, Imputed
from mie_replica.methods.imputers.amelia import difference_in_sds, same_result
from mie_replica.methods.learners import LEARNERS
from mie_replica.methods.missingness import per_record_mask, published_mask
from mie_replica.studies.binary2017.datasets import BUILT_IN
from mie_replica.studies.binary2017.files import read_binary
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.datasets import DATASETS

SHEET = Path(__file__).parent / "measurements" / "amelia.csv"
LIGHT, HEAVY = 1, 12
PERCENTS_MISSING = (10, 50)
WIDE = ("urban_land_cover", "lsvt", "semeion")
MOST_ROWS = 5000
SEED = 1

# The study, the dataset, the scenario, the training rows with their gaps, and the rows to predict.
Case = tuple[int, str, int, Table, Table]


def masked(table: Table, mask: Booleans) -> Table:
    return table.with_values(np.where(mask, np.nan, table.values))


def binary_tables(files: Sequence[str]) -> Iterator[tuple[str, Table]]:
    for name, built_in in BUILT_IN.items():
        yield name, built_in(None).source.load()
    for path in map(Path, files):
        values = read_binary(path, {}, None)
        yield path.stem, Table(values, tuple(Column(f"x{j}", ("0", "1")) for j in range(values.shape[1])))


def cases(data_dir: Path, binary: Sequence[str]) -> Iterator[Case]:
    for name, dataset in DATASETS.items():
        if dataset.rows > MOST_ROWS:
            continue
        whole = dataset.load(data_dir)
        train, test = map(whole.rows, dataset.split.positions(whole))
        for scenario in (LIGHT, HEAVY):
            mask = published_mask(train, *grid.SCENARIOS[scenario], 1, dataset.draw_order)
            yield 2020, name, scenario, masked(train, mask), test
    for name, whole in binary_tables(binary):
        for percent in PERCENTS_MISSING:
            yield 2017, name, percent, masked(whole, per_record_mask(whole, percent / 100, SEED)), whole


def timed(table: Table, attempt: Attempt) -> tuple[Imputed, float]:
    """A short imputation is the best of five, as one pause for garbage would swamp it."""
    seconds = []
    while len(seconds) < 5 and sum(seconds) < 1:
        started = time.thread_time()
        imputed = Amelia()(table, SEED, attempt)
        seconds.append(time.thread_time() - started)
    return imputed, min(seconds)


def accuracies(train: Table, test: Table) -> list[float]:
    models = (LEARNERS[name].fit(train, Attempt()) for name in grid.LEARNERS)
    return [np.mean(weka.probabilities(model, test).argmax(axis=1) == test.labels) for model in models]


def compare(train: Table, test: Table) -> dict[str, object]:
    (stock, stock_seconds), (tuned, seconds) = timed(train, Attempt(stock=True)), timed(train, Attempt())
    scores = [accuracies(train.with_values(imputed.values), test) for imputed in (stock, tuned)]
    return {
        "ridge": stock.call.arguments["ridge"],
        "iterations": stock.em_iterations,
        "stock_seconds": round(stock_seconds, 4),
        "cpu_seconds": round(seconds, 4),
        "same": same_result(train, stock, tuned),
        "difference_in_sds": f"{difference_in_sds(train, stock.values, tuned.values):.1e}",
        "scores_changed": np.not_equal(*scores).sum(),
    }


def measure(data_dir: Path, binary: Sequence[str]) -> None:
    from amelia import compare  # A worker cannot find a function of __main__.

    rows = []
    with Process() as worker:
        for study, name, scenario, train, test in cases(data_dir, binary):
            rows.append({"study": study, "dataset": name, "scenario": scenario} | worker.call(compare, train, test))
            pd.DataFrame(rows).to_csv(SHEET, index=False)


def summarise() -> Iterator[str]:
    rows = pd.read_csv(SHEET).eval("ratio = stock_seconds / cpu_seconds")
    yield rows.to_string(index=False)
    yield f"The same in {rows.same.sum()} of {len(rows)}; at most {rows.difference_in_sds.max():.0e} SD apart."
    yield f"Scores that changed: {rows.scores_changed.sum()} of {len(rows) * len(grid.LEARNERS)}."
    yield f"At worst {1000 * (rows.cpu_seconds - rows.stock_seconds).max():.0f} ms slower."
    wide, heavy = rows.dataset.isin(WIDE), (rows.study == 2020) & (rows.scenario == HEAVY)
    groups = {
        "wide datasets": wide,
        "heavy scenario": heavy,
        "wide or heavy": wide | heavy,
        "wide or heavy, over a second": (wide | heavy) & (rows.stock_seconds > 1),
        "2017": rows.study == 2017,
    }
    for name, chosen in groups.items():
        group = rows[chosen]
        mean, sums = np.exp(np.log(group.ratio).mean()), group.stock_seconds.sum() / group.cpu_seconds.sum()
        yield f"{name} ({len(group)} cases): {mean:.1f} times as fast by the geometric mean, {sums:.1f} by the sums"


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(Path(sys.argv[1]), sys.argv[2:])
    print(*summarise(), sep="\n")

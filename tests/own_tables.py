"""Small tables for the tests of a user's own data, and their cross-validation on warm workers."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

from mie_replica.model.checks import labelled_rows
from mie_replica.studies.evaluation.protocol import STUDY, dataset_of

AWKWARD = Path(__file__).parent / "awkward"
ORDINARY = Path(__file__).parent / "ordinary"


def ordinary(name, seed, folder, keep_order=False):
    """A file of tests/ordinary. With a seed other than 0, its rows and columns are shuffled and some rows are gone."""
    frame = pd.read_csv(ORDINARY / f"{name}.csv", dtype=str)
    if seed:
        frame = frame.sample(frac=0.9, random_state=seed).sample(frac=1, axis="columns", random_state=seed)
    return as_file(frame.sort_index() if keep_order else frame, folder)


def as_file(frame, folder, name="table"):
    frame.to_csv(folder / f"{name}.csv", index=False)
    return folder / f"{name}.csv"


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return np.array(list(csv.reader(file)), dtype=object)


def patients(rows=90, seed=0, gap_rate=0.15):
    """Three related measurements and a category, each with gaps, and an outcome that follows from them."""
    random = np.random.default_rng(seed)
    hidden = random.normal(size=rows)
    noisy = hidden[:, None] + 0.5 * random.normal(size=(rows, 4))
    frame = pd.DataFrame((noisy[:, :3] * [8, 12, 0.5] + [55, 130, 5]).round(1), columns=["age", "pressure", "sugar"])
    frame["smoker"] = np.array(["never", "former", "daily"])[np.digitize(noisy[:, 3], [-0.4, 0.6])]
    frame = frame.mask(random.random(frame.shape) < gap_rate)
    return frame.assign(outcome=np.where(hidden > 0.1, "ill", "well"))


def cross_validated(table, workers, **choices):
    """The rows that results.csv would have."""
    dataset = dataset_of(Path("table.csv"), labelled_rows(table, rows_per_class=2))
    rows = [row for row in STUDY.plan(STUDY.select("quick", **choices), [dataset]).rows if row.sheet == "results"]
    outputs = workers.compute([row.tasks[-1] for row in rows], "").outputs
    return pd.DataFrame([{**row.known, **outputs[row.key].facts} for row in rows])

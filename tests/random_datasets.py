"""Random datasets with awkward levels and sparse last rows, and a writer for every format."""

import csv
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat

from mie_replica.data.reader import ReadOptions

LEVELS = ["total", "Sum", "NA", "?", '5" disc', '"big', "o'clock", "'tis'", "New York", "a, b", "x;y", "# 1", "50% off"]
DAY_FIRST = "%d/%m/%Y"


def random_dataset(seed):
    """Its last column is the class. Every row has a value, and the last ones may have only their first."""
    random = np.random.default_rng(seed)
    rows = int(random.choice([6, 15, 40]))
    kinds = {
        "place": random.choice(random.choice(LEVELS, 3, replace=False), rows),
        "part": random.choice(["total", *random.choice(LEVELS, 2)], rows),
        "count": random.integers(2, 7, rows).astype(float),
        "mass": (random.normal(size=rows) * 10.0 ** random.integers(0, 5)).round(random.integers(1, 4)),
        "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 700, rows), unit="D"),
    }
    frame = pd.DataFrame(kinds).sample(random.integers(2, len(kinds) + 1), axis="columns", random_state=seed)
    frame["label"] = np.resize(["good", "total"], rows)
    missing = random.random(frame.shape) < random.choice([0, 0.2])
    missing[:2], missing[:, 0] = False, False
    missing[rows - random.integers(0, 3) :, 1:] = True
    return frame.mask(missing)


def _text(frame, path, **dialect):
    frame.to_csv(path, index=False, **dialect)


def _arff(frame, path):
    def cell(value):
        text = value.strftime(DAY_FIRST) if isinstance(value, pd.Timestamp) else str(value)
        return "?" if pd.isna(value) else "'" + text.replace("'", "\\'") + "'"

    kinds = {"f": "numeric", "M": "date dd/MM/yyyy", "O": "string"}
    lines = [f"@attribute {name} {kinds[column.dtype.kind]}" for name, column in frame.items()]
    rows = [",".join(map(cell, row)) for row in frame.itertuples(index=False)]
    path.write_text("\n".join(["@relation random", *lines, "@data", *rows]))


def _parts(frame, path):
    path.mkdir(exist_ok=True)
    frame[:3].to_parquet(path / "part-0.parquet", index=False)
    frame[3:].to_parquet(path / "part-1.parquet", index=False)


WRITERS = {
    "commas.csv": _text,
    "quoted.csv": partial(_text, quoting=csv.QUOTE_ALL, encoding="utf-8-sig", lineterminator="\r\n"),
    "german.csv": partial(_text, sep=";", decimal=",", date_format="%d.%m.%Y"),
    "marks.csv": partial(_text, na_rep="NaN", date_format="%d%b%Y"),
    "headless.csv": partial(_text, header=False),
    "tabs.tsv": partial(_text, sep="\t", date_format=DAY_FIRST),
    "unquoted.tsv": partial(_text, sep="\t", quoting=csv.QUOTE_NONE, quotechar=None),
    "bars.txt": partial(_text, sep="|"),
    "t.arff": _arff,
    "t.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "t.parquet": lambda frame, path: frame.to_parquet(path, index=False),
    "polars.parquet": lambda frame, path: pl.from_pandas(frame).write_parquet(path),
    "folder": _parts,
    "t.sav": pyreadstat.write_sav,
    "t.por": pyreadstat.write_por,
    "t.dta": pyreadstat.write_dta,
    "t.xpt": pyreadstat.write_xport,
}


def options_for(name):
    return ReadOptions(no_header=True, separator=",") if name == "headless.csv" else ReadOptions()


def written(frame, folder, name):
    WRITERS[name](frame.reset_index(drop=True), folder / name)
    return folder / name

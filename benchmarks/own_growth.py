"""How the time and memory of the four commands and the estimator grow with the rows."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
import pandas as pd
import psutil
from measuring import MEASUREMENTS

MIE = str(Path(sys.executable).with_name("mie"))
ROWS, FEATURES, GAP_RATE = 400, 8, 0.1
LARGE_MODEL_ROWS, EVALUATED_ROWS = 45_000, 12_000
ESTIMATOR = """
import sys, pandas, mie_replica
X = pandas.read_csv(sys.argv[1])
y = X.pop("label")
mie_replica.MIEClassifier().fit(X, y).predict(X)
"""
# Each command, its smaller number of rows, and what follows its table. `predict` uses the model of `fit`'s last run.
CASES = [
    ("impute", 25 * ROWS, "--imputer si"),
    *(("impute", ROWS, f"--imputer {name}") for name in ("rfi", "mice", "emb")),
    ("fit", ROWS, ""),
    ("predict", 25 * ROWS, ""),
    ("MIEClassifier", ROWS, ""),
    ("evaluate", ROWS, "--folds 2 --methods SI,MICE_Hom --learners J48,NB"),
]


def synthetic(rows: int, features: int, gap_rate: float = GAP_RATE) -> pd.DataFrame:
    """Three hidden factors behind the features and two noisy classes. Every fourth feature has four levels."""
    random = np.random.default_rng(0)
    loadings = random.normal(size=(3, features))
    hidden = random.normal(size=(rows, 3))
    frame = pd.DataFrame(hidden @ loadings + random.normal(size=(rows, features))).round(3).add_prefix("x")
    for name in frame.columns[3::4]:
        frame[name] = pd.qcut(frame[name], 4, labels=list("abcd"))
    signal = hidden[:, 0] + hidden[:, 1] * hidden[:, 2] + 0.5 * random.normal(size=rows)
    return frame.mask(random.random(frame.shape) < gap_rate).assign(label=np.where(signal > 0, "yes", "no"))


def watched(command: list[str]) -> dict[str, float]:
    """Wall and CPU seconds, and the peak of the resident memory, over the command and its workers."""
    started, seconds, peak = time.monotonic(), {}, 0
    child = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [child, *child.children(recursive=True)]
            seconds |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.1)
    assert child.returncode == 0, command
    return {"wall_seconds": time.monotonic() - started, "cpu_seconds": sum(seconds.values()), "megabytes": peak / 1e6}


def command_line(name: str, table: Path, options: str, out: Path) -> list[str]:
    model = str(table.with_name("model.mie"))
    if name == "MIEClassifier":
        return [sys.executable, "-c", ESTIMATOR, str(table)]
    if name == "predict":
        return [MIE, name, model, str(table)]
    return [MIE, name, str(table), "--target", "label", *options.split(), "--out", model if name == "fit" else str(out)]


def commands(scratch: Path) -> Iterator[dict[str, Any]]:
    for number, (name, fewer, options) in enumerate(CASES):
        for rows in (fewer, 10 * fewer):
            synthetic(rows, FEATURES).to_csv(table := scratch / "table.csv", index=False)
            line = command_line(name, table, f"{options} --jobs 1", scratch / f"{number}-{rows}")
            yield {"what": f"{name} {options}".strip(), "rows": rows, **watched(line)}


def large_model(scratch: Path) -> Iterator[dict[str, Any]]:
    table, rows = scratch / "table.csv", synthetic(LARGE_MODEL_ROWS, FEATURES)
    rows.to_csv(table, index=False)
    yield {"what": "fit", "rows": len(rows), **watched(command_line("fit", table, "--jobs 1", scratch))}
    rows[:1].to_csv(table, index=False)
    size = {"model_megabytes": (scratch / "model.mie").stat().st_size / 1e6}
    yield {"what": "predict", "rows": 1, **watched(command_line("predict", table, "", scratch)), **size}


def target(scratch: Path) -> Iterator[dict[str, Any]]:
    """With the methods and learners that it chooses itself."""
    synthetic(EVALUATED_ROWS, FEATURES).to_csv(table := scratch / "table.csv", index=False)
    line = command_line("evaluate", table, "--jobs 1", scratch / "out")
    yield {"what": "evaluate", "rows": EVALUATED_ROWS, **watched(line)}


PARTS = {"growth": commands, "evaluate": target, "large_model": large_model}


@click.command(help=__doc__)
@click.argument("part", type=click.Choice(list(PARTS)), default="growth")
def main(part: str) -> None:
    with TemporaryDirectory() as scratch:
        results = pd.DataFrame(PARTS[part](Path(scratch))).round(3)
    results.to_csv(MEASUREMENTS / f"own_{part}.csv", index=False)
    click.echo(results.to_string(index=False))


if __name__ == "__main__":
    main()

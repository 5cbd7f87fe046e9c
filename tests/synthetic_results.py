"""Output folders with made-up accuracies, in any shape that a run can leave."""

import json
from itertools import product

import numpy as np
import pandas as pd

from mie_replica.results.sheets import SHEETS, Results
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import LEARNERS, METHODS, SCENARIOS

TWENTY = tuple(DATASETS)
GAINS = dict(zip(METHODS, (0.4, 0.0, 0.8, 1.2, 2.5, 5.0, 6.5), strict=True))
DISTANCES = {"SI": 0.8, "RFI": 0.4, "MICE": 0.6, "EMB": 0.5}


def scores(tables=TWENTY, scenarios=range(13), repeats=5, methods=METHODS, learners=LEARNERS, seed=0):
    """Each later table, learner and method (by GAINS) scores higher, under noise of one point."""
    rows = []
    for (at, table), scenario, learner in product(enumerate(tables), scenarios, learners):
        base = 50 + 1.7 * at + LEARNERS.index(learner)
        if scenario == 0:
            rows += [(table, 0, run, "complete", learner, base) for run in range(1, 6 if learner == "RF" else 2)]
        else:
            runs = product(range(1, repeats + 1), methods)
            rows += [(table, scenario, run, method, learner, base + GAINS[method]) for run, method in runs]
    frame = pd.DataFrame(rows, columns=[*SHEETS["results"][0], "accuracy"])
    noise = np.random.default_rng(seed).normal(size=len(frame))
    return frame.assign(accuracy=frame["accuracy"] + noise, status="ok", seconds=0.1, settings="", task="key")


def fail(frame, where, cause="timed out"):
    failed = frame.eval(where)
    return frame.assign(accuracy=frame["accuracy"].mask(failed), status=frame["status"].mask(failed, cause))


def results_of(frame, protocol="published"):
    gapped = frame[frame["scenario"] > 0]
    cells = list(gapped[["dataset", "scenario", "repeat"]].drop_duplicates().itertuples(index=False, name=None))
    imputers = {method.partition("_")[0] for method in gapped["method"].unique()} & DISTANCES.keys()
    shares = {scenario: share * rate for scenario, (share, rate) in SCENARIOS.items()}
    rows = {
        "imputations": [
            (*cell, name, copy, 1, DISTANCES[name] * shares[cell[1]], 0, "ridge 1%" * (name == "EMB"), "ok", 0.1)
            for cell, name in product(cells, sorted(imputers))
            for copy in range(1, 6 if name in ("MICE", "EMB") else 2)
        ],
        "gaps": [(*cell, shares[cell[1]], 1.2 * shares[cell[1]], 0.6, "ok") for cell in cells],
        "datasets": [
            (name, DATASETS[name].kind if name in DATASETS else "mixed", 8, 90, 60, 30, 2, "", "ok")
            for name in frame["dataset"].unique()
        ],
    }
    machine = {"cpu": "a CPU", "cores": 2, "blas_kernel": "Haswell", "platform": "Linux"}
    run = {"command": "mie replicate", "started": "2027-01-01T00:00:00", "seconds": 61.0, "stock": False}
    record = {"format": 2, "study": "2020", "protocol": protocol, "versions": {"R": "4.2.3"}, "seeds": "Hashed."}
    record["runs"] = [run | {"version": "1.0", "commit": "unknown", "selection": {}, "machine": machine}]
    sheets = {name: pd.DataFrame(own, columns=[*SHEETS[name][0], *SHEETS[name][1]]) for name, own in rows.items()}
    return Results(record, frame, **{name: sheet.assign(settings="", task="key") for name, sheet in sheets.items()})


def write_folder(folder, frame, **record):
    results = results_of(frame, **record)
    folder.mkdir(exist_ok=True)
    (folder / "record.json").write_text(json.dumps(results.record))
    for name in SHEETS:
        getattr(results, name).to_csv(folder / f"{name}.csv", index=False)
    return folder

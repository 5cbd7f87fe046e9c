"""The default run as a plain script: Rscript with the stock calls, then Weka, one scenario to a worker.

It is a fair opponent. Each worker keeps one JVM, the largest tables start first, its gaps are drawn before the
clock starts, Amelia starts from the ridge that we found to work, and it writes no report.
"""

import logging
import os
import subprocess
import sys
import time
from collections import Counter
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from mie_replica import toolchain

LEARNERS = ("trees.J48", "bayes.NaiveBayes", "rules.PART", "functions.SMO", "trees.RandomForest")


def start_weka() -> None:
    from weka.core import jvm

    class_path = toolchain.activate().class_path
    os.environ["JAVA_TOOL_OPTIONS"] = "--add-opens=java.base/java.lang=ALL-UNNAMED"
    jvm.start(class_path, bundled=False, logging_level=logging.ERROR)


def load(path: Path):
    from weka.core.converters import Loader

    rows = Loader("weka.core.converters.ArffLoader").load_file(str(path))
    rows.class_is_last()
    return rows


def learner(name: str, *options: str):
    from weka.classifiers import Classifier

    return Classifier(f"weka.classifiers.{name}", options=list(options))


def predict(model, train, test) -> list[int]:
    model.build_classifier(train)
    return [int(model.classify_instance(row)) for row in test]


def impute(folder: Path) -> None:
    rscript = toolchain.ensure().r_home / "bin" / "Rscript"
    for ridge in (folder / "ridges.txt").read_text().split():
        call = [rscript, Path(__file__).with_suffix(".R"), folder, ridge]
        if not subprocess.run(call, capture_output=True).returncode:
            break
    else:
        raise RuntimeError(f"The baseline could not impute {folder.name}")
    train = pd.read_csv(folder / "train.csv", dtype=str)
    for name, kind in zip(train, (folder / "types.txt").read_text().split(), strict=True):
        train[name] = train[name].fillna(
            train[name].mode()[0] if kind == "factor" else str(train[name].astype(float).mean())
        )
    train.to_csv(folder / "SI-1.csv", header=False, index=False)


def scenario(folder: Path) -> dict[str, object]:
    from weka.classifiers import Evaluation
    from weka.core.classes import Random

    started, gaps = time.perf_counter(), not folder.name.endswith("-0")
    if gaps:
        impute(folder)
    imputed = time.perf_counter()
    train, test = load(folder / "train.arff"), load(folder / "test.arff")
    truth, header = test.values(test.class_index).astype(int), (folder / "train.arff").read_text().split("@data")[0]
    scores = [np.mean(predict(learner(name), train, test) == truth) for name in LEARNERS]
    for seed in () if gaps else "2345":
        scores.append(np.mean(predict(learner(LEARNERS[-1], "-S", seed), train, test) == truth))
    for method in ("SI", "RFI", "MICE", "EMB") if gaps else ():
        copies = []
        for path in sorted(folder.glob(f"{method}-*.csv")):
            path.with_suffix(".arff").write_text(f"{header}@data\n{path.read_text()}")
            copies.append(load(path.with_suffix(".arff")))
        labels = [[predict(learner(name), copy, test) for copy in copies] for name in LEARNERS]
        for votes in labels:
            scores.append(np.mean([Counter(row).most_common(1)[0][0] for row in zip(*votes, strict=True)] == truth))
        if len(copies) > 1:
            classes = ",".join(map(str, range(test.class_attribute.num_values)))
            columns = "".join(f"@attribute c{i} {{{classes}}}\n" for i in range(26))
            cells = np.column_stack([*np.concatenate(labels), truth])
            np.savetxt(folder / "stack.arff", cells, "%d", ",", header=f"@relation s\n{columns}@data", comments="")
            stack = load(folder / "stack.arff")
            for name in LEARNERS:
                evaluation = Evaluation(stack)
                evaluation.crossvalidate_model(learner(name), stack, 10, Random(1))
                scores.append(evaluation.percent_correct / 100)
    seconds = {path.stem: float(path.read_text()) for path in folder.glob("*.seconds")}
    seconds |= {"Weka": time.perf_counter() - imputed, "other": imputed - started - sum(seconds.values())}
    return {
        "dataset": folder.name.rpartition("-")[0],
        "scores": len(scores),
        "accuracy": 100 * np.mean(scores),
        **seconds,
    }


if __name__ == "__main__":
    root, jobs = Path(sys.argv[1]), int(sys.argv[2])
    folders = sorted(root.glob("*-*"), key=lambda f: (f / "train.csv").stat().st_size * int(f.name.split("-")[1]))
    pool = get_context("spawn").Pool(jobs, start_weka)
    pd.DataFrame(pool.map(scenario, folders[::-1], chunksize=1)).to_csv(root / "seconds.csv", index=False)
    pool.close()
    pool.join()

"""impute.R and redo.sh, with the literal calls behind one cell."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from mie_replica import toolchain
from mie_replica.data.table import Floats, Table
from mie_replica.data.writers import arff_text
from mie_replica.engine.graph import Output
from mie_replica.errors import InputError
from mie_replica.experiment.methods import Method
from mie_replica.experiment.training import INNER_FOLDS, TEST_FOLDS
from mie_replica.experiment.values import Trial
from mie_replica.experiment.views import Impute
from mie_replica.methods.combiners import WEKAS_VOTE
from mie_replica.methods.imputers import Amelia, Imputed, MeanOrMode, Mice, MissForest
from mie_replica.methods.imputers.simple import typical_value
from mie_replica.methods.learners import Learner
from mie_replica.toolchain.environment import environment

# What can decide a result. Nothing else of the user's environment reaches R or Java.
VARIABLES = ("OPENBLAS_CORETYPE", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "LC_ALL", "TZ")


class ImputeAndTell(Impute):
    """An imputation that also says which call of its package gave it, and on which values."""

    @classmethod
    def like(cls, task: Impute) -> ImputeAndTell:
        if not isinstance(task.imputer, MeanOrMode | MissForest | Mice | Amelia):
            raise InputError("An export can write scripts only for the paper's seven methods; choose one of those.")
        return cls(task.of, task.imputer, task.seed, task.sees_class)

    def output(self, table: Table, imputed: Imputed) -> Output:
        output, call = super().output(table, imputed), imputed.call
        if call is None:
            return output
        columns = [table.columns.index(column) for column in call.table.columns]
        told = {"seed": call.seed, "columns": columns, **call.arguments}
        unchanged = np.array_equal(call.table.values, table.values[:, columns], equal_nan=True)
        arrays = {**output.arrays} if unchanged else {**output.arrays, "prepared": call.table.values}
        return replace(output, arrays=arrays, facts={**output.facts, "call": told})


def write_numbers(values: Floats, columns: Sequence[int], path: Path) -> None:
    """With 17 digits, as R can misread a shorter number by one bit."""
    np.savetxt(path, values, "%.17g", ",", header=",".join(f"x{j + 1}" for j in columns), comments="")


def write_scripts(
    folder: Path,
    cell: str,
    trial: Trial,
    method: Method,
    learner: Learner,
    tables: Mapping[str, Table],
    imputations: Sequence[Output],
) -> None:
    train, tools = tables["train"], toolchain.ensure()
    everything = range(len(train.columns))
    calls = [output.facts.get("call") for output in imputations]
    modelled: list[int] = next((call["columns"] for call in calls if call), [])
    by_mean_or_mode = isinstance(method.imputer, MeanOrMode) or any(
        "mean or mode" in o.facts["notes"] for o in imputations
    )

    (for_r := folder / "for-r").mkdir()
    levels = (f"x{j + 1}\t{arff_text(level)}\n" for j in everything for level in train.columns[j].levels or ())
    (for_r / "levels.tsv").write_text("".join(levels), encoding="utf-8")
    if imputations:
        write_numbers(train.values, everything, for_r / "train.csv")
    if by_mean_or_mode:
        typical = np.array([list(map(typical_value, train.values.T, train.columns, strict=True))])
        write_numbers(typical, everything, for_r / "typical.csv")
    for output in (output for output in imputations if "prepared" in output.arrays):
        write_numbers(output.arrays["prepared"], modelled, for_r / "prepared.csv")

    loader = PackageLoader(__package__)
    templates = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    templates.filters |= {"word": lambda text: shlex.quote(str(text)), "words": shlex.join}
    facts = {
        "cell": " ".join(cell.split()),
        "method": method,
        "learner": learner,
        "imputer": type(method.imputer).__name__,
        "copies": [{"call": each.facts.get("call"), "prepared": "prepared" in each.arrays} for each in imputations],
        "set_aside": [j + 1 for j in everything if j not in modelled],
        "by_mean_or_mode": by_mean_or_mode,
        "ties_by_probability": method.combiner == WEKAS_VOTE,
        "sees_class": trial.protocol.imputers_see_class,
        "sees_test_labels": trial.protocol.stacks_see_test_labels,
        "test_folds": min(TEST_FOLDS, len(tables["test"])),
        "inner_folds": min(INNER_FOLDS, len(train)),
        "toolchain": tools.root,
        "variables": [f"{name}={value}" for name, value in environment(tools).items() if name in VARIABLES],
    }
    scripts = [
        "redo.sh",
        "impute.R",
        "for-r/files.R",
        "for-r/vote.R",
        *(["for-r/stack.R"] if method.combiner.base else []),
    ]
    for name in scripts:
        (folder / name).write_text(templates.get_template(f"{Path(name).name}.jinja").render(facts), encoding="utf-8")

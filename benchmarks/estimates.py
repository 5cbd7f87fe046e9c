"""How well cut-down copies estimate full-size scores, on the cells that are known at both sizes.

    python benchmarks/estimates.py [FOLDER ...]

It reads the shipped results, and computes no score. Cut-down scores in a FOLDER take the place of the shipped ones.
`python benchmarks/estimates.py --run ROWS TEST_ROWS FEATURES OPTIONS...` fills such a folder: it is `mie replicate`
with another cut. No published number is read.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from mie_replica import cli
from mie_replica.experiment.values import Cut
from mie_replica.report.shipped import shipped_results
from mie_replica.results.sheets import read_results
from mie_replica.stats.intervals import t_quantile
from mie_replica.stats.ranks import ranks
from mie_replica.studies.mie2020.calibration import (
    AXES,
    Calibration,
    EstimationErrors,
    covered,
    root_mean_square,
    trial_errors,
)
from mie_replica.studies.mie2020.cuts import COPY_OF, LARGE, cut_down
from mie_replica.studies.mie2020.estimation import CELL, known_at_both_sizes
from mie_replica.studies.mie2020.grid import METHODS
from mie_replica.studies.mie2020.protocol import STUDY
from mie_replica.studies.mie2020.scaling import estimate

KEY = ["learner", "scenario", "method"]


def show(title, table):
    print(f"\n{title}\n{table.round(2).to_string()}")


def sizes(errors):
    return root_mean_square(errors[~errors.own_anchor], ["family"])


def draws_for(calibration, cases):
    """By redraw and case."""
    model, columns = EstimationErrors(calibration, cases), []
    for (dataset, *key), _ in cases.groupby(list(AXES), sort=False):
        columns.append(model([dataset], [tuple(key)], np.ones((1, 1))).draws[:, 0, 0])
    return np.column_stack(columns)


def rank_coverage(errors, known):
    """A method's rank on one dataset, by the rule of the intervals, with that dataset left out of the calibration."""
    cases = errors[~errors.own_anchor].join(known.groupby(list(AXES))["full"].mean(), on=list(AXES))
    whole = cases[cases.groupby(["dataset", "learner", "scenario"]).method.transform("size") == len(METHODS)]
    found = {}
    for dataset, own in whole.groupby("dataset"):
        others = Calibration(errors[errors.dataset != dataset])
        truth, estimates = (values.to_numpy().reshape(-1, len(METHODS)) for values in (own.full, own.full + own.error))
        redrawn = ranks(estimates + draws_for(others, own).reshape(-1, *estimates.shape))
        half_width = t_quantile(others.freedom) * np.sqrt(((redrawn - ranks(estimates)) ** 2).mean(axis=0))
        found[dataset] = 100 * np.mean(np.abs(ranks(truth) - ranks(estimates)) <= half_width)
    return pd.Series(found)


def sum_coverage(errors, datasets):
    """The summed error of one cell over several datasets, which tests their correlation."""
    cases = errors[~errors.own_anchor & errors.dataset.isin(datasets)]
    cases = cases[cases.groupby(KEY).dataset.transform("size") >= 3]
    calibration = Calibration(errors)
    redrawn = pd.DataFrame(draws_for(calibration, cases).T, pd.MultiIndex.from_frame(cases[KEY])).groupby(KEY).sum()
    inside = cases.groupby(KEY).error.sum().abs() <= t_quantile(calibration.freedom) * redrawn.std(axis=1)
    return f"{inside.mean():.1%} of {len(inside)}"


def main(folders):
    shipped = shipped_results("2020").results
    known = known_at_both_sizes([shipped])
    errors = trial_errors(known)
    by_slope = {slope: sizes(trial_errors(known, slope)) for slope in (0, 0.25, 0.5, 0.75, 1)}
    show("Error in points, by slope (0 is the anchor alone)", pd.DataFrame(by_slope))
    for folder in folders:
        other = read_results(Path(folder)).results
        theirs = known_at_both_sizes([other, shipped[~shipped.dataset.isin(COPY_OF.values())]])
        both = {"shipped cut": known.merge(theirs[CELL]), folder: theirs}
        show(
            "Error by cut, on the same cells",
            pd.DataFrame({name: sizes(trial_errors(each)) for name, each in both.items()}),
        )
    show("Error, by whether the anchor is the method's own", root_mean_square(errors, ["family", "own_anchor"]))
    named = errors[~errors.own_anchor].assign(name=errors.dataset)
    show("Error by dataset", root_mean_square(named, ["name", "family"], noisy_rows=0).unstack())
    by_noise = {rows: root_mean_square(named, ["name"], rows) for rows in (0, 125, 500, 2000)}
    show("By the test rows that double its variance, the spread of its logarithm", np.log(pd.DataFrame(by_noise)).std())
    show(
        "Mean error on the large datasets",
        errors[~errors.own_anchor & errors.dataset.isin(LARGE)].groupby("family").error.mean(),
    )
    part = known.query("learner == 'PART' and method != 'complete' and not method.str.endswith('_SE')")
    by_j48 = estimate(part, known.query("method == 'complete' and learner == 'J48'"))
    [size] = root_mean_square(by_j48.assign(error=by_j48.estimate - by_j48.full), ["learner"])
    print(f"\nPART anchored on J48: {size:.2f}")
    correlations = Calibration(errors).correlations
    means = {
        axis: matrix[np.triu_indices(len(matrix), 1)].mean() for axis, matrix in zip(AXES, correlations, strict=True)
    }
    show("Mean correlation", pd.Series(means))
    inside = covered(errors)
    table = {"accuracies": 100 * inside.groupby(errors.dataset).mean(), "ranks": rank_coverage(errors, known)}
    show(
        f"Percent covered, leaving each dataset out ({inside.mean():.1%} of all {len(inside):,} accuracies)",
        pd.DataFrame(table),
    )
    ensembles = inside[errors.dataset.isin(LARGE) & (errors.family != "one model")]
    print(f"\nEnsembles on the large datasets covered: {ensembles.mean():.1%} of {len(ensembles)}")
    print(f"\nSums covered: all datasets {sum_coverage(errors, COPY_OF)}, the large {sum_coverage(errors, LARGE)}")


def run(cut, options):
    STUDY.built_in.update({copy: partial(cut_down, name, cut=cut) for name, copy in COPY_OF.items()})
    sys.argv = ["mie", "replicate", *options]
    cli.main()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--run"]:
        run(Cut(*map(int, sys.argv[2:5])), sys.argv[5:])
    else:
        main(sys.argv[1:])

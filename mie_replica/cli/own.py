"""mie evaluate, mie impute, mie fit, mie predict."""

import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mie_replica.cli import options
from mie_replica.cli.printing import printable, show
from mie_replica.cli.reading import reading_options, show_columns, show_notes
from mie_replica.model import DEFAULT_LEARNER, DEFAULT_METHOD

if TYPE_CHECKING:
    from mie_replica.data.options import ReadOptions
    from mie_replica.model.computing import Workers

MOST_COPIES = 1000
METHODS_HELP = f"{options.METHODS_HELP}, SI_Bag and SI_SE (a vote and a stack on SI, as controls)"
WHAT_FITS = "[default: all, or fewer on a large dataset]"

table_argument = click.argument("table", metavar="FILE", type=options.PATH)
target_option = click.option(
    "--target", metavar="COLUMN", required=True, help="The column to predict, which holds the classes."
)
seed_option = click.option("--seed", type=int, help="The same seed gives the same result.  [default: 0]")


def with_seed(settings: Sequence[str], seed: int | None) -> list[str]:
    """--seed is a spelling of a setting."""
    return [*settings, *([] if seed is None else [f"seed={seed}"])]


def workers(jobs: int | None) -> Workers:
    from mie_replica.engine.executors.local import LocalExecutor
    from mie_replica.engine.progress import follow
    from mie_replica.model.computing import Workers

    return Workers(jobs, LocalExecutor, follow)


@click.command(cls=options.WithSettings)
@table_argument
@target_option
@options.group
@options.test
@click.option(
    "--methods",
    metavar="A,B",
    help=f"Any of {METHODS_HELP}. A vote or a stack runs with SI and its control.  {WHAT_FITS}",
)
@click.option("--learners", metavar="A,B", help=f"The classifiers: any of {options.LEARNERS_HELP}.  {WHAT_FITS}")
@options.folds
@options.repeats
@click.option(
    "--scenarios",
    metavar="0,7",
    default="0",
    help=f"0 is the dataset as given. For a dataset with no missing values, {options.SCENARIOS_HELP}, as in the paper.",
)
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="The output folder.")
@options.settings
@seed_option
@options.jobs
@reading_options()
def evaluate(
    table: Path,
    out: Path,
    settings: Sequence[str],
    seed: int | None,
    jobs: int | None,
    how: ReadOptions,
    **choices: Any,
) -> int:
    """Find out whether the methods help on your dataset.

    Cross-validates each method with each learner, prints the answer, and writes report.html to --out. FILE is CSV,
    Excel, SPSS, Stata, SAS, ARFF or Parquet. Run the command again to resume it, or to add methods or repeats.
    """
    from mie_replica.cli.running import parse_evaluation, run
    from mie_replica.engine.executors.local import LocalExecutor
    from mie_replica.engine.schedule import RunOptions
    from mie_replica.model.computing import refuse_days_of_work
    from mie_replica.results.folder import Folder

    request, narrowing = parse_evaluation(table, out, how, settings=with_seed(settings, seed), **choices)
    Folder.open(out, request.record())  # Refuses a folder of something else before anything is printed.
    refuse_days_of_work(request.plan.tasks, jobs, "Choose fewer --methods (MD and SI are quickest) or --learners")
    show_columns(request.of_run["table"]["columns"])
    show_notes([*request.of_run["table"]["remarks"], *narrowing])
    return run(request, LocalExecutor(jobs), RunOptions(retry_failed=True))


@click.command(cls=options.WithSettings)
@table_argument
@click.option(
    "--imputer",
    type=click.Choice(["si", "rfi", "hd", "mice", "emb"], case_sensitive=False),
    required=True,
    help="si: the column's mean or mode. rfi: random forests (missForest). hd: the last value above it (hot deck). "
    "mice: chained equations. emb: a multivariate normal model (Amelia).",
)
@click.option(
    "--target",
    metavar="COLUMN",
    help="Hide this column from the imputer, so that the copies can train a classifier to predict it. "
    "Leave this option out if the copies are for statistical analysis.",
)
@click.option(
    "-m",
    type=click.IntRange(1, MOST_COPIES),
    metavar="N",
    help="How many completed copies to write.  [default: 5 for mice and emb, else 1]",
)
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="The folder for imputed-1.csv, ...")
@click.option(
    "--plain-draws",
    is_flag=True,
    help="Keep the imputed values as drawn, even impossible ones such as a negative count.",
)
@options.settings
@seed_option
@options.jobs
@reading_options()
def impute(
    table: Path,
    imputer: str,
    target: str | None,
    m: int | None,
    out: Path,
    plain_draws: bool,
    settings: Sequence[str],
    seed: int | None,
    jobs: int | None,
    how: ReadOptions,
) -> None:
    """Write copies of your dataset with its missing values filled."""
    from mie_replica.data.reader import read_table
    from mie_replica.experiment.settings import parse
    from mie_replica.model import imputation
    from mie_replica.model.checks import remarks
    from mie_replica.model.training import imputing
    from mie_replica.studies.files import printable_stem
    from mie_replica.studies.imputation.page import write_beside

    changes = parse(with_seed(settings, seed))
    method = imputing(imputer.upper(), m, changes)
    imputation.check_room(out, method.m, table)
    reading = read_table(table, how, target)
    imputed = imputation.impute(reading, method, int(changes.get("seed", 0)), workers(jobs), plain_draws)
    notes = [*remarks(reading), *imputed.notes()]
    written = imputation.write_copies(
        imputed.sheets(), out, partial(write_beside, printable_stem(table), imputed, notes)
    )
    show_columns(reading.summary())
    show_notes(notes)
    show(f"Filled {imputed.features.gaps.sum():,} missing values in each of:", *map(str, written))
    show(imputed.purpose(), f"To compare observed and filled values, open {out / imputation.PAGE}")


@click.command(cls=options.WithSettings)
@table_argument
@target_option
@options.group
@click.option("--method", metavar="NAME", default=DEFAULT_METHOD, show_default=True, help=f"One of {METHODS_HELP}.")
@click.option(
    "--learner",
    metavar="NAME",
    default=DEFAULT_LEARNER,
    show_default=True,
    help=f"The classifier: one of {options.LEARNERS_HELP}.",
)
@click.option("--out", type=options.PATH, metavar="MODEL", required=True, help="The model file to write.")
@options.settings
@seed_option
@options.jobs
@reading_options()
def fit(
    table: Path,
    target: str,
    group: str | None,
    method: str,
    learner: str,
    out: Path,
    settings: Sequence[str],
    seed: int | None,
    jobs: int | None,
    how: ReadOptions,
) -> None:
    """Train a model on your dataset, and save it for `mie predict`.

    It learns from every row of FILE that has a class in the --target column.
    """
    from mie_replica.experiment.options import check_weka_options
    from mie_replica.experiment.settings import label, parse
    from mie_replica.model import model, model_file
    from mie_replica.model.checks import remarks
    from mie_replica.model.labelled import Labelled
    from mie_replica.model.training import named

    changes = parse(with_seed(settings, seed))
    chosen = named(method, learner, changes)
    check_weka_options(changes, saved=True)
    model_file.check_room(out)
    labelled = Labelled.read(table, how, target, group)
    reading, rows = labelled.reading, labelled.table
    fitted = model.fit(rows, *chosen, workers(jobs), int(changes.get("seed", 0)))
    if changes:
        fitted = replace(fitted, notes=(f"Settings: {label(changes)}", *fitted.notes))
    model_file.save(reading.schema, fitted, out)
    show_columns(reading.summary())
    show_notes([*remarks(reading), *fitted.notes])
    show(f"Fitted {fitted.method} with {fitted.learner} to {len(rows):,} rows: {out}")


@click.command()
@click.argument("model", type=options.PATH)
@table_argument
@reading_options("nominal", "ignore")
def predict(model: Path, table: Path, how: ReadOptions) -> None:
    """Predict the class of new rows with a saved model.

    MODEL is a file that `mie fit` wrote. For each row of FILE, this prints the predicted class and the probability of
    each class, as CSV. FILE's columns are matched to the model's by name, and may have missing values.
    """
    from mie_replica.model.prediction import predict

    notes = predict(model, table, how, workers(1), rows := io.StringIO())
    sys.stdout.write(printable(rows.getvalue()) if sys.stdout.isatty() else rows.getvalue())
    for note in notes:
        click.echo(printable(f"{note}."), err=True)

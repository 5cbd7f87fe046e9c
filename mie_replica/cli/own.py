"""mie evaluate, mie impute, mie fit, mie predict."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mie_replica.cli import options
from mie_replica.cli.printing import command_line, printable, report_on, show
from mie_replica.cli.reading import reading_options, show_notes, show_reading
from mie_replica.model import DEFAULT_LEARNER, DEFAULT_METHOD

if TYPE_CHECKING:
    from mie_replica.data.options import ReadOptions
    from mie_replica.model.computing import Workers

MOST_COPIES = 1000

table_argument = click.argument("table", type=options.PATH)
target_option = click.option("--target", metavar="COLUMN", required=True, help="The column that holds the classes.")
seed_option = click.option(
    "--seed", type=int, default=0, show_default=True, help="The same seed gives the same result."
)


def workers(jobs: int | None) -> "Workers":
    from mie_replica.engine.executors.local import LocalExecutor
    from mie_replica.engine.progress import follow
    from mie_replica.model.computing import Workers

    return Workers(jobs, LocalExecutor, follow)


@click.command()
@table_argument
@target_option
@click.option("--methods", metavar="A,B", default=options.METHOD_NAMES, show_default=True)
@click.option("--learners", metavar="A,B", default=options.LEARNER_NAMES, show_default=True)
@click.option("--folds", type=click.IntRange(2, 100), metavar="N", default=5, show_default=True)
@click.option("--repeats", type=click.IntRange(1, 100), metavar="N", default=1, help="More detect smaller gains.")
@click.option(
    "--scenarios",
    metavar="0,7",
    default="0",
    help="0 is the table as given. 1 to 12 add the paper's shares of gaps to a complete table.",
)
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="The output folder.")
@seed_option
@options.jobs
@reading_options()
def evaluate(
    table: Path,
    target: str,
    methods: str,
    learners: str,
    scenarios: str,
    out: Path,
    jobs: int | None,
    how: "ReadOptions",
    **counts: int,
) -> int:
    """Find out by cross-validation whether the methods help on your table. Run it again to resume or extend it."""
    from mie_replica.data.reader import read_table
    from mie_replica.studies.evaluation.protocol import Design, Evaluation

    design = Design.parse(methods, learners, scenarios, **counts)
    reading = read_table(table, how, target)
    evaluation = Evaluation(printable(table.stem), reading, design, out, jobs)
    show_reading(reading)
    show_notes(evaluation.table["remarks"])
    failed = evaluation.run(command_line())
    report_on(out)
    return int(failed > 0)


@click.command()
@table_argument
@click.option(
    "--imputer",
    type=click.Choice(["si", "rfi", "hd", "mice", "emb"], case_sensitive=False),
    required=True,
    help="Mean or mode, missForest, hot deck, mice or Amelia.",
)
@click.option("--target", metavar="COLUMN", help="A column that is never filled, and that no imputer sees.")
@click.option(
    "-m", type=click.IntRange(1, MOST_COPIES), metavar="N", help="Copies.  [default: 5 for mice and emb, else 1]"
)
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="The folder for imputed-1.csv, ...")
@seed_option
@options.jobs
@reading_options()
def impute(
    table: Path,
    imputer: str,
    target: str | None,
    m: int | None,
    out: Path,
    seed: int,
    jobs: int | None,
    how: "ReadOptions",
) -> None:
    """Write copies of your table with its gaps filled."""
    from mie_replica.data.reader import read_table
    from mie_replica.model import imputation
    from mie_replica.model.checks import remarks
    from mie_replica.model.methods import IMPUTERS

    m = m or IMPUTERS[imputer.upper()][1]
    imputation.check_room(out, m, table)
    reading = read_table(table, how, target)
    imputed = imputation.impute(reading, imputer.upper(), m, seed, workers(jobs))
    written = imputation.write_copies(imputed.sheets(), out)
    show_reading(reading)
    show_notes([*remarks(reading), *imputed.notes()])
    show(f"Filled {imputed.features.gaps.sum():,} gaps in each of:", *map(str, written))


@click.command()
@table_argument
@target_option
@click.option(
    "--method", metavar="NAME", default=DEFAULT_METHOD, show_default=True, help=f"One of {options.METHOD_NAMES}."
)
@click.option(
    "--learner", metavar="NAME", default=DEFAULT_LEARNER, show_default=True, help=f"One of {options.LEARNER_NAMES}."
)
@click.option("--out", type=options.PATH, metavar="MODEL", required=True, help="The model file.")
@seed_option
@options.jobs
@reading_options()
def fit(
    table: Path, target: str, method: str, learner: str, out: Path, seed: int, jobs: int | None, how: "ReadOptions"
) -> None:
    """Fit a method to all of your labelled rows, and save it for `predict`."""
    from mie_replica.data.reader import read_table
    from mie_replica.model import model, model_file
    from mie_replica.model.checks import labelled_rows, remarks
    from mie_replica.model.methods import named

    chosen = named(method, learner)
    model_file.check_room(out)
    reading = read_table(table, how, target)
    rows = labelled_rows(reading.table)
    fitted = model.fit(rows, *chosen, workers(jobs), seed)
    model_file.save(reading.schema, fitted, out)
    show_reading(reading)
    show_notes([*remarks(reading), *fitted.notes])
    show(f"Fitted {fitted.method} with {fitted.learner} to {len(rows):,} rows: {out}")


@click.command()
@click.argument("model", type=options.PATH)
@table_argument
@reading_options("nominal", "ignore")
def predict(model: Path, table: Path, how: "ReadOptions") -> None:
    """Print each row's predicted class and the class probabilities, as CSV. Columns match by name."""
    from mie_replica.model.prediction import predict

    notes = predict(model, table, how, workers(1), rows := io.StringIO())
    sys.stdout.write(printable(rows.getvalue()) if sys.stdout.isatty() else rows.getvalue())
    for note in notes:
        click.echo(printable(f"{note}."), err=True)

"""mie datasets, mie export."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mie_replica.cli import options
from mie_replica.cli.printing import show, show_table
from mie_replica.cli.reading import reading_options

if TYPE_CHECKING:
    from mie_replica.data.options import ReadOptions


@click.command()
@options.data_dir
def datasets(data_dir: Path | None) -> None:
    """List the 2020 paper's 20 datasets, and where each is read from.

    The five large ones and five mid-sized ones also have a cut-down copy with fewer rows and features, named like
    har_cut. The copies are not listed, but --datasets takes their names, and `--preset paper` runs the large
    datasets' copies. docs/estimates.md explains them.
    """
    from mie_replica.studies.mie2020.datasets import DATASETS

    rows = ((d.name, d.rows, d.features, d.classes, d.kind, d.location(data_dir)) for d in DATASETS.values())
    show_table(("Name", "Rows", "Features", "Classes", "Kind", "Where"), rows, numbers=range(1, 4))


@click.command(cls=options.WithSettings)
@click.argument("dataset")
@click.option(
    "--scenario",
    type=click.IntRange(0, 12),
    default=0,
    show_default=True,
    help=f"How many values to remove. 0 is the complete data; {options.SCENARIOS_HELP}.",
)
@click.option(
    "--repeat",
    type=click.IntRange(1, 100),
    default=1,
    show_default=True,
    help="Which random draw of the missing values. Repeat 1 is the draw that the first author published.",
)
@click.option("--method", metavar="NAME", help=f"One of {options.METHODS_HELP}. Leave it out in scenario 0.")
@click.option("--learner", metavar="NAME", help=f"The classifier: one of {options.LEARNERS_HELP}.")
@options.settings
@options.target
@options.protocol
@options.data_dir
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="The folder to write to.")
@options.jobs
@reading_options()
def export(jobs: int | None, how: ReadOptions, **choices: Any) -> None:
    """Write the files to redo one accuracy by hand.

    Writes one scenario's training and test rows as CSV and ARFF. DATASET is a name from `mie datasets`, or a path.

    With --method and --learner, it also writes the imputed copies, and redo.sh: a script that computes that accuracy
    with R and Weka alone.
    """
    from mie_replica.engine.executors.local import LocalExecutor
    from mie_replica.studies.mie2020.redo.export import export

    show(*map(str, export(LocalExecutor(jobs), reading=asdict(how), **choices)))

"""mie datasets, mie export."""

from pathlib import Path

import click

from mie_replica.cli import options
from mie_replica.cli.printing import show, show_table


@click.command()
@options.data_dir
def datasets(data_dir: Path | None) -> None:
    """List the 2020 study's tables, and where each comes from."""
    from mie_replica.studies.mie2020.datasets import DATASETS

    rows = ((d.name, d.rows, d.features, d.classes, d.kind, d.location(data_dir)) for d in DATASETS.values())
    show_table(("Name", "Rows", "Features", "Classes", "Kind", "Where"), rows, numbers=range(1, 4))


@click.command()
@click.argument("dataset")
@click.option("--scenario", type=click.IntRange(0, 12), default=0, show_default=True, help="0 is the complete data.")
@click.option("--repeat", type=click.IntRange(1, 100), default=1, show_default=True, help="1 has the authors' gaps.")
@options.protocol
@options.data_dir
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="The folder to write to.")
def export(dataset: str, scenario: int, repeat: int, protocol: str, data_dir: Path | None, out: Path) -> None:
    """Write one scenario's training and test rows as CSV and ARFF."""
    from mie_replica.studies.mie2020.export import export

    show(*map(str, export(dataset, scenario, repeat, protocol, data_dir, out)))

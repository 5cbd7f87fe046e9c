"""Times the product beside what a reviewer would otherwise write. Keep the machine idle meanwhile."""

from pathlib import Path

import click
import end_to_end
import stages

FILE = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.option("--data-dir", type=FILE, help="The tables that are not bundled.  [default: download them]")
@click.option(
    "--binary", type=FILE, multiple=True, help="A binary table on which to time the 2017 study's methods too."
)
@click.option("--only", type=click.Choice(["stages", "end-to-end", "summary"]), help="One part.")
@click.option("--resume", is_flag=True, help="Keep the stages that are already measured.")
def main(data_dir: Path | None, binary: tuple[Path, ...], only: str | None, resume: bool) -> None:
    if only in (None, "stages"):
        stages.measure(data_dir, binary, resume)
    if only in (None, "end-to-end"):
        end_to_end.measure()
    for part in (*stages.summarise(), *end_to_end.summarise()):
        click.echo(part + "\n")


if __name__ == "__main__":
    main()

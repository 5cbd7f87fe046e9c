"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

data_dir = click.option(
    "--data-dir", type=FOLDER, help="The tables that are not bundled, one folder each.  [default: download them]"
)
jobs = click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Workers.  [default: one for each core]")
protocol = click.option(
    "--protocol",
    type=click.Choice(["published", "sound"], case_sensitive=False),
    default="published",
    show_default=True,
    help="As the authors ran it, flaws included; or with no held-out row or label in any fit.",
)


def selection(command: Command) -> Command:
    for option in reversed(
        (
            click.option("--study", metavar="YEAR", default="2020", show_default=True, help="2020 or 2017."),
            click.option(
                "--preset",
                default="quick",
                show_default=True,
                help="quick or full; for 2020 also bundled or baselines.",
            ),
            click.option(
                "--datasets",
                metavar="A,B",
                help="2020: names from `mie datasets`. 2017: spect, fraction_subtraction, timss03_grade8, ecpe, "
                "or paths of binary tables, class last.",
            ),
            click.option(
                "--scenarios",
                metavar="0,7",
                help="0 is the complete data. 2020: 1 to 12. 2017: the percent missing, 5, 10, 20, 30, 40 or 50.",
            ),
            click.option("--repeats", type=click.IntRange(1, 100), metavar="N", help="Repeats 1 to N."),
            click.option(
                "--methods",
                metavar="A,B",
                help="2020: MD, SI, RFI, MICE_Hom, EMB_Hom, MICE_SE, EMB_SE. 2017: MD, MF, HD, MILR, MIEM.",
            ),
            click.option("--learners", metavar="A,B", help="2020: J48, NB, PART, SMO, RF. 2017: NB, LR, TAN, SVM."),
            click.option(
                "--ranger", metavar="A,B", help="On these tables, RFI departs from the paper and uses ranger."
            ),
            protocol,
            data_dir,
            click.option("--out", type=PATH, metavar="DIR", help="The output folder.  [default: mie-results/STUDY]"),
            jobs,
            click.option("--stock", is_flag=True, help="One plain package call for each task: slower, same results."),
        )
    ):
        command = option(command)
    return command

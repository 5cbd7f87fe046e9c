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
PROTOCOL = click.Choice(["published", "sound"], case_sensitive=False)
_PROTOCOLS = "As the authors ran it, flaws included; or with no held-out row or label in any fit."
protocol = click.option("--protocol", type=PROTOCOL, default="published", show_default=True, help=_PROTOCOLS)
controls = click.option(
    "--controls",
    metavar="A,B",
    help="The audit's parts: imputation, labels, masks, targets, class, forest, m, mechanism.  [default: all]",
)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def grid(preset: str, datasets: str, scenarios: str, methods: str, learners: str) -> Callable[[Any], Any]:
    """The options that choose a part of a study, each with its help."""
    return together(
        click.option("--preset", default="quick", show_default=True, help=preset),
        click.option("--datasets", metavar="A,B", help=datasets),
        click.option("--scenarios", metavar="0,7", help=f"0 is the complete data. {scenarios}"),
        click.option("--repeats", type=click.IntRange(1, 100), metavar="N", help="Repeats 1 to N."),
        click.option("--methods", metavar="A,B", help=methods),
        click.option("--learners", metavar="A,B", help=learners),
    )


METHOD_NAMES, LEARNER_NAMES = "MD, SI, RFI, MICE_Hom, EMB_Hom, MICE_SE, EMB_SE", "J48, NB, PART, SMO, RF"
study = together(
    click.option("--study", metavar="NAME", default="2020", show_default=True, help="2020, 2017 or audit."),
    grid(
        "quick or full; for 2020 also bundled or baselines.",
        "2020: names from `mie datasets`. 2017: spect, fraction_subtraction, timss03_grade8, ecpe, "
        "or paths of binary tables, class last.",
        "2020: 1 to 12. 2017: the percent missing, 5, 10, 20, 30, 40 or 50.",
        f"2020: {METHOD_NAMES}. 2017: MD, MF, HD, MILR, MIEM.",
        f"2020: {LEARNER_NAMES}. 2017: NB, LR, TAN, SVM.",
    ),
    click.option("--ranger", metavar="A,B", help="On these tables, RFI departs from the paper and uses ranger."),
    click.option("--protocol", type=PROTOCOL, help=f"{_PROTOCOLS}  [default: published]"),
)
audit = together(
    controls,
    grid(
        "quick, bundled or full.",
        "Names from `mie datasets`.",
        "1 to 12 have gaps. All controls but imputation, labels and masks run in the heaviest one alone.",
        f"{METHOD_NAMES}, SI_SE, MD_SE, SI_Bag, rfImpute. Each brings the methods that it is compared with.",
        f"{LEARNER_NAMES}.",
    ),
    click.option("--protocol", type=PROTOCOL, help="Only the controls that start from this protocol."),
)
workplace = together(
    data_dir,
    click.option("--out", type=PATH, metavar="DIR", help="The output folder.  [default: mie-results/STUDY]"),
    jobs,
    click.option("--stock", is_flag=True, help="One plain package call for each task: slower, same results."),
)
execution = together(
    click.option("--retry-failed", is_flag=True, help="Run again the tasks that are stored as failed."),
    click.option(
        "--timeout",
        type=click.FloatRange(min=0, min_open=True),
        metavar="SECONDS",
        help="Give up on a task after this long.  [default: 10 minutes plus 50 times its estimate]",
    ),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, or with `slurm` on --jobs Slurm jobs."
    ),
    click.option(
        "--interface", metavar="NAME", help="The network that Slurm's nodes share, such as ib0.  [default: the site's]"
    ),
)

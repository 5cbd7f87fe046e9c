"""The options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

MOST_REPEATS = 100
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


settings = click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    help="Change a setting, as listed below. Repeat it for several.",
)
target = click.option("--target", metavar="COLUMN", help="The class of a dataset that is a file.  [default: the last]")
group = click.option(
    "--group",
    metavar="COLUMN",
    help="Rows with the same value here, such as one patient's visits, stay in one fold; or `none`.  "
    "[default: an identifier that repeats]",
)
test = click.option("--test", type=PATH, metavar="TABLE", help="Score this test set, and do not cross-validate.")
folds = click.option("--folds", type=click.IntRange(2, 100), metavar="N", help="Of the cross-validation.  [default: 5]")


def repeat_numbers(typed: str) -> tuple[int, ...]:
    found = re.fullmatch(r"(?:(\d+) *(?:-|\.\.|:) *)?(\d+)", typed.strip())
    first, last = (int(found[1] or 1), int(found[2])) if found else (0, 0)
    if not 1 <= first <= last <= MOST_REPEATS:
        raise ValueError(f"{typed!r} is neither a count such as 5 nor a range such as 3-5, within 1 to {MOST_REPEATS}.")
    return tuple(range(first, last + 1))


repeats = click.option("--repeats", type=repeat_numbers, metavar="N|A-B", help="Repeats 1 to N, or A to B.")


class WithSettings(click.Command):
    """A command whose help ends with what --set can change. That list is slow to import."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from mie_replica.experiment.settings import SETTINGS

        with formatter.section("Settings for --set, with their values in the 2020 study"):
            formatter.write_dl([(f"{key}={each.paper}", f"{each.meaning}.") for key, each in SETTINGS.items()])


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
        repeats,
        click.option("--methods", metavar="A,B", help=methods),
        click.option("--learners", metavar="A,B", help=learners),
    )


METHOD_NAMES, LEARNER_NAMES = "MD, SI, RFI, MICE_Hom, EMB_Hom, MICE_SE, EMB_SE", "J48, NB, PART, SMO, RF"
study = together(
    click.option(
        "--study",
        metavar="NAME",
        default="2020",
        show_default=True,
        help="2020, 2017 or audit; for `plan`, also evaluate.",
    ),
    grid(
        "quick or full; for 2020 also bundled or baselines.",
        "Paths of complete datasets (binary ones for 2017), or names. 2020: see `mie datasets`. "
        "2017: spect, fraction_subtraction, timss03_grade8, ecpe.",
        "2020: 1 to 12. 2017: the percent missing, 5, 10, 20, 30, 40 or 50.",
        f"2020: {METHOD_NAMES}. 2017: MD, MF, HD, MILR, MIEM.",
        f"2020: {LEARNER_NAMES}. 2017: NB, LR, TAN, SVM.",
    ),
    settings,
    click.option("--ranger", metavar="A,B", help="As --set missforest.backend=ranger, on these datasets alone."),
    target,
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
    click.option(
        "--stock",
        is_flag=True,
        help="One plain package call for each task. It is slower, and only Amelia's rounding differs.",
    ),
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

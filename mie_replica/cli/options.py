"""The options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

MOST_REPEATS = 100
PATH = click.Path(path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

data_dir = click.option(
    "--data-dir",
    type=FOLDER,
    help="Read the datasets that are not bundled from here, as DIRECTORY/DATASET/FILE.  [default: download them]",
)
jobs = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many worker processes to run at once.  [default: one for each core]",
)
PROTOCOL = click.Choice(["published", "sound"], case_sensitive=False)
_PROTOCOLS = (
    "`published` does what the authors did, flaws included. "
    "`sound` corrects the flaws: no imputer or model learns from a test row or its label."
)
protocol = click.option("--protocol", type=PROTOCOL, default="published", show_default=True, help=_PROTOCOLS)
controls = click.option(
    "--controls",
    metavar="A,B",
    help="Which of the audit's experiments to run: imputation (the same ensembles without multiple imputation), "
    "labels (stacks without test labels), masks (values missing completely at random), targets (the intended classes "
    "of SPECT and Semeion), class (imputers that do not see the class), forest (rfImpute beside missForest), "
    "m (1 to 20 imputed copies), mechanism (values whose loss depends on the data).  [default: all]",
)


settings = click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    help="Change a setting, as listed below. Repeat it for several.",
)
target = click.option(
    "--target", metavar="COLUMN", help="For a dataset given as a file, the column to predict.  [default: the last]"
)
group = click.option(
    "--group",
    metavar="COLUMN",
    help="Keep rows with the same value in this column, such as one patient's visits, in one cross-validation fold. "
    "`none` says that no column groups the rows.  [default: an identifier column whose values repeat]",
)
test = click.option(
    "--test", type=PATH, metavar="FILE", help="Train on all rows and score this test set, in place of cross-validating."
)
folds = click.option(
    "--folds", type=click.IntRange(2, 100), metavar="N", help="The number of cross-validation folds.  [default: 5]"
)


def repeat_numbers(typed: str) -> tuple[int, ...]:
    found = re.fullmatch(r"(?:(\d+) *(?:-|\.\.|:) *)?(\d+)", typed.strip())
    first, last = (int(found[1] or 1), int(found[2])) if found else (0, 0)
    if not 1 <= first <= last <= MOST_REPEATS:
        raise ValueError(f"{typed!r} is neither a count such as 5 nor a range such as 3-5, within 1 to {MOST_REPEATS}.")
    return tuple(range(first, last + 1))


repeats = click.option(
    "--repeats",
    type=repeat_numbers,
    metavar="N|A-B",
    help="Run repeats 1 to N, or A to B. Each repeat has its own random draws.",
)


class WithSettings(click.Command):
    """A command whose help ends with what --set can change. That list is slow to import."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from mie_replica.experiment.settings import SETTINGS

        with formatter.section("Settings for --set, each with its value in the 2020 study"):
            formatter.write_dl([(f"{key}={each.paper}", f"{each.meaning}.") for key, each in SETTINGS.items()])


def together[Command: Callable[..., Any]](*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_PRESET = "A named selection of datasets, scenarios, repeats and methods; each option below replaces its part of it."


def grid(preset: str, datasets: str, scenarios: str, methods: str, learners: str) -> Callable[[Any], Any]:
    """The options that choose a part of a study, each with its help."""
    return together(
        click.option("--preset", default="quick", show_default=True, help=f"{_PRESET} {preset}"),
        click.option("--datasets", metavar="A,B", help=datasets),
        click.option(
            "--scenarios", metavar="0,7", help=f"How many values to remove. 0 is the complete data. {scenarios}"
        ),
        repeats,
        click.option("--methods", metavar="A,B", help=f"How to handle missing values. {methods}"),
        click.option("--learners", metavar="A,B", help=f"The classifiers. {learners}"),
    )


METHODS_HELP = (
    "MD (no imputation), SI (mean or mode), RFI (missForest), MICE_Hom and EMB_Hom (a vote over copies imputed by "
    "mice or by Amelia), MICE_SE and EMB_SE (a stack on those copies: a further model combines all five learners)"
)
LEARNERS_HELP = "J48 (decision tree), NB (naive Bayes), PART (rules), SMO (support vector machine), RF (random forest)"
SCENARIOS_HELP = "1 to 12 remove 5% to 50% of the values in 10% to 50% of the features"
study = together(
    click.option(
        "--study",
        metavar="NAME",
        default="2020",
        show_default=True,
        help="2020 (Multiple Imputation Ensembles), 2017 (the study on binary data) or audit. "
        "`mie plan` also takes evaluate.",
    ),
    grid(
        "quick is a small sample, and full is the whole study. For 2020 also: bundled (the ten datasets that need no "
        "download), baselines (MD and SI alone), and paper (the 15 smaller datasets in full and cut-down copies of the "
        "five large ones: an overnight run that gives every published number a verdict).",
        "Names, or paths of files with no missing values (and binary columns, for 2017). 2020: see `mie datasets`. "
        "2017: spect, fraction_subtraction, timss03_grade8, ecpe.",
        f"2020: {SCENARIOS_HELP}. 2017: the percent missing, 5, 10, 20, 30, 40 or 50.",
        f"2020: {METHODS_HELP}. "
        "2017: MD, MF (missForest), HD (hot deck), MILR (mice with logistic regression), MIEM (Amelia).",
        f"2020: {LEARNERS_HELP}. "
        "2017: NB, LR (logistic regression), TAN (tree-augmented naive Bayes), SVM (support vector machine).",
    ),
    settings,
    click.option(
        "--ranger",
        metavar="A,B",
        help="On these datasets alone, grow missForest's trees with the R package ranger, which is faster on many "
        "rows. This changes one of the paper's settings.",
    ),
    target,
    click.option("--protocol", type=PROTOCOL, help=f"{_PROTOCOLS}  [default: published]"),
)
audit = together(
    controls,
    grid(
        "quick is a small sample, bundled has the ten datasets that need no download, and full has all 20.",
        "Names from `mie datasets`.",
        f"{SCENARIOS_HELP}. The controls imputation, labels and masks run in every selected scenario; "
        "the others only in the one with the most missing values.",
        f"{METHODS_HELP}, SI_SE and MD_SE (the stack on SI or MD), SI_Bag (a vote over bootstrap samples of SI), "
        "rfImpute (randomForest's own imputer). The methods that a chosen one is compared with run too.",
        f"{LEARNERS_HELP}.",
    ),
    click.option(
        "--protocol",
        type=PROTOCOL,
        help="Run only the controls that start from this protocol: labels for `sound`, the others for `published`.",
    ),
)
workplace = together(
    data_dir,
    click.option("--out", type=PATH, metavar="DIR", help="The output folder.  [default: mie-results/STUDY]"),
    jobs,
    click.option(
        "--stock",
        is_flag=True,
        help="Call R's and Weka's packages as they come, without our speed-ups. This is slower, and gives the same "
        "results except for rounding in Amelia.",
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
        "--scheduler",
        metavar="ADDRESS",
        help="Run on the Dask cluster at this address. Or give `slurm`, to submit as many Slurm jobs as --jobs says.",
    ),
    click.option(
        "--interface",
        metavar="NAME",
        help="With `--scheduler slurm`, the network interface that all nodes share, such as ib0.  "
        "[default: as in dask-jobqueue's jobqueue.yaml]",
    ),
)

"""mie report, mie verify."""

from pathlib import Path

import click

from mie_replica.cli import options
from mie_replica.cli.printing import show


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
def report(folder: Path) -> None:
    """Rebuild an output folder's report, tables and figures.

    It uses the stored results, and needs neither R nor Java.
    """
    from mie_replica.studies.catalogue import outdated_scores, write_report

    show(write_report(folder, outdated_scores(folder)))


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@click.option(
    "--sample", type=click.IntRange(min=1), default=60, show_default=True, help="How many tasks to recompute."
)
@click.option("--all", "everything", is_flag=True, help="Recompute every task.")
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed picks another sample.")
@click.option(
    "--data-dir",
    type=options.FOLDER,
    help="Where the run's datasets are, if they have moved.  [default: where they were]",
)
@options.jobs
def verify(folder: Path, sample: int, everything: bool, seed: int, data_dir: Path | None, jobs: int | None) -> int:
    """Check stored results by computing a sample of them again.

    A task is one stored step of a run, such as one imputation or one model's predictions. This recomputes tasks with
    the stock calls (R's and Weka's packages as they come, without our speed-ups), and compares the outputs with the
    stored ones. The exit status is 1 if any differs.
    """
    from mie_replica.engine.executors.local import LocalExecutor
    from mie_replica.results.folder import Folder
    from mie_replica.results.plan import Plan
    from mie_replica.results.sheets import read_record
    from mie_replica.results.verify import verify
    from mie_replica.studies.catalogue import recorded_plans

    opened = Folder(folder, read_record(folder))
    plan = Plan([row for each in recorded_plans(opened, data_dir) for row in each.rows])
    found = verify(opened, plan, None if everything else sample, seed, LocalExecutor(jobs))
    if found.stored:
        show(
            f"Recomputed {found.recomputed:,} of {found.stored:,} tasks with the stock calls (without our speed-ups), "
            f"and checked {found.checked_scores:,} scores in results.csv against their tasks."
        )
    if bare := found.scores - found.checked_scores:
        show(f"Of the {bare:,} scores that have no stored task, computed {found.recomputed_scores:,} again.")
    if found.from_other_code:
        show(f"{found.from_other_code:,} scores came from another version of the code, and were not checked.")
    if not found.findings:
        show("All are identical, except Amelia's imputed numbers, which may differ by up to 1e-6 standard deviations.")
        return 0
    show(f"Differences: {len(found.findings):,}. The first:", found.findings[0])
    return 1

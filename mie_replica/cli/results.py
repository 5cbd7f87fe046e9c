"""mie report, mie verify."""

from pathlib import Path

import click

from mie_replica.cli import options
from mie_replica.cli.printing import show


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
def report(folder: Path) -> None:
    """Rebuild a folder's report, tables and figures. Needs neither R nor Java."""
    from mie_replica.studies.catalogue import outdated_scores, write_report

    show(write_report(folder, outdated_scores(folder)))


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
@click.option("--sample", type=click.IntRange(min=1), default=60, show_default=True, help="How many tasks.")
@click.option("--all", "everything", is_flag=True, help="Every task.")
@click.option("--seed", type=int, default=0, show_default=True, help="Draws the sample.")
@click.option("--data-dir", type=options.FOLDER, help="Where the run's tables are now.  [default: where they were]")
@options.jobs
def verify(folder: Path, sample: int, everything: bool, seed: int, data_dir: Path | None, jobs: int | None) -> int:
    """Recompute a sample of a run's tasks with the stock calls, and compare them."""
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
            f"Recomputed {found.recomputed:,} of {found.stored:,} tasks with the stock calls, "
            f"and checked {found.checked_scores:,} scores in results.csv against their tasks."
        )
    if bare := found.scores - found.checked_scores:
        show(f"Of the {bare:,} scores that have no stored task, computed {found.recomputed_scores:,} again.")
    if found.from_other_code:
        show(f"{found.from_other_code:,} scores came from other code than today's, and were not checked.")
    if not found.findings:
        show("All are identical, but for Amelia's numbers, which may differ by up to 1e-6 standard deviations.")
        return 0
    show(f"Differences: {len(found.findings):,}. The first:", found.findings[0])
    return 1

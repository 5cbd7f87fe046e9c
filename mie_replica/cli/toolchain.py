"""mie setup, mie doctor."""

from pathlib import Path

import click

from mie_replica.cli import options
from mie_replica.cli.printing import show, show_table


@click.command()
@click.option(
    "--fetch", type=options.PATH, metavar="DIR", help="Only download the files into DIR, for a machine with no network."
)
@click.option(
    "--from",
    "fetched",
    type=options.FOLDER,
    metavar="DIR",
    help="Install from a folder that --fetch filled, with no network.",
)
def setup(fetch: Path | None, fetched: Path | None) -> None:
    """Install the exact versions of R, Java and Weka that mie uses.

    They go into your cache folder, or into the folder that the variable MIE_HOME names. This needs no root. The first
    command that needs them installs them too.
    """
    from mie_replica.toolchain import ensure
    from mie_replica.toolchain.install import fetch_all

    if fetch and fetched:
        raise click.UsageError("Give --fetch on the machine with a network, and --from on the other.")
    if fetch:
        fetch_all(fetch)
        show(f"Copy {fetch} to the other machine, and run `mie setup --from DIR` there.")
    else:
        show(f"The toolchain is ready in {ensure(fetched).root}")


@click.command()
def doctor() -> int:
    """Check that R, Java and Weka work, and show their versions."""
    from mie_replica.engine import machine
    from mie_replica.engine.doctor import findings
    from mie_replica.toolchain import ensure

    root, found = ensure().root, list(findings())
    rows = ((each.part, each.version, "ok" if each.healthy else "FAILED", each.outcome) for each in found)
    show_table(("Part", "Version", "State", "Check"), rows)
    show(f"Toolchain: {root}", f"Machine: {machine.arithmetic()}")
    if all(each.healthy for each in found):
        return 0
    show(f"To repair it, delete {root} and run `mie setup`.")
    return 1

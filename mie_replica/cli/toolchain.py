"""mie setup, mie doctor."""

import click

from mie_replica.cli.printing import show, show_table


@click.command()
def setup() -> None:
    """Install the locked R, Java and Weka. MIE_HOME moves them from your cache folder."""
    from mie_replica.toolchain import ensure

    show(f"The toolchain is ready in {ensure().root}")


@click.command()
def doctor() -> int:
    """Show each part of the toolchain with its version, and run it."""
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

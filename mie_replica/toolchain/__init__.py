"""The locked R, Java and Weka, and their installer."""

from pathlib import Path

from mie_replica.toolchain.environment import enter, run
from mie_replica.toolchain.paths import Toolchain, home, toolchain
from mie_replica.toolchain.requirements import check_system

__all__ = ["activate", "ensure", "home", "rscript"]


def ensure(fetched: Path | None = None) -> Toolchain:
    """The toolchain, set up first where it has to be: from the folder `fetched`, or else from the network."""
    tools = toolchain()
    check_system(tools)
    if tools.unfinished():
        from mie_replica.toolchain.install import install  # Slow to import, and seldom needed.

        install(tools, fetched)
    return tools


def activate() -> Toolchain:
    """Call before importing rpy2 or starting the JVM."""
    tools = ensure()
    enter(tools)
    return tools


def rscript(code: str, *arguments: str) -> str:
    """What a plain `Rscript` prints."""
    tools = ensure()
    return run(tools, tools.r_home / "bin" / "Rscript", "--vanilla", "-e", code, *arguments)

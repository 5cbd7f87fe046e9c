"""The locked R, Java and Weka, and their installer."""

from mie_replica.toolchain.environment import enter, run
from mie_replica.toolchain.install import ensure
from mie_replica.toolchain.paths import Toolchain, home

__all__ = ["activate", "ensure", "home", "rscript"]


def activate() -> Toolchain:
    """Call before importing rpy2 or starting the JVM."""
    tools = ensure()
    enter(tools)
    return tools


def rscript(code: str, *arguments: str) -> str:
    """What a plain `Rscript` prints."""
    tools = ensure()
    return run(tools, tools.r_home / "bin" / "Rscript", "--vanilla", "-e", code, *arguments)

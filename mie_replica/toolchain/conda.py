"""Lays out conda packages from their archives, with neither conda nor a solver."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

import rattler
from rattler.install import InstallerReporter


class Counter(InstallerReporter):
    def __init__(self, total: int, tell: Callable[[str], None]) -> None:
        self.done, self.total, self.tell = 0, total, tell

    def on_transaction_operation_complete(self, operation: int) -> None:
        self.done += 1
        self.tell(f"Installed {self.done} of {self.total}")


def install_packages(archives: Sequence[Path], prefix: Path, cache: Path, tell: Callable[[str], None]) -> None:
    """Those that `cache` holds unpacked are not unpacked again."""

    async def install() -> None:
        records = await asyncio.gather(*map(rattler.RepoDataRecord.from_package_archive, archives))
        await rattler.install(records, prefix, cache_dir=cache, reporter=Counter(len(records), tell))  # type: ignore[abstract]

    asyncio.run(install())

"""Lays out the locked conda-forge packages, with neither conda nor a solver."""

import asyncio
from collections.abc import Callable
from pathlib import Path

import rattler
from rattler.install import InstallerReporter

from mie_replica.errors import InputError
from mie_replica.toolchain.lock import CHANNEL, SUBDIRS, locked


class Counter(InstallerReporter):
    def __init__(self, count: Callable[[], None]) -> None:
        self.count = count

    def on_transaction_operation_complete(self, operation: int) -> None:
        self.count()


async def locked_records(cache: Path) -> list[rattler.RepoDataRecord]:
    packages = locked()["conda"]
    found = await rattler.Gateway(cache_dir=cache).query([CHANNEL], SUBDIRS, list(packages), recursive=False)
    by_checksum = {record.sha256.hex(): record for subdir in found for record in subdir if record.sha256}
    for name, package in packages.items():
        if package["sha256"] not in by_checksum:
            raise InputError(f"{CHANNEL} does not offer {name} {package['version']} with the locked checksum")
    return [by_checksum[package["sha256"]] for package in packages.values()]


def install_packages(prefix: Path, cache: Path, count: Callable[[], None]) -> None:
    """Each archive is verified against its checksum. Those already in `cache` are not fetched again."""

    async def install() -> None:
        records = await locked_records(cache / "index")
        await rattler.install(records, prefix, cache_dir=cache / "packages", reporter=Counter(count))  # type: ignore[abstract]

    asyncio.run(install())

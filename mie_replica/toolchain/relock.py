"""Writes lock.json and archives.json anew: `python -m mie_replica.toolchain.relock`.

For maintainers; a new lock can change results.
"""

import asyncio
import json
from typing import Final

import rattler

from mie_replica.toolchain.lock import ARCHIVES_FILE, CHANNEL, LOCK_FILE

SUBDIRS: Final = ("linux-64", "noarch")
OLDEST_SYSTEM = {"__glibc": "2.17", "__linux": "3.10", "__unix": "0"}
# No later R solves with all three imputers.
SOLVED = (
    *("r-base=4.2.3", "r-mice=3.16.0", "r-amelia=1.8.0", "r-randomforest=4.7_1.1"),
    *("r-ranger", "r-dorng", "r-rdpack", "r-foreach", "r-iterators", "openjdk=21"),
)
# Built for another R, so no solver accepts them. The first two are pure R; of CDM only the data is read.
UNSOLVED = (
    "r-missforest ==1.6.1 r45hc72bb7e_0",
    "r-itertools ==0.1_3 r43hc72bb7e_1006",
    "r-cdm ==8.3_14 r45h3704496_0",
)


async def records() -> list[rattler.RepoDataRecord]:
    system = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
        for name, version in OLDEST_SYSTEM.items()
    ]
    solved = await rattler.solve([CHANNEL], SOLVED, platforms=SUBDIRS, virtual_packages=system)
    unsolved = await rattler.Gateway().query([CHANNEL], SUBDIRS, UNSOLVED, recursive=False)
    return solved + [record for subdir in unsolved for record in subdir]


if __name__ == "__main__":
    lock, chosen = json.loads(LOCK_FILE.read_text()), asyncio.run(records())
    lock["conda"] = {
        record.name.normalized: {"version": str(record.version), "build": str(record.build), "sha256": digest.hex()}
        for record in chosen
        if (digest := record.sha256)
    }
    archives = {record.name.normalized: f"{record.subdir}/{record.file_name}" for record in chosen}
    for path, content in ((LOCK_FILE, lock), (ARCHIVES_FILE, archives)):
        path.write_text(json.dumps(content, indent=1, sort_keys=True) + "\n")

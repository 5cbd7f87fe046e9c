"""One scenario's training and test rows as files, for checking in Weka itself."""

from pathlib import Path

from mie_replica.data.writers import write_arff, write_csv
from mie_replica.engine.graph import View
from mie_replica.engine.in_memory import materialise
from mie_replica.errors import InputError
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.protocol import with_gaps
from mie_replica.studies.mie2020.rules import RULES
from mie_replica.studies.mie2020.split import split
from mie_replica.studies.study import match

FILES = {f"{part}.{ending}" for part in ("train", "test") for ending in ("csv", "arff")}


def export(name: str, scenario: int, repeat: int, protocol: str, data_dir: Path | None, folder: Path) -> list[Path]:
    dataset, rules = DATASETS[match("dataset", name, DATASETS)], RULES[protocol]
    present = {path.name for path in folder.glob("*")} & FILES
    if present and not all(is_ours(folder / f"{Path(file).stem}.arff") for file in present):
        raise InputError(f"{folder / min(present)} exists and is not an earlier export; choose another --out.")
    train: View
    train, test = split(dataset, data_dir, rules.intended_targets)
    if scenario:
        train = with_gaps(dataset, train, scenario, repeat, rules.authors_gaps)
    tables = materialise([train, test])
    folder.mkdir(parents=True, exist_ok=True)
    for part, table in zip(("train", "test"), tables, strict=True):
        write_arff(table, folder / f"{part}.arff", f"mie-replica-{dataset.name}-scenario-{scenario}-repeat-{repeat}")
        write_csv(table, folder / f"{part}.csv")
    return sorted(folder / file for file in FILES)


def is_ours(arff: Path) -> bool:
    if not arff.is_file():
        return False
    with arff.open("rb") as file:
        return b"mie-replica-" in file.readline()

"""A selection's datasets: those that its study has built in, and files."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from mie_replica.data.table import Table
from mie_replica.engine.graph import Shape, Source
from mie_replica.errors import InputError
from mie_replica.experiment.values import Dataset
from mie_replica.studies.study import Selection, Study


def printable_stem(path: Path) -> str:
    return "".join(character if character.isprintable() else "?" for character in path.stem)


def name_of(path: Path, built_in: Collection[str]) -> str:
    """The stem, unless that would pass for a built-in dataset, or start a formula in a spreadsheet."""
    stem = printable_stem(path)
    return stem if stem[:1].isalnum() and stem.lower().replace("-", "_") not in built_in else f"file {stem}"


def as_recorded(line: Mapping[str, Any], study: Study, path: Path, selection: Selection) -> Dataset:
    """A file's dataset from its row in datasets.csv. Its keys follow from that, and only a task needs the file."""

    def load() -> Table:
        assert study.from_file
        source = study.from_file(path, selection).source
        if source.fingerprint != line["fingerprint"]:
            raise InputError(f"{path} has changed since it was run as {line['dataset']}; restore the earlier file.")
        return source.load()

    features, incomplete = int(line["features"]), int(line.get("incomplete_features") or 0)
    size = Shape(int(line["rows"]), features, 0, features, int(line["classes"]), incomplete)
    return Dataset(line["dataset"], Source(line["fingerprint"], size=size, load=load), line)


def find_datasets(
    study: Study, selection: Selection, base: Path = Path(), recorded: Collection[Mapping[str, Any]] = ()
) -> list[Dataset]:
    """Paths start from `base`. A file that is not there is looked for, by its name, in --data-dir."""
    data_dir = base / selection.data_dir if selection.data_dir else None
    files = {line["dataset"]: line for line in recorded if line["dataset"] not in study.built_in}

    def find(typed: str) -> Dataset:
        if typed in study.built_in or not study.from_file:
            return study.built_in[typed](data_dir)
        path = base / os.path.expanduser(typed)  # noqa: PTH111 (Path's raises on an unknown user)
        if data_dir and not path.exists():
            path = data_dir / path.name
        line = files.get(f"file {printable_stem(path)}") or files.get(printable_stem(path))
        return as_recorded(line, study, path, selection) if line else study.from_file(path, selection)

    found: dict[str, tuple[str, Dataset]] = {}
    for typed in selection.datasets:
        dataset = find(typed)
        first, namesake = found.setdefault(dataset.name, (typed, dataset))
        if namesake.source != dataset.source:
            raise InputError(f"{first} and {typed} differ, but both would be called {dataset.name}; rename one.")
    return [dataset for _, dataset in found.values()]

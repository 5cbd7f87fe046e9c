"""A user's complete dataset, for the paper's protocol."""

from pathlib import Path

from mie_replica.data.sheet import quoted
from mie_replica.engine.graph import Source
from mie_replica.errors import InputError
from mie_replica.experiment.values import Dataset
from mie_replica.studies.files import name_of
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.study import Selection

FEWEST_ROWS = 10


def from_file(path: Path, selection: Selection) -> Dataset:
    # The reader is slow to import.
    from mie_replica.data.reader import ReadOptions, read_table
    from mie_replica.model.checks import labelled_rows

    try:
        reading = read_table(path, ReadOptions(**selection.reading), selection.target or -1)
        if incomplete := [name for name, kind, gaps, _ in reading.summary() if gaps and kind != "ignored"]:
            raise InputError(
                f"Values are missing in {quoted(incomplete)[1:-1]}. The study removes values from a complete dataset; "
                "for one that has missing values, use `mie evaluate`"
            )
        table = labelled_rows(reading.table, rows_per_class=2)
        if len(table) < FEWEST_ROWS:
            raise InputError(f"It has {len(table)} rows, and the study needs {FEWEST_ROWS}")
    except InputError as error:
        raise InputError(f"{path}: {str(error).rstrip('.')}.") from error
    source = Source.of(table)
    kind = {0: "numerical", source.shape.features: "categorical"}.get(source.shape.nominal, "mixed")
    note = f"Not one of the paper's. The class is {reading.schema.target}."
    if ignored := [field.name for field in reading.schema.fields if field.kind == "ignored"]:
        note += f" Left out: {', '.join(ignored)}."
    return Dataset(name_of(path, DATASETS), source, {"kind": kind, "note": note, "fingerprint": source.fingerprint})

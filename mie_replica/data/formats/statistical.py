"""The files of SPSS, Stata and SAS. What they declare as missing is missing."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from mie_replica.data.formats.frames import cell_texts, frame_sheet
from mie_replica.data.options import MAX_CELLS, MAX_ROWS, check_bytes, check_size
from mie_replica.data.sheet import Sheet, tidy
from mie_replica.errors import InputError

READERS: dict[str, Callable[..., Any]] = {
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".por": pyreadstat.read_por,
    ".dta": pyreadstat.read_dta,
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".xpt": pyreadstat.read_xport,
}


def read_statistical(path: Path) -> Sheet:
    suffix = path.suffix.lower()
    read = partial(READERS[suffix], path)
    try:
        _, about = read(metadataonly=True)
        rows, columns = about.number_rows or 0, about.number_columns
        check_size(rows, columns)
        check_bytes(rows * sum(about.variable_storage_width.values()))
        # Some of the formats do not say how many rows they have.
        read = partial(read, row_limit=min(MAX_ROWS, MAX_CELLS // max(columns, 1)) + 1)
        frame, about = read()
        times = [name for name in frame if pd.api.types.infer_dtype(frame[name]) == "time"]
        if times and suffix != ".dta":  # As times of day, durations would lose their whole days.
            seconds, _ = read(usecols=times, disable_datetime_conversion=True)
            frame = frame.assign(**{name: pd.to_timedelta(seconds[name], unit="s") for name in times})
        value_labels = about.variable_value_labels or _catalogue_labels(path, about.variable_to_label)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError(f"{path} cannot be read as a {suffix} file: {error}. Save it again, or as CSV") from error
    single = [name for name, kind in about.readstat_variable_types.items() if kind == "float"]
    frame = frame.astype({name: "float32" for name in single if frame[name].dtype.kind == "f"})
    labels = {j: _distinct(value_labels[name]) for j, name in enumerate(frame.columns) if name in value_labels}
    return replace(frame_sheet(frame), labels=labels)


def _catalogue_labels(path: Path, formats: Mapping[str, str]) -> dict[str, Any]:
    """SAS keeps the labels in a second file."""
    for catalogue in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
        if path.suffix.lower() == ".sas7bdat" and catalogue.is_file():
            labels = pyreadstat.read_sas7bcat(catalogue)[1].value_labels
            return {name: labels[form] for name, form in formats.items() if form in labels}
    return {}


def _distinct(labels: Mapping[Any, str]) -> dict[str, str]:
    """Two codes that share a label stay two levels."""
    by_code = dict(zip(cell_texts(list(labels)), map(tidy, labels.values()), strict=True))
    uses = Counter(by_code.values())
    return {code: label if uses[label] == 1 else f"{label} ({code})" for code, label in by_code.items() if label}

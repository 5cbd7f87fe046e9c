"""A Parquet file, or a folder of them. Its size once read is known before it is read."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.compute
import pyarrow.dataset
import pyarrow.parquet

from mie_replica.data.formats.frames import frame_sheet
from mie_replica.data.options import check_bytes, check_size
from mie_replica.data.sheet import Sheet, quoted
from mie_replica.errors import InputError

ROWS_AT_ONCE = 4096


def read_parquet(path: Path) -> Sheet:
    try:
        dataset = pyarrow.dataset.dataset(path, partitioning="hive" if path.is_dir() else None)
        check_size(dataset.count_rows(), len(dataset.schema))
        schemas = [part.physical_schema for part in dataset.get_fragments()]
        if len({frozenset(schema.names) for schema in schemas}) > 1:
            raise InputError(f"The files in {path} differ in their columns. Give a folder that holds one dataset")
        schema = pyarrow.unify_schemas([dataset.schema, *schemas], promote_options="permissive")
        if nested := [field.name for field in schema if pyarrow.types.is_nested(field.type)]:
            raise InputError(f"Column {quoted(nested[0])} holds lists or records. Save a copy without it")
        total = 0
        for size in (size for file in dataset.files for size in _sizes(file)):
            total += size
            check_bytes(total)
        frame = dataset.replace_schema(schema).to_table().to_pandas(integer_object_nulls=True)
    except pyarrow.ArrowException as error:
        raise InputError(f"{path} is not a Parquet file or folder, or is damaged. Save it again") from error
    return frame_sheet(frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame)


def _sizes(file: str) -> Iterator[int]:
    """Bytes that add up to the file's size in memory. A repeated text is stored once, but counts in every row."""
    metadata = pyarrow.parquet.read_metadata(file)
    groups = [metadata.row_group(k) for k in range(metadata.num_row_groups)]
    check_bytes(sum(group.total_byte_size for group in groups))
    for j, column in enumerate(metadata.schema):
        if column.physical_type != "BYTE_ARRAY":
            yield metadata.num_rows * (column.length or 8)
            continue
        # Arrow cannot read a text that is stored as a change to the one before it into a dictionary.
        as_changes = any("DELTA" in encoding for group in groups for encoding in group.column(j).encodings)
        with pyarrow.parquet.ParquetFile(file, metadata=metadata, read_dictionary=[] if as_changes else [j]) as source:
            for batch in source.iter_batches(ROWS_AT_ONCE, columns=[column.name]):
                yield _size(batch.column(0))


def _size(texts: Any) -> int:
    if not pyarrow.types.is_dictionary(texts.type):
        return int(texts.nbytes)
    return int(pyarrow.compute.binary_length(texts.dictionary).take(texts.indices).sum().as_py() or 0)

"""A random dataset, in every format, is read back with every row and value, or is refused."""

import numpy as np
import pandas as pd
import pytest
from random_datasets import WRITERS, options_for, random_dataset, written

from mie_replica.data.reader import read_sheet, read_table
from mie_replica.errors import InputError

SEEDS = range(12)


def assert_holds(table, frame):
    assert len(table) == len(frame)
    for column, values, (_, expected) in zip(table.columns, table.values.T, frame.items(), strict=True):
        assert np.isnan(values).tolist() == expected.isna().tolist()
        values, expected = values[~np.isnan(values)], expected.dropna()
        if expected.dtype.kind == "M":
            assert pd.to_datetime(values, unit="s").tolist() == expected.tolist()
        elif expected.dtype.kind == "f":
            assert values == pytest.approx(expected.to_numpy(), rel=1e-12)
        else:
            assert [column.levels[int(code)] for code in values] == expected.tolist()


@pytest.mark.parametrize("name", WRITERS)
def test_every_row_and_value_comes_back_and_reads_alone_as_among_others(name, tmp_path):
    options, refused = options_for(name), 0
    for seed in SEEDS:
        frame = random_dataset(seed)
        try:
            reading = read_table(written(frame, tmp_path, name), options, target=-1)
        except InputError as error:
            assert "row " in str(error).lower()
            refused += 1
            continue
        assert_holds(reading.table, frame)
        for row in (0, len(frame) - 2, len(frame) - 1):
            alone = read_sheet(written(frame.iloc[[row]], tmp_path, name), options)
            assert_holds(reading.schema.encode(alone, options).table, frame.iloc[[row], :-1])
    assert refused <= len(SEEDS) / 2

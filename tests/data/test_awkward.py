"""The reading side of the 30 awkward tables."""

import json
from pathlib import Path

import numpy as np
import pytest
from own_tables import rows_of

from mie_replica.data.reader import ReadOptions, Schema, read_table
from mie_replica.errors import InputError

FOLDER = Path(__file__).parents[1] / "awkward"
READABLE = sorted(path.stem for path in FOLDER.glob("*.csv") if path.stem != "infinite_values")


def read(name):
    return read_table(FOLDER / f"{name}.csv", target="LABEL")


@pytest.mark.parametrize("name", READABLE)
def test_only_empty_cells_are_gaps_and_a_completed_copy_changes_nothing_else(name, tmp_path):
    reading, original = read(name), rows_of(FOLDER / f"{name}.csv")
    table = reading.table
    modelled = [reading.sheet.position(column.name) for column in table.columns]
    assert (table.gaps == (original[1:, modelled] == "")).all()

    means = np.nanmean(table.values, axis=0)
    fills = np.where([column.nominal for column in table.columns], 0, means)
    reading.completed(table.with_values(np.where(table.gaps, fills, table.values))).write(tmp_path / "t.csv")
    assert ((rows_of(tmp_path / "t.csv") != original) <= (original == "")).all()

    again = read_table(tmp_path / "t.csv", ReadOptions(missing=("",)), "label")
    assert again.schema == reading.schema
    assert not again.table.gaps[:, :-1].any()
    assert (again.table.gaps[:, -1] == table.gaps[:, -1]).all()
    for j in np.flatnonzero(table.gaps[:, :-1].any(axis=0)):
        assert again.table.values[table.gaps[:, j], j] == pytest.approx(fills[j], rel=0.05, abs=0)


@pytest.mark.parametrize("name", READABLE)
def test_a_schema_survives_json_and_reads_the_rows_again(name):
    reading = read(name)
    schema = Schema.from_dict(json.loads(json.dumps(reading.schema.to_dict())))
    assert schema == reading.schema
    np.testing.assert_array_equal(schema.encode(reading.sheet).table.values, reading.table.values[:, :-1])


READINGS = """\
empty_column | notes | ignored | empty
identifier_column | record_id | ignored | identifier
identifier_column | row | ignored | row numbers
many_levels | district | nominal | 60 levels
duplicate_column_names | score (2) | numeric |
level_spelled_na | region | nominal | 'EU', 'NA', 'SA'
question_mark_level | vote | nominal | '?'
boolean_columns | insured | nominal | 'FALSE', 'TRUE'
boolean_columns | flag | nominal | '0', '1'
date_columns | logged_at | date | %Y-%m-%d %H:%M:%S
big_integers | ticks | numeric | whole numbers
numeric_labels | label | target | '1', '2', '10'
"""


@pytest.mark.parametrize("line", READINGS.splitlines())
def test_how_a_column_is_read(line):
    name, column, kind, description = map(str.strip, line.split("|"))
    (row,) = [row for row in read(name).summary() if row[0] == column]
    assert row[1] == kind
    assert description in row[3]


def test_a_clash_of_names_is_reported():
    assert read("duplicate_column_names").notes() == ["2 columns are named 'score'; later ones get a number"]
    assert read("no_missing").notes() == []


def test_an_infinite_value_is_refused():
    with pytest.raises(InputError, match="'ratio' has 'Inf' in row 2, which is infinite"):
        read("infinite_values")

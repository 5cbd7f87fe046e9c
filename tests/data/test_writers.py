import csv
import re

import numpy as np
import pytest

from mie_replica import toolchain
from mie_replica.data.table import Column, Table
from mie_replica.data.writers import write_arff, write_csv
from mie_replica.toolchain.environment import run

LEVELS = ("?", "a b", "o'clock", '5" disc', "a\\n", "50%", "{x}", "x,y", "größe", "two\nlines", "1")


@pytest.fixture
def table():
    numbers = [3, -0.5, 0.1 + 0.2, 1e-19, 2.5e22, np.nan, 1 / 3, 2.0**53, 0, -7, 123456.789012345]
    values = np.array([[*numbers, 1], [*range(len(LEVELS)), np.nan]]).T
    return Table(values, (Column("mass (kg), 'net'"), Column("class", LEVELS)))


def test_csv_reads_back_exactly(table, tmp_path):
    write_csv(table, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == [column.name for column in table.columns]
    assert [row[1] for row in rows] == [*LEVELS, ""]
    assert (rows[0][0], rows[5][0]) == ("3", "")
    np.testing.assert_array_equal([float(row[0] or "nan") for row in rows], table.values[:, 0])


def test_wekas_command_line_reads_the_same_data(table, tmp_path):
    write_arff(table, tmp_path / "t.arff", "a table")
    tools = toolchain.ensure()
    java = (tools.java_home / "bin" / "java", "-cp", tools.weka_jar)
    printed = run(tools, *java, "weka.filters.AllFilter", "-decimal", "60", "-i", tmp_path / "t.arff")
    numbers, labels = zip(*(line.split(",", 1) for line in printed.split("@data")[1].strip().splitlines()), strict=True)
    np.testing.assert_array_equal([float(text.replace("?", "nan")) for text in numbers], table.values[:, 0])
    unescaped = [re.sub(r"\\(.)", lambda match: match[1].replace("n", "\n"), text.strip("'")) for text in labels]
    assert unescaped[:-1] == list(LEVELS)
    assert (labels[0], labels[-1]) == ("'?'", "?")

"""Files as other programs write them, where a plain reading would be silently wrong."""

import numpy as np
import pandas as pd

from mie_replica.data.reader import ReadOptions, read_sheet, read_table


def saved(tmp_path, columns, **options):
    pd.DataFrame(columns).to_csv(tmp_path / "t.csv", index=False, **options)
    return tmp_path / "t.csv"


def test_a_numeric_mark_of_a_gap_matches_by_value(tmp_path):
    path = saved(tmp_path, {"a": [1.5, -999, 2.25], "b": [-999.5, 1, -999]}, float_format="%.3f")
    reading = read_table(path, ReadOptions(missing=("-999", "unknown")))
    assert reading.table.gaps.tolist() == [[False, False], [True, False], [False, True]]
    assert reading.notes() == ["No cell holds what --missing names: 'unknown'"]


def test_whole_numbers_that_pandas_spells_with_a_point_stay_whole(tmp_path):
    reading = read_table(saved(tmp_path, {"kids": [1, None, 4], "dose": [0.5, None, 2], "x": list("aba")}))
    filled = reading.table.with_values(np.nan_to_num(reading.table.values, nan=2.7))
    assert reading.completed(filled).cells[1].tolist() == ["3.0", "2.7", "b"]


def test_a_running_number_from_any_start_is_no_feature(tmp_path):
    path = saved(tmp_path, {"patient": range(1001, 1021), "x": np.arange(20) % 3, "y": ["a"] * 10 + ["b"] * 10})
    assert [field.name for field in read_table(path, target="y").schema.features] == ["x"]


def test_a_dot_among_small_numbers_is_missing(tmp_path):
    reading = read_table(saved(tmp_path, {"kids": list("01.23"), "x": list("ababa")}))
    assert reading.summary()[0][1:3] == ("numeric", 1)


def test_a_blank_line_in_one_column_keeps_its_place(tmp_path):
    (tmp_path / "t.csv").write_text("dose\n1.5\n\n-2.0\n\n0.3\n\n")
    assert read_sheet(tmp_path / "t.csv").with_empty_rows().cells.ravel().tolist() == ["1.5", "", "-2.0", "", "0.3"]


def test_a_last_case_with_only_its_name_is_no_footnote(tmp_path):
    (tmp_path / "t.csv").write_text("name,a,b,c\nAl A,1,2,3\nBo B,4,5,6\nCy C,7,8,9\nDi D,,,\n")
    assert len(read_sheet(tmp_path / "t.csv")) == 4

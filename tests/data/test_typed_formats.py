"""What SPSS, Stata, SAS, Parquet and workbooks declare, and how large they are once read."""

import zipfile
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from mie_replica.data import options
from mie_replica.data.reader import ReadOptions, read_sheet, read_table
from mie_replica.errors import InputError

SURVEY = pd.DataFrame({"sex": [1.0, 2, 9, 1, 2], "pain": [1.0, 3, 4, 5, 7], "pay": [10.0, -1, 30, -2, 50]})
LABELS = {"sex": {1: "male", 2: "female", 9: "refused"}, "pain": {1: "none", 7: "worst"}}


def spss(path, frame):
    missing = {"sex": [9], "pay": [{"lo": -5, "hi": -1}]}
    pyreadstat.write_sav(frame, path, variable_value_labels=LABELS, missing_ranges=missing)
    return path


def workbook(path, rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)
    return path


def test_spss_labels_and_declared_missing_codes(tmp_path):
    table = read_table(spss(tmp_path / "t.sav", SURVEY)).table
    assert [column.levels for column in table.columns] == [("female", "male"), None, None]
    nan = np.nan
    np.testing.assert_array_equal(table.values.T, [[1, 0, nan, 1, 0], [1, 3, 4, 5, 7], [10, nan, 30, nan, 50]])


def test_a_new_row_whose_scale_has_a_label_is_still_a_number(tmp_path):
    schema = read_table(spss(tmp_path / "t.sav", SURVEY)).schema
    assert schema.encode(read_sheet(spss(tmp_path / "new.sav", SURVEY[:1]))).table.values.tolist() == [[1, 1, 10]]


def test_stata_labels_and_a_code_named_as_missing(tmp_path):
    frame = SURVEY.astype({"sex": int, "pain": int}).assign(pay=np.float32([0.1, 0.2, 0.3, 0.4, 0.7]))
    frame.to_stata(tmp_path / "t.dta", write_index=False, value_labels=LABELS)
    assert read_table(tmp_path / "t.dta").table.columns[0].levels == ("female", "male", "refused")
    table = read_table(tmp_path / "t.dta", ReadOptions(missing=("sex=9",))).table
    np.testing.assert_array_equal(table.values[2], [np.nan, 4, 0.3])


def test_an_spss_duration_keeps_its_whole_days(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"stay": [90.0, 100_000]}), tmp_path / "t.sav", variable_format={"stay": "TIME8"})
    assert read_table(tmp_path / "t.sav").table.values.ravel().tolist() == [90, 100_000]


def test_merged_titles_and_footnotes_stay_out_of_the_table(tmp_path):
    rows = [["Wards"], ["ward", "am", "pm"], [1, 5, 6], [None, 7], [2, 8, 9], [], ["Counted by hand"]]
    reading = read_table(workbook(tmp_path / "t.xlsx", rows, ["A1:C1", "A3:A4", "B4:C4", "A7:C7"]))
    assert reading.table.values.tolist() == [[1, 5, 6], [1, 7, 7], [2, 8, 9]]


def test_a_workbooks_stored_values_need_no_notation(tmp_path):
    (tmp_path / "t.csv").write_text("x;day;stay\n1.000,5;31/01/1970;0:00:01\n2,5;01/01/1970;0:00:02\n")
    rows = [["x", "day", "stay"], [1.234, date(1970, 1, 2), timedelta(hours=25)], ["NA", None, timedelta(0)]]
    table, _ = read_table(tmp_path / "t.csv").schema.encode(read_sheet(workbook(tmp_path / "t.xlsx", rows)))
    np.testing.assert_array_equal(table.values, [[1.234, 86400, 90_000], [np.nan, np.nan, 0]])


def test_a_parquet_folder_with_partitions(tmp_path):
    pd.DataFrame({"x": [1.5, 2.5, 3.5], "site": ["a", "b", "b"]}).to_parquet(tmp_path / "t", partition_cols=["site"])
    assert read_sheet(tmp_path / "t").cells.tolist() == [["1.5", "a"], ["2.5", "b"], ["3.5", "b"]]
    pd.DataFrame({"x": [1.0], "more": [2]}).to_parquet(tmp_path / "t" / "site=b" / "z.parquet")
    with pytest.raises(InputError, match="differ in their columns"):
        read_sheet(tmp_path / "t")


def test_lists_in_parquet_are_refused(tmp_path):
    pq.write_table(pa.table({"x": [1], "tags": [[1, 2]]}), tmp_path / "t.parquet")
    with pytest.raises(InputError, match="'tags' holds lists"):
        read_sheet(tmp_path / "t.parquet")


def shared_texts(path, frame):
    """Excel stores a repeated text once."""
    plain = workbook(path.with_name("plain.xlsx"), [["note"]])
    cells = "".join(f'<row r="{k}"><c r="A{k}" t="s"><v>0</v></c></row>' for k in range(1, len(frame) + 1))
    own = {
        "xl/sharedStrings.xml": f"<sst><si><t>{frame['note'][0]}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | own).items():
            new.writestr(name, content)


COMPRESSED = {
    "dictionary.parquet": lambda path, frame: frame.to_parquet(path),
    "plain.parquet": lambda path, frame: frame.to_parquet(path, use_dictionary=False, compression="zstd"),
    "changes.parquet": lambda path, frame: frame.to_parquet(
        path, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    ),
    "inline.xlsx": lambda path, frame: frame.to_excel(path),
    "shared.xlsx": shared_texts,
    "t.zsav": lambda path, frame: pyreadstat.write_sav(frame, path, compress=True),
}


@pytest.mark.parametrize("name", COMPRESSED)
def test_the_limit_is_on_the_size_once_read(tmp_path, monkeypatch, name):
    COMPRESSED[name](tmp_path / name, pd.DataFrame({"note": ["x" * 200] * 1000}))
    monkeypatch.setattr(options, "MAX_BYTES", 100_000)
    assert (tmp_path / name).stat().st_size < options.MAX_BYTES
    with pytest.raises(InputError, match="once read"):
        read_sheet(tmp_path / name)


@pytest.mark.parametrize(("name", "write"), [("t.xpt", pyreadstat.write_xport), ("t.dta", pyreadstat.write_dta)])
def test_the_limit_on_rows(tmp_path, monkeypatch, name, write):
    write(SURVEY, tmp_path / name)
    monkeypatch.setattr(options, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="more than 3 rows"):
        read_sheet(tmp_path / name)

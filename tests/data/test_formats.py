"""Every saved form of a table gives the clean file's result, or a message that names the cause."""

import io
import json
import zipfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mie_replica.data import options
from mie_replica.data.reader import ReadOptions, read_sheet, read_table
from mie_replica.data.writers import write_arff
from mie_replica.errors import InputError

AWKWARD = Path(__file__).parents[1] / "awkward"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CLEAN = "mass,count,colour,label\n1.5,3,röd,yes\n,4,blue,no\n2.25,,,yes\n0.5,6,blue,no\n"
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
KEEL = """@relation t
@attribute mass real [0.5, 2.25]
@attribute count integer[3,6]
@attribute colour{röd, blue}
@attribute label {yes, no}
@inputs mass, count, colour
@outputs label
@data
1.5, 3, röd, yes
<null>, 4, blue, no
2.25, ?, ?, yes % unsure
{0 0.5, 1 6, 2 'blue', 3 no}
"""
FORMS = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": "Survey, spring\n\n" + CLEAN,
    "padded title": "Survey,,,\n,,,\n" + CLEAN,
    "comment": "# by hand, 3 May, twice\n" + CLEAN,
    "blank rows": HEADER + "\n,,,\n".join(ROWS) + "\n\n",
    "footnote": CLEAN + "\nSource: a survey\n",
    "padded footnotes": CLEAN + ",,,\nSource: a survey,,,\nAll in kg,,,\n",
    "total and footnote": CLEAN + "Total,13,,\n\nSource: a survey,,,\n",
    "spaces around quotes": CLEAN.replace("blue", ' "blue" '),
    "total": CLEAN + "Total,13,,\n",
    "joined files": HEADER + ROWS[0] + HEADER + "".join(ROWS[1:]),
    "stray spaces": CLEAN.replace(",", " , "),
    "closing separator": HEADER + "".join(ROWS).replace("\n", ",\n"),
    "decomposed accent": CLEAN.replace("ö", "o\u0308"),
    "NA for gaps": CLEAN.replace("\n,", "\nNA,").replace(",,,", ",NA,NA,"),
    "spaces": CLEAN.replace("\n,", "\n?,").replace(",,,", ",?,?,").replace(",", "  "),
    "KEEL": KEEL,
}


def saved(folder, content, name="t.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def assert_same(reading, expected):
    assert reading.table.columns == expected.table.columns
    np.testing.assert_array_equal(reading.table.values, expected.table.values)


def workbook(**sheets):
    """A minimal .xlsx file."""

    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        main = f'<Relationship Type="{OFFICE}/officeDocument"'
        archive.writestr("_rels/.rels", f'<Relationships>{main} Id="main" Target="xl/workbook.xml"/></Relationships>')
        listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{OFFICE}"><sheets>{listed}</sheets></workbook>')
        links = "".join(
            f'<Relationship Id="{name}" Type="{OFFICE}/worksheet" Target="worksheets/{name}.xml"/>' for name in sheets
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, rows in sheets.items():
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            archive.writestr(f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")
    return buffer.getvalue()


@pytest.fixture
def clean(tmp_path):
    return read_table(saved(tmp_path, CLEAN, "clean.csv"), target="label")


def test_the_clean_file(clean):
    expected = [[1.5, 3, 1, 1], [np.nan, 4, 0, 0], [2.25, np.nan, np.nan, 1], [0.5, 6, 0, 0]]
    np.testing.assert_array_equal(clean.table.values, expected)
    assert [column.levels for column in clean.table.columns] == [None, None, ("blue", "röd"), ("no", "yes")]


@pytest.mark.parametrize("form", FORMS)
def test_other_forms(tmp_path, clean, form):
    assert_same(read_table(saved(tmp_path, FORMS[form]), target=-1), clean)


def test_skipped_rows_are_reported(tmp_path):
    assert read_table(saved(tmp_path, "Survey\n" + FORMS["blank rows"])).notes() == [
        "Row 1 is not part of the dataset: 'Survey'",
        "Rows with no value at all were skipped: 3",
    ]


@pytest.mark.parametrize(
    ("text", "encoding"), [(FORMS["Windows"], "utf-8"), (FORMS["decimal commas"], "cp1252"), (FORMS["tabs"], "utf-16")]
)
def test_a_sheet_is_written_back_in_its_dialect(tmp_path, text, encoding):
    read_sheet(saved(tmp_path, text.encode(encoding)), ReadOptions(encoding=encoding)).write(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == text.encode(encoding)


def test_a_file_with_no_header(tmp_path, clean):
    options = ReadOptions(no_header=True)
    reading = read_table(saved(tmp_path, "".join(ROWS)), options, target="4")
    np.testing.assert_array_equal(reading.table.values, clean.table.values)
    reading.sheet.write(tmp_path / "copy")
    assert (tmp_path / "copy").read_text(encoding="utf-8") == "".join(ROWS)
    for schema in (reading.schema, clean.schema):
        assert schema.encode(read_sheet(saved(tmp_path, "7,8,blue\n"), options)).table.values.tolist() == [[7, 8, 0]]
    with pytest.raises(InputError, match="has 2 columns, but the training file had 4"):
        reading.schema.encode(read_sheet(saved(tmp_path, "7,8\n"), options))


def test_with_no_header_the_separator_can_be_in_doubt(tmp_path):
    path = saved(tmp_path, "1,5;2,5\n")
    with pytest.raises(InputError, match="--separator"):
        read_sheet(path, ReadOptions(no_header=True))
    assert read_table(path, ReadOptions(no_header=True, separator=";")).table.values.tolist() == [[1.5, 2.5]]


def test_options_survive_json(tmp_path):
    given = ReadOptions(missing=("count=4",), nominal=("mass",), separator=",", skip_rows=(2,), last_year=2000)
    path, stored = saved(tmp_path, CLEAN), json.loads(json.dumps(asdict(given)))
    assert_same(read_table(path, ReadOptions(**stored)), read_table(path, given))


def test_a_last_row_is_a_total_only_if_it_adds_up_and_is_no_known_level(tmp_path):
    start = "surgery,n\npartial,1\npartial,2\n"
    assert len(read_sheet(saved(tmp_path, start + "total,4\n"))) == 3
    assert len(read_sheet(saved(tmp_path, start + "total,3\n"))) == 2
    assert len(read_sheet(saved(tmp_path, start + "total,3\n"), levels={"total"})) == 3


def test_arffs_declared_types_hold(tmp_path):
    kinds = "@attribute a numeric\n@attribute b string\n@attribute c {1,2}\n@attribute d date \"d MMM yyyy 'at' HH\"\n"
    rows = "0,7,1,'1 Jan 1970 at 01'\n1,8,2,'2 Jan 1970 at 00'\n"
    table = read_table(saved(tmp_path, f"@relation t\n{kinds}@data\n{rows}", "t.arff")).table
    assert [column.levels for column in table.columns] == [None, ("7", "8"), ("1", "2"), None]
    assert table.values[:, 3].tolist() == [3600, 86400]


def test_a_workbook(tmp_path, clean):
    rows = [
        ["Survey"],
        HEADER.strip().split(","),
        *pd.read_csv(io.StringIO(CLEAN)).astype(object).fillna("").to_numpy(),
    ]
    assert_same(read_table(saved(tmp_path, workbook(Notes=[["Hi"]], Data=rows), "t.XLSX"), target="label"), clean)
    two_tables = saved(tmp_path, workbook(Old=rows[:4], New=rows), "t.xlsx")
    assert_same(read_table(two_tables, ReadOptions(sheet="new"), "label"), clean)
    with pytest.raises(InputError, match=r"'Old', 'New'.*--sheet"):
        read_table(two_tables)


@pytest.mark.parametrize("name", ["odd_levels", "odd_column_names", "question_mark_level", "tiny_scale"])
def test_arff(tmp_path, name):
    expected = read_table(AWKWARD / f"{name}.csv", target="label")
    write_arff(expected.table, tmp_path / "t.arff", name)
    assert_same(read_table(tmp_path / "t.arff", target="label"), expected)


@pytest.mark.parametrize("name", ["date_columns", "big_integers", "boolean_columns", "level_spelled_na"])
def test_frames_and_parquet(tmp_path, name):
    path, dates = AWKWARD / f"{name}.csv", ["visit_date", "logged_at"] * (name == "date_columns")
    frame = pd.read_csv(path, keep_default_na=False, na_values=[""], dtype_backend="numpy_nullable", parse_dates=dates)
    frame.to_parquet(tmp_path / "t.parquet")
    for source in (frame, tmp_path / "t.parquet"):
        reading = read_table(source, target="label")
        np.testing.assert_array_equal(reading.table.values, read_table(path, target="label").table.values)


def test_a_frames_types_are_kept():
    frame = pd.DataFrame({"code": pd.Categorical([3, 7, None]), 5: np.float32([0.1, 2, 3]), "x": ["NA", "EU", "EU"]})
    reading = read_table(frame)
    assert [column.levels for column in reading.table.columns] == [("3", "7"), None, ("EU", "NA")]
    assert reading.table.values[0, 1] == 0.1


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "t.csv", "is empty"),
        (HEADER, "t.csv", "has no data"),
        ("".join(ROWS), "t.csv", "Row 1 holds values, not column names. Pass --no-header"),
        (CLEAN + "1,2,red, dark,no\n", "t.csv", "Row 6 has 5 cells, but the header has 4"),
        (CLEAN + "1,2", "t.csv", "Row 6 has 2 cells"),
        (CLEAN.replace(",no", ',"no', 1), "t.csv", "quotation mark in row 3"),
        (CLEAN.replace("blue", '"sky" blue'), "t.csv", "quotation mark in row 3"),
        ("town,n\nBath,1\nYork,2\n,\nSource: a survey,\n", "t.csv", "may be data or a footnote. Pass --skip-rows 5"),
        (
            "town,n,age\nBath,1,30\nYork,2,40\nTotal,3,35\n",
            "t.csv",
            "may be data or a row of totals. Pass --skip-rows 4",
        ),
        ("town,n\nNew York,1\nBath,2\nNew York\n", "t.csv", "Row 4 has 1 cells"),
        ("id,dose\n1,2,5\n2,3,5\n", "t.csv", "Row 2 has 3 cells"),
        ('@relation t\n@attribute d date "yyyy-ww"\n', "t.arff", "Row 2 has the date format"),
        (CLEAN, "t.sav", "cannot be read as a .sav file"),
        (CLEAN, "t.sas7bdat", "cannot be read as a .sas7bdat file"),
        (CLEAN.encode("cp1252"), "t.csv", "--encoding"),
        ("a,b\n1,2\n".encode("utf-16-le"), "t.csv", "--encoding"),
        (KEEL + "1, 2\n", "t.dat", "Row 13 has 2 values"),
        (KEEL + "{9 1}\n", "t.arff", "Row 13 is not"),
        ("@relation t\n@attribute bag relational\n", "t.arff", "Row 2 is not a numeric"),
        (CLEAN, "t.xlsx", "not a workbook"),
        (CLEAN, "t.parquet", "not a Parquet file"),
        ("x," * 5001 + "\n", "t.csv", "more than 5,000 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_get_one_line(tmp_path, content, name, cause):
    with pytest.raises(InputError, match=f"^.*{cause}.*$"):
        read_table(saved(tmp_path, content, name))


@pytest.mark.parametrize("name", ["absent.csv", "absent.xlsx", "."])
def test_what_is_no_file(tmp_path, name):
    with pytest.raises(InputError, match="Cannot read"):
        read_table(tmp_path / name)


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_CELLS"])
@pytest.mark.parametrize("text", [CLEAN, KEEL], ids=["csv", "arff"])
def test_limits(tmp_path, monkeypatch, limit, text):
    monkeypatch.setattr(options, limit, 3)
    with pytest.raises(InputError, match="more than 3"):
        read_table(saved(tmp_path, text))


PIECES = [*",,,;\t\n\n\n\"' .-%#?{}²", "1", "0", "2.5", "1,234", "a", "NA", "2020-01-02", "1/2/2020", "1e999", "total"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(["", HEADER, "a,b\n", KEEL]), st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_is_read_or_refused_in_one_line(tmp_path_factory, start, pieces):
    try:
        reading = read_table(saved(tmp_path_factory.getbasetemp(), start + "".join(pieces)))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert len(reading.table) == len(reading.sheet)
        assert not np.isinf(reading.table.values).any()

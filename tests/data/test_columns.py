"""What a column is taken for, how new rows are read, and how fills are spelled."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mie_replica.data.columns.numbers import Notation, parse
from mie_replica.data.reader import ReadOptions, read_sheet, read_table
from mie_replica.errors import InputError


@pytest.fixture
def save(tmp_path):
    def save(separator=",", **columns):
        """A column's cells are given parted by bars. The table gets one more column, so that no row is blank."""
        cells = [text.split("|") for text in columns.values()]
        with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [[*columns, "other"], *([*row, "x"] for row in zip(*cells, strict=True))]
            csv.writer(file, delimiter=separator).writerows(rows)
        return tmp_path / "t.csv"

    return save


@pytest.mark.parametrize(
    ("cells", "values", "fill", "spelled"),
    [
        ("3|-4", [3, -4], -0.4, "0"),
        ("1.50|2.5", [1.5, 2.5], 1 / 3, "0.33"),
        ("1,5|1,234", [1.5, 1.234], 2, "2,000"),
        ("1.234,5|2.000", [1234.5, 2000], 12345.67, "12.345,7"),
        ("1 234,5|7", [1234.5, 7], 2000, "2 000,0"),
        ("$1,200.50|($3.00)", [1200.5, -3], -4321, "-$4,321.00"),
        ("12 %|−7.5 %", [12, -7.5], 9.99, "10.0 %"),
        ("2.08e-09|1.8E-9", [2.08e-9, 1.8e-9], 1.23456e-9, "1.23e-09"),
        ("31/01/1970|02/01/1970", [30 * 86400, 86400], 86400 * 2.6, "04/01/1970"),
        ("1970-01-01T00:01:00Z|1970-01-01T00:02:00Z", [60, 120], 61, "1970-01-01T00:01:01Z"),
        ("1970-01-01 02:00+01:00|1970-01-01 02:00+02:00", [3600, 0], 0, "1970-01-01 00:00+0000"),
        ("02JAN1970|03JAN1970", [86400, 172800], 0, "01JAN1970"),
        ("02jan1970|03jan1970", [86400, 172800], 0, "01jan1970"),
        ("01JAN1970:00:01:00|01JAN1970:00:02:00", [60, 120], 61, "01JAN1970:00:01:01"),
        ("0:01:30|26:00:00", [90, 93600], 3599.6, "1:00:00"),
        ("1 days 00:00:00.5|-1 days +23:00:00", [86400.5, -3600], -10.25, "-0:00:10.25"),
        ("2 Jan 1970|31 Dec 1969", [86400, -86400], 0, "01 Jan 1970"),
    ],
)
def test_numbers_and_dates_in_and_out(save, cells, values, fill, spelled):
    reading = read_table(save(a=cells))
    assert reading.table.values[:, 0].tolist() == values
    assert reading.schema.fields[0].spell(fill) == spelled


@settings(max_examples=100, derandomize=True)
@given(st.integers(-(10**12), 10**12), st.sampled_from([(".", ""), (".", ","), (",", "."), (",", " "), (".", "'")]))
def test_a_spelled_number_reads_back(cents, marks):
    assert parse(Notation(*marks, ".2f", prefix="€").spell(cents / 100), marks[0]) == cents / 100


@pytest.mark.parametrize(
    ("separator", "cells", "cause", "remedy", "first"),
    [
        (",", "1,234|950", "'1,234' in row 2.*--decimal", {"decimal": "."}, 1234),
        (";", "1.234|950", "'1.234' in row 2.*--decimal", {"decimal": ","}, 1234),
        (",", "01/02/1970|03/04/1970", "day or month first", {"date_format": "%m/%d/%Y"}, 86400),
        (",", "1.5|2.5|unknown", "'unknown' in row 4.*--missing", {"missing": ("unknown",)}, 1.5),
        (",", "1.5|2.5|low", "'low' in row 4.*--nominal", {"nominal": ("A",)}, 1),
        (",", "1970-01-01|1970-02-30|1970-01-03", "row 3, among dates", {"missing": ("1970-02-30",)}, 0),
        (";", "1.5|2,5", "'2,5' in row 3.*decimal mark", {"missing": ("2,5",)}, 1.5),
        (",", "kg|" + "1|2|3|" * 4 + "1", "'kg' in row 2.*--skip-rows 2", {"skip_rows": (2,)}, 1),
        (",", "1|2|-|-", "'-' in row 4.*--missing 'a=-'", {"missing": ("a=-",)}, 1),
        (",", "1,2|2,4|3", "two numbers or one.*--nominal 'a'.*--decimal ,", {"decimal": ","}, 1.2),
        (";", "1,2|2,4|3", "two numbers or one", {"nominal": ("a",)}, 0),
        (",", "good|good|Good", "'Good' in row 4, but also 'good'.*--nominal 'a'", {"nominal": ("a",)}, 1),
        (",", "good.|good|good", "'good.' in row 2, but also 'good'", {"nominal": ("a",)}, 1),
        (",", "NA|EU", "'NA' in row 2.*--missing 'NA'.*--missing 'a='", {"missing": ("a=",)}, 1),
        (",", "yes|UNK||no", "'UNK' in row 3.*--missing 'UNK'", {"missing": ("UNK",)}, 1),
        (",", "99|99|" + "1|2|" * 5 + "3", "'99' in row 2, far.*--missing 'a='", {"missing": ("a=",)}, 99),
        (",", "21-03-04|22-05-06", "year, day or month first", {"date_format": "%y-%m-%d"}, 1614816000),
        (",", "1:02:03|59:30|0:01:00", "'59:30' in row 3, among times", {"nominal": ("a",)}, 1),
        (",", "$5|€6", "one unit", {"nominal": ("a",)}, 0),
    ],
)
def test_what_is_in_doubt_is_refused_until_an_option_settles_it(save, separator, cells, cause, remedy, first):
    path = save(separator, a=cells)
    with pytest.raises(InputError, match=cause):
        read_table(path)
    assert read_table(path, ReadOptions(**remedy)).table.values[0, 0] == first


def test_other_columns_settle_the_decimal_mark(save):
    assert read_table(save(";", a="1.234|950", b="0,5|2")).table.values[0, 0] == 1234


@pytest.mark.parametrize(
    ("numbers", "missing", "gaps"),
    [
        ("1|2|3", ("NA",), [0, 1]),
        ("1||3", (), [1, 0]),
        ("1|NA|3", (), [1, 1]),
        ("1|?|3", (), [1, 0]),
        ("1|2|3", ("",), [0, 0]),
        ("1||3", ("NA",), [1, 1]),
        ("1|-999.0|3", ("-999", "region="), [1, 0]),
    ],
)
def test_na_in_text_is_a_gap_only_where_the_file_marks_gaps_so(save, numbers, missing, gaps):
    reading = read_table(save(a=numbers, region="EU|NA|EU"), ReadOptions(missing=missing))
    assert reading.table.gaps.sum(axis=0)[:2].tolist() == gaps == [row[2] for row in reading.summary()[:2]]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("doors", "2|3|4|5more", "nominal"),
        ("region", "NA||NA", "nominal"),
        ("titre", "1:20|1:40|1:20", "nominal"),
        ("bedtime", "|".join(f"22:{minute}" for minute in range(10, 30)), "duration"),
        ("postcode", "01234|90210|01234", "nominal"),
        ("patient_id", "|".join(map(str, range(100, 130, 2))), "ignored"),
        ("paid", "|".join(map(str, range(100, 130, 2))), "numeric"),
        ("unused", "|", "ignored"),
    ],
)
def test_kinds(save, name, cells, kind):
    assert read_table(save(**{name: cells, "same": cells})).schema.fields[0].kind == kind


def test_a_label_in_another_letter_case_is_no_class_of_its_own(save):
    with pytest.raises(InputError, match="'Good' in row 3, but also 'good'"):
        read_table(save(label="good|Good|good|bad"), target="label")


def test_the_target_is_nominal_and_last_and_may_have_gaps(save):
    table = read_table(save(Grade="10|2.0|NA|2"), target="grade").table
    assert table.classes == ("2.0", "10")
    np.testing.assert_array_equal(table.values[:, -1], [1, 0, np.nan, 0])


@pytest.mark.parametrize(
    ("options", "target", "cause"),
    [
        ({}, "b", "no column 'b'. Its columns are"),
        ({"ignore": ("a",)}, "a", "is the target"),
        ({"ignore": ("other",)}, "a", "no column to learn from"),
        ({"missing": ("1", "2")}, "a", "target 'a' is empty"),
        ({"encoding": "klingon"}, None, "no encoding"),
        ({"date_format": "%Q"}, None, "not a date format"),
    ],
)
def test_wrong_options(save, options, target, cause):
    with pytest.raises(InputError, match=cause):
        read_table(save(a="1|2"), ReadOptions(**options), target)


def test_too_many_levels():
    with pytest.raises(InputError, match=r"1,001 levels.*--ignore"):
        read_table(pd.DataFrame({"town": [f"t{k}" for k in range(1001)] * 3}))


def test_new_rows_match_by_name(save):
    first = save(mass="1.5|2", flag="0|1", day="31/01/1970|01/01/1970", colour="red|blue", label="a|b")
    schema = read_table(first, target="label").schema
    new = save(";", COLOUR="pink|red|pink", day="02/01/1970|NA|", flag="1.0|0.0|", mass="2,5|?|1")
    table, unseen = schema.encode(read_sheet(new), ReadOptions(decimal=","))
    nan = np.nan
    np.testing.assert_array_equal(table.values, [[2.5, 1, 86400, nan, 0], [nan, 0, nan, 1, 0], [1, nan, nan, nan, 0]])
    assert unseen == {"colour": 2}


@pytest.mark.parametrize(
    ("new", "cause"), [({"b": "1%"}, "no column 'a'"), ({"a": "heavy"}, "'heavy' in row 2"), ({"a": "0.1"}, "one unit")]
)
def test_new_rows_that_do_not_fit(save, new, cause):
    schema = read_table(save(a="10%|20%")).schema
    with pytest.raises(InputError, match=cause):
        schema.encode(read_sheet(save(**new)))


@pytest.mark.parametrize(
    ("first", "new", "values"),
    [
        ("0|1", "TRUE|false|1.0", [1, 0, 1]),
        ("True|False", "1|0", [1, 0]),
        ("0|1|2", "True|2", [1, 2]),
        ("31/01/1970|01/01/1970", "02/01/1970|1970-01-03|4 Jan 1970", [86400, 172800, 259200]),
        ("$5|$6.50", "7|$8", [7, 8]),
    ],
)
def test_new_rows_in_a_spelling_that_has_one_reading(save, first, new, values):
    schema = read_table(save(a=first)).schema
    assert schema.encode(read_sheet(save(a=new))).table.values[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("first", "new", "cause"),
    [
        ("1.5|2", "3|2,5", "'2,5' in row 3, among numbers with the decimal mark '.'"),
        ("1.5|2", "3|1,234", "'1,234' in row 3, which may have decimals or thousands"),
        ("10%|20%", "5%|0.1", "'0.1' in row 3, but the column is in %"),
        ("10|20", "5|$7", "in row 3, but the column has no unit"),
        ("yes|no", "no|Yes", "'Yes' in row 3, but the model knows 'yes'"),
    ],
)
def test_a_new_cell_that_contradicts_the_first_table_is_refused_by_row(save, first, new, cause):
    schema = read_table(save(a=first)).schema
    with pytest.raises(InputError, match=cause):
        schema.encode(read_sheet(save(a=new)))


def test_a_donors_value_keeps_its_spelling(save):
    reading = read_table(save(ticks="10000333149933065||7"))
    filled = reading.table.with_values(reading.table.values[[0, 0, 0]])
    assert reading.completed(filled).cells[:, 0].tolist() == ["10000333149933065"] * 2 + ["7"]

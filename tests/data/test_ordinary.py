"""Datasets as people bring them, where a guess would lose or change rows."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mie_replica.data.reader import ReadOptions, read_sheet, read_table
from mie_replica.errors import InputError

FOLDER = Path(__file__).parents[1] / "ordinary"


def read(name, **options):
    return read_table(FOLDER / name, ReadOptions(**options), target=-1)


def column(reading, name):
    return reading.table.values[:, [each.name for each in reading.table.columns].index(name)]


def dates(seconds):
    return pd.to_datetime(seconds, unit="s").dropna()


def new_rows(first, name):
    return read(first).schema.encode(read_sheet(FOLDER / name)).table.values


@pytest.mark.parametrize(("name", "rows"), [("knees.csv", 100), ("knees_mixed.csv", 100), ("cities.csv", 5)])
def test_every_row_is_kept(name, rows):
    reading = read(name)
    assert (len(reading.table), reading.notes()) == (rows, [])


def test_new_rows_that_say_total_are_cases():
    assert new_rows("knees_mixed.csv", "knees_new.csv").tolist() == [[0, 60, 25], [1, 70, 30.1], [1, 65, 27.4]]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("stray_quote.tsv", "quotation mark in row 2"),
        ("multiselect.csv", "'devices' has '1,3' in row 5.*--nominal 'devices'"),
        ("two_digit_year.csv", "'dob' has '02/01/68' in row 2.*--last-year"),
        ("sentinel.csv", "'sbp' has '-999' in row 11.*--missing 'sbp=-999'"),
        ("detection_limit.csv", "'crp' has '<0.5' in row 11, which is beyond a detection limit(?!.*--missing)"),
        ("expands.parquet", "more than 500 MB once read"),
        ("stray_far.xlsx", "reaches CV1048576"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(InputError, match=message):
        read(name)


def test_a_merged_cell_holds_its_value():
    wards = column(read("merged_cells.xlsx"), "ward").reshape(6, 20)
    assert (wards == wards[:, :1]).all()


@pytest.mark.parametrize("name", ["qualtrics_likert.csv", "qualtrics_headers.csv"])
def test_qualtrics_extra_header_rows_are_skipped(name):
    reading = read(name)
    np.testing.assert_array_equal(column(reading, "Q1"), pd.read_csv(FOLDER / name, skiprows=[1, 2])["Q1"])
    assert [note[:5] for note in reading.notes()] == ["Row 2", "Row 3"]


def test_listed_choices_are_levels_once_named():
    assert "1,3" in read("multiselect.csv", nominal=("devices",)).table.columns[3].levels


def test_the_last_year_settles_the_century_for_new_rows_too():
    reading = read("two_digit_year.csv", last_year=2025)
    born = dates(column(reading, "dob"))
    assert (born[0], born.min().year, born.max().year < 2025) == (pd.Timestamp("1968-02-01"), 1945, True)
    np.testing.assert_array_equal(reading.schema.encode(reading.sheet).table.values, reading.table.values[:, :-1])


@pytest.mark.parametrize(
    ("name", "dated", "first"),
    [
        ("sas_dates.csv", "visit_date", "2021-08-04"),
        ("stata_dates.csv", "visit_date", "2020-04-13"),
        ("declared_date.arff", "seen", "2021-02-01"),
    ],
)
def test_dates(name, dated, first):
    assert dates(column(read(name), dated))[0] == pd.Timestamp(first)


@pytest.mark.parametrize("name", ["stata_extended.csv", "redcap_codes.csv"])
def test_codes_for_missing_values(name):
    reading, written = read(name), pd.read_csv(FOLDER / name)
    for each in ("smoker", "rating"):
        np.testing.assert_array_equal(column(reading, each), pd.to_numeric(written[each], errors="coerce"))


def test_a_mark_for_one_column_spares_the_others():
    with pytest.raises(InputError, match="--missing 'rating=99'"):
        read("sentinel.csv", missing=("-999",))
    with pytest.raises(InputError, match=r"'weight' has '99' in row 5.*'COLUMN=99'"):
        read("sentinel.csv", missing=("-999", "99"))
    reading = read("sentinel.csv", missing=("sbp=-999", "Rating=99"))
    assert (np.nanmin(column(reading, "sbp")) > 0, np.nanmax(column(reading, "rating"))) == (True, 5)
    assert (column(reading, "weight") == pd.read_csv(FOLDER / "sentinel.csv")["weight"]).all()
    assert reading.notes() == []


def test_a_stata_file():
    reading, expected = read("stata_native.dta"), pd.read_stata(FOLDER / "stata_native.dta")
    for each in ("age", "weight", "smoker", "rating"):
        np.testing.assert_array_equal(column(reading, each), expected[each])


def test_new_rows_are_read_as_the_first_ones_were():
    assert dates(new_rows("dates.csv", "dates_us.csv")[:, 0]).month.tolist() == [2, 11]
    assert new_rows("thousands.csv", "thousands_one.csv").tolist() == [[8500, 25]]


@pytest.mark.parametrize(
    ("first", "name", "message"),
    [
        ("dates.csv", "dates_us2.csv", "'02/25/2020' in row 4, among dates of the form %d/%m/%Y"),
        ("thousands.csv", "thousands_two.csv", "'24,3' in row 3"),
        ("usd.csv", "usd_new_yen.csv", "'¥8000' in row 2, but the column is in $"),
    ],
)
def test_new_rows_that_contradict_the_first_ones(first, name, message):
    with pytest.raises(InputError, match=re.escape(message)):
        new_rows(first, name)

from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from synthetic_results import TWENTY, fail, results_of, scores

from mie_replica.stats.wilcoxon import finner, scmamp_wilcoxon
from mie_replica.studies.mie2020.analysis import Analysis2020
from mie_replica.studies.mie2020.comparison import compare, comparison_sheet
from mie_replica.studies.mie2020.paper_tables import paper_tables
from mie_replica.studies.mie2020.published import Key, published

SHIPPED = files("mie_replica.studies.mie2020") / "published.csv"
KEYS = ["table", "dataset", "scenario", "learner", "method"]


def sheet_of(frame, **record):
    return comparison_sheet(compare(Analysis2020(results_of(frame, **record))))


def cell(sheet, table, **names):
    [row] = sheet[(sheet[KEYS] == list(Key(table, **names))).all(axis=1)].to_dict("records")
    return row


def with_the_papers_table_2(frame):
    values = [float(published()[Key(2, row.dataset, learner=row.learner)].value) for row in frame.itertuples()]
    return frame.assign(accuracy=values)


@pytest.fixture(scope="module")
def nb():
    return scores(learners=["NB"])


@pytest.fixture(scope="module")
def nb_sheet(nb):
    return sheet_of(nb)


def test_the_shipped_numbers_are_the_reference_ones(reference_data):
    assert SHIPPED.read_bytes() == (reference_data / "study-2020" / "published.csv").read_bytes()


def test_every_published_number_has_one_row_with_its_printed_digits(nb_sheet):
    printed = pd.read_csv(SHIPPED, dtype=str, keep_default_na=False)
    assert len(printed) == 1035
    assert (
        nb_sheet[[*KEYS, "published"]].astype(str).to_numpy().tolist() == printed[[*KEYS, "value"]].to_numpy().tolist()
    )


def test_cells_equal_a_plain_recomputation(nb, nb_sheet):
    means = nb[nb["scenario"] > 0].pivot_table("accuracy", ["scenario", "dataset"], "method")
    ranks = means.rank(axis=1, ascending=False)
    at = {"scenario": "7", "learner": "NB", "method": "RFI"}
    assert cell(nb_sheet, 11, **at)["replicated"] == approx(means.loc[7, "RFI"].mean())
    assert cell(nb_sheet, 5, **at)["replicated"] == approx(ranks.loc[7, "RFI"].mean())
    assert cell(nb_sheet, 5, **at | {"scenario": "average"})["replicated"] == approx(ranks["RFI"].mean())
    pairs = [(scenario, method) for scenario in range(1, 13) for method in means if method != "SI"]
    adjusted = finner(np.array([scmamp_wilcoxon(means.loc[s, [m, "SI"]].to_numpy()).p for s, m in pairs]))
    family = dict(zip(pairs, adjusted, strict=True))
    assert cell(nb_sheet, 11, **at)["star_p"] == approx(family[7, "RFI"])
    # Our gains are planted, and the paper has no star here. RFI's is within the noise.
    near, clear = cell(nb_sheet, 11, **at), cell(nb_sheet, 11, **at | {"method": "EMB_Hom"})
    assert [(row["star_too_close"], row["stars_agree"]) for row in (near, clear)] == [(1, None), (0, 0)]


def test_a_whole_grid_is_judged_and_each_verdict_follows_from_its_interval(nb_sheet):
    judged = nb_sheet[(nb_sheet["learner"] == "NB") & (nb_sheet["table"] > 2)]
    inside = judged["published"].astype(float).between(judged["interval_low"], judged["interval_high"])
    assert list(judged["verdict"]) == ["consistent" if found else "differs" for found in inside]
    assert set(nb_sheet[nb_sheet["learner"] != "NB"]["verdict"]) == {"not run"}


def test_no_aggregate_over_fewer_tables_is_comparable():
    sheet = sheet_of(scores(TWENTY[:19], learners=["NB"])).query("table > 2 and learner == 'NB'")
    assert set(sheet["verdict"]) == {"not comparable"}
    assert sheet["note"].str.contains("over 19 datasets").all() and sheet["stars_agree"].isna().all()


def test_one_repeat_on_all_tables_shows_its_difference_without_a_verdict():
    sheet = sheet_of(scores(repeats=1, methods=["MD", "SI"], learners=["NB"]))
    row = cell(sheet, 11, scenario="1", learner="NB", method="MD")
    assert (row["verdict"], row["tables"], row["difference"]) == ("not comparable", 20, row["replicated"] - 69.91)
    assert "too few repeats" in row["note"]
    assert "ranks 2 of the 7 methods" in cell(sheet, 5, scenario="1", learner="NB", method="MD")["note"]
    assert "3 or more methods" in cell(sheet, 9, scenario="1", learner="NB")["note"]


def test_a_ragged_grid_compares_what_is_whole(nb):
    sheet = sheet_of(nb[nb["dataset"].isin(TWENTY[:12]) | nb["method"].isin(["MD", "SI"])])
    found = [
        cell(sheet, table, scenario="1", learner="NB", method=m) for table, m in [(11, "MD"), (11, "RFI"), (5, "MD")]
    ]
    assert [(row["tables"], row["verdict"] == "not comparable") for row in found] == [
        (20, False),
        (12, True),
        (12, True),
    ]


def test_a_failure_is_never_a_silently_smaller_sample(nb):
    sheet = sheet_of(fail(nb, "dataset == 'flags' and scenario in [0, 3] and method in ['RFI', 'complete']"))
    for table, method in [(11, "RFI"), (5, "MD"), (9, "")]:
        row = cell(sheet, table, scenario="3", learner="NB", method=method)
        assert row["verdict"] == "not comparable" and "5 failed results" in row["note"] and "flags" in row["note"]
    assert "flags" in cell(sheet, 5, scenario="average", learner="NB", method="MD")["note"]
    row = cell(sheet, 2, dataset="flags", learner="NB")
    assert (row["verdict"], row["note"]) == ("not run", "failed: timed out")


def test_an_explanation_improves_no_verdict():
    frame = with_the_papers_table_2(scores(scenarios=[0]))
    frame.loc[frame.eval("dataset == 'lsvt' and learner == 'NB'"), "accuracy"] = 61.9
    sheet = sheet_of(frame).query("table == 2")
    assert sheet["verdict"].value_counts().to_dict() == {"exact": 99, "differs": 1}
    assert "training rows" in cell(sheet, 2, dataset="lsvt", learner="NB")["note"]


def test_nothing_is_comparable_under_the_sound_protocol(nb):
    sheet = sheet_of(nb, protocol="sound").query("learner == 'NB'")
    assert set(sheet["verdict"]) == {"not comparable"} and sheet["note"].str.contains("sound").all()


def test_a_row_of_accuracies_is_over_one_set_of_datasets(nb):
    ragged = nb[nb["dataset"].isin(TWENTY[:12]) | nb["method"].isin(["MD", "SI"])]
    analysis = Analysis2020(results_of(ragged))
    tables = {part.name: part for part in paper_tables(analysis, compare(analysis)) if not isinstance(part, str)}
    seventh = nb.query("scenario == 7")
    for name, datasets in (("11", TWENTY[:12]), ("11b", TWENTY)):
        means = seventh[seventh["dataset"].isin(datasets)].groupby("method", sort=False)["accuracy"].mean()
        shown = [float(each.text.rstrip("(*)")) for each in tables[name].rows[6][1:]]
        assert shown == approx(list(means)[: 7 if name == "11" else 2], abs=0.005)
    assert {each.verdict for each in tables["11"].rows[6][1:]} == {"not comparable"}
    assert "not comparable" not in {each.verdict for each in tables["11b"].rows[6][1:]}

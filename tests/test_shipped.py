"""The results in results/ are whole, and are what today's code gives."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from commands import ROOT, flowing, mie
from rich.console import Console

from mie_replica.report.shipped import shipped_for, side_by_side
from mie_replica.results.sheets import read_results
from mie_replica.studies.catalogue import write_report
from mie_replica.studies.mie2020.cuts import COPY_OF, LARGE
from mie_replica.studies.mie2020.datasets import BUNDLED, DATASETS

SHIPPED = ROOT / "results"
# Between them, every imputer, learner, protocol and mechanism.
SAMPLES = {
    "2020": ("replicate --datasets ecoli,flags,chess_cut --scenarios 0,8 --repeats 1", 3 * (9 + 35)),
    "2017": ("replicate --study 2017 --datasets spect --scenarios 0,20", 4 * 6),
    "audit": ("audit --datasets spect --scenarios 0,12 --methods SI,MD,RFI,MICE_SE --learners J48", 30),
}


@pytest.fixture(scope="module")
def recomputed(tmp_path_factory):
    def run(study):
        folder = tmp_path_factory.mktemp(study)
        return folder, mie(*SAMPLES[study][0].split(), "--out", folder).stdout

    return {study: run(study) for study in SAMPLES}


@pytest.mark.parametrize("study", SAMPLES)
def test_a_sample_is_recomputed_identically(recomputed, study):
    folder, printed = recomputed[study]
    both = side_by_side(results := read_results(folder), shipped_for(results))
    assert both["ours"].to_dict() == both["shipped"].to_dict()
    assert len(both) == len(results.results) >= SAMPLES[study][1]
    assert f"shipped results have {len(both)} of these scores, and all are identical" in flowing(printed)


def test_a_difference_is_shown_and_a_changed_setting_is_not_compared(recomputed, tmp_path):
    folder = Path(shutil.copytree(recomputed["2020"][0], tmp_path / "copy"))
    results = pd.read_csv(folder / "results.csv", dtype={"settings": str})
    results.loc[results.eval("method == 'SI' and learner == 'NB' and repeat == 1"), "accuracy"] += 1.5
    results.loc[results.method == "RFI", ["accuracy", "settings"]] = 0, "missforest.trees=1"
    results.to_csv(folder / "results.csv", index=False)
    printed = flowing(mie("report", folder).stdout)
    assert "have 117 of these scores, with 3 differences of up to 1.5 points" in printed
    assert "The largest differences" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("study", ["2020", "audit"])
def test_a_shipped_report_is_what_its_results_give(study, tmp_path):
    folder = Path(shutil.copytree(SHIPPED / study, tmp_path / study))
    (folder / "comparison.csv").unlink()
    console = Console(width=80, color_system=None)
    with console.capture() as printed:
        console.print(write_report(folder))
    assert len(printed.get().partition("Report:")[0].splitlines()) + 1 < 15
    pd.testing.assert_frame_equal(*(pd.read_csv(each / "comparison.csv") for each in (folder, SHIPPED / study)))
    assert shipped_for(read_results(folder)) is None
    assert not re.search(
        r"(^| )/", " ".join(run["command"] for run in json.loads((folder / "record.json").read_text())["runs"])
    )


def test_the_2020_results_are_as_complete_as_the_manual_says():
    results = read_results(SHIPPED / "2020").results
    gapped = results.query("scenario > 0")
    assert set(gapped.groupby("dataset").size()[[*BUNDLED, "breast_tissue", "hill_valley"]]) == {12 * 5 * 7 * 5}
    first_repeat = gapped.query("repeat == 1").groupby("dataset").size()
    assert set(first_repeat[["urban_land_cover", "lsvt", "semeion"]]) == {12 * 7 * 5}
    baselines = gapped[gapped.method.isin(["MD", "SI"]) & gapped.dataset.isin(DATASETS)]
    for learner, repeats, left_out in (
        ("NB", 5, set()),
        ("J48", 1, set()),
        ("RF", 1, {"forest_cover"}),
        ("SMO", 1, {"forest_cover", "connect4"}),
        ("PART", 1, {"forest_cover"}),
    ):
        counts = baselines[(baselines.learner == learner) & (baselines.repeat <= repeats)].groupby("dataset").size()
        assert counts.to_dict() == dict.fromkeys(DATASETS.keys() - left_out, 12 * repeats * 2)
    copies = gapped.groupby("dataset").size()[list(COPY_OF.values())]
    assert copies.to_dict() == {copy: 12 * 7 * 5 * (1 if name in BUNDLED else 5) for name, copy in COPY_OF.items()}
    ensembles = gapped[gapped.dataset.isin(LARGE) & ~gapped.method.isin(["MD", "SI"])]
    assert set(ensembles.scenario) == {2, 12}
    assert ensembles.groupby("dataset").size().to_dict() == {"connect4": 8, "forest_cover": 8, "epileptic_seizure": 40}
    assert set(results.query("scenario == 0").groupby("dataset").size()[list(DATASETS)]) == {4 + 5}
    assert results.query("status != 'ok'")[["dataset", "learner"]].values.tolist() == [["forest_cover", "PART"]]

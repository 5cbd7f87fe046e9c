"""Any complete dataset under the 2020 paper's protocol."""

import pandas as pd
import pytest
from commands import accuracies, mie
from own_tables import patients

from mie_replica.data.writers import write_arff
from mie_replica.studies.mie2020.datasets import DATASETS

PART = ("--scenarios", "0,7", "--methods", "MD,SI", "--learners", "J48,NB", "--jobs", 1)


def test_a_file_of_one_of_the_papers_datasets_scores_as_that_dataset_and_gets_no_verdict(tmp_path):
    write_arff(DATASETS["connectionist_bench"].load(), tmp_path / "Ecoli.arff", "sonar")
    mie("replicate", "--datasets", "connectionist_bench,Ecoli.arff", *PART, "--out", "out", cwd=tmp_path)
    scores = accuracies(tmp_path / "out")
    assert scores["file Ecoli"].equals(scores["connectionist_bench"])
    comparison = pd.read_csv(tmp_path / "out/comparison.csv")
    assert set(comparison.query("dataset == 'ecoli'").verdict) == {"not run"}
    assert "Not one of the paper&#39;s. The class is class." in (tmp_path / "out/report.html").read_text()


def test_the_class_can_be_named_and_the_rows_stay_current_when_the_file_is_gone(tmp_path, quickly):
    frame, out = patients(gap_rate=0), tmp_path / "out"
    frame.to_csv(last := tmp_path / "last.csv", index=False)
    frame[["outcome", *frame.columns[:-1]]].to_csv(first := tmp_path / "first.csv", index=False, sep=";")
    quickly("replicate", "--datasets", first, "--target", "Outcome", *PART, "--out", out)
    first.unlink()
    quickly("replicate", "--datasets", last, *PART, "--out", out)
    assert accuracies(out)["first"].equals(accuracies(out)["last"])
    assert set(pd.read_csv(out / "results.csv").status) == {"ok"}


def test_an_imputer_that_fills_nothing_has_no_dissimilarity(tmp_path):
    collinear = pd.DataFrame({f"x{times}": [times * row / 7 for row in range(90)] for times in range(1, 11)})
    collinear.assign(label=["a", "b"] * 45).to_csv(path := tmp_path / "collinear.csv", index=False)
    part = ("--scenarios", 4, "--methods", "SI,MICE_Hom", "--learners", "NB", "--jobs", 1)
    mie("replicate", "--datasets", path, *part, "--out", tmp_path / "out")
    distances = pd.read_csv(tmp_path / "out/imputations.csv").groupby("imputer").dissimilarity.count()
    assert distances.to_dict() == {"MICE": 0, "SI": 1}
    assert "MICE imputed nothing" in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (patients(), "use `mie evaluate`"),
        (patients(8, gap_rate=0), "needs 10"),
        (patients(gap_rate=0).iloc[:, :2], "classes"),
    ],
)
def test_a_dataset_that_the_protocol_cannot_take_is_refused(tmp_path, quickly, frame, words):
    frame.to_csv(path := tmp_path / "data.csv", index=False)
    line = quickly("replicate", "--datasets", path, "--out", tmp_path / "out", status=2)
    assert words in line and str(path) in line and not (tmp_path / "out").exists()

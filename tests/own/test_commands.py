"""The four commands, as a user runs them."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from commands import MIE, ROOT, mie, refusal
from own_tables import AWKWARD, patients, rows_of

from mie_replica.data.reader import read_table
from mie_replica.errors import InputError
from mie_replica.model import imputation, model_file
from mie_replica.model.checks import labelled_rows
from mie_replica.model.training import imputing
from mie_replica.studies.catalogue import write_report

CONTROLS = ["SI", "SI_Bag", "SI_SE"]
QUICK = ("--methods", "SI", "--learners", "NB")


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The folder in which the documentation's worked example has run, and what its Python printed."""
    folder, page = tmp_path_factory.mktemp("example"), (ROOT / "docs" / "own-data.md").read_text()
    section = page.split("## A worked example")[1].split("\n## ")[0]
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", section, re.DOTALL):
        line = ["bash", "-ec", f'PATH="{MIE.parent}:$PATH"\n{code}']
        line = line if language == "sh" else [MIE.with_name("python"), "-c", code]
        done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    return folder, done.stdout


def test_the_worked_example_evaluates(example):
    out = example[0] / "evaluation"
    results, scores = pd.read_csv(out / "results.csv"), pd.read_csv(out / "scores.csv").query("measure == 'accuracy'")
    assert (len(results), set(results["status"]), set(results["scenario"])) == (10, {"ok"}, {0})
    assert scores["score"].tolist() == pytest.approx(results["accuracy"].tolist())
    assert (scores["low"] > scores["majority"]).all()
    assert "The pattern of missing values" in (out / "report.html").read_text()
    assert "All are identical" in mie("verify", out, "--sample", 8).stdout


@pytest.mark.parametrize("failing", [CONTROLS, [*CONTROLS, "EMB_Hom", "EMB_SE"]])
def test_a_failure_is_reported_and_never_compared(failing, example, tmp_path):
    out = shutil.copytree(example[0] / "evaluation", tmp_path / "out")
    results = pd.read_csv(out / "results.csv")
    results.loc[results["method"].isin(failing), ["accuracy", "by_fold", "status"]] = [np.nan, np.nan, "NB timed out"]
    results.to_csv(out / "results.csv", index=False)
    write_report(out)
    page = (out / "report.html").read_text()
    assert "NB timed out" in page
    assert ("Nothing is compared" if failing == CONTROLS else "There is no score") in page


def test_the_worked_example_imputes_and_predicts(example):
    folder, printed = example
    first, second = (pd.read_csv(folder / "copies" / f"imputed-{copy}.csv") for copy in (1, 2))
    assert first.notna().all(axis=None)
    assert not first.equals(second)
    predictions, new = pd.read_csv(folder / "predictions.csv"), pd.read_csv(folder / "new.csv")
    assert (predictions["prediction"] == new["diagnosis"]).mean() > 0.85
    assert predictions.iloc[:, 1:].sum(axis=1).tolist() == pytest.approx([1] * len(new))
    assert float(printed) == pytest.approx((predictions["prediction"] == new["diagnosis"]).mean())


def test_scenarios_and_names_that_look_like_markup(tmp_path):
    frame = patients(gap_rate=0).rename(columns={"outcome": "<b>[red]$x$"})
    frame.to_csv(table := tmp_path / "<i>.csv", index=False)
    choices = ["--methods", "md,si", "--learners", "nb", "--scenarios", "0,12", "--repeats", 2, "--jobs", 1]
    done = mie("evaluate", table, "--target", "<b>[red]$x$", *choices, "--out", tmp_path / "out")
    results, page = pd.read_csv(tmp_path / "out" / "results.csv"), (tmp_path / "out" / "report.html").read_text()
    assert len(results) == 8
    assert results.groupby("scenario")["accuracy"].mean().is_monotonic_decreasing
    assert pd.read_csv(tmp_path / "out" / "gaps.csv")["real_share"].tolist() == [0.25, 0.25]
    assert "<b>[red]$x$" in done.stdout
    assert "&lt;b&gt;[red]$x$" in page
    assert "<i>" not in page
    patients(seed=1).to_csv(table, index=False)
    line = refusal("evaluate", table, "--target", "outcome", *QUICK, "--out", tmp_path / "out")
    assert "holds results of dataset <i> (checksum" in line


def test_simple_imputation_keeps_the_dialect_and_needs_no_toolchain(tmp_path):
    (table := tmp_path / "t.csv").write_bytes("größe;n;id\r\n1,50;1;7\r\n;-9;\r\n2,5;3;8\r\n".encode("cp1252"))
    options = ["--encoding", "cp1252", "--missing", "-9", "--ignore", "id", "--out", tmp_path / "a" / "b"]
    mie("impute", table, "--imputer", "SI", *options, MIE_HOME=str(tmp_path / "home"))
    written = (tmp_path / "a" / "b" / "imputed-1.csv").read_bytes().decode("cp1252")
    assert written == "größe;n;id\r\n1,50;1;7\r\n2,00;2;\r\n2,5;3;8\r\n"
    assert not (tmp_path / "home").exists()


def test_no_command_overwrites_its_input(tmp_path):
    table = shutil.copy(AWKWARD / "one_feature.csv", tmp_path / "imputed-1.csv")
    assert "replace the input file" in refusal("impute", table, "--imputer", "si", "--out", tmp_path)
    with pytest.raises(InputError, match="not a model"):
        model_file.check_room(table)
    assert "other than our results" in refusal("evaluate", table, "--target", "label", *QUICK, "--out", tmp_path)
    assert (rows_of(table) == rows_of(AWKWARD / "one_feature.csv")).all()


def test_copies_that_cannot_all_be_written_leave_none(tmp_path):
    def sheets():
        yield read_table(AWKWARD / "no_missing.csv").sheet
        raise OSError

    with pytest.raises(OSError):
        imputation.write_copies(sheets(), tmp_path / "out")
    assert not any(tmp_path.iterdir())


def test_work_that_would_take_days_is_refused(workers):
    wide = pd.DataFrame(np.random.default_rng(0).integers(2, 9, size=(300, 1500)), dtype=float)
    reading = read_table(wide.mask(wide == 2))
    with pytest.raises(InputError, match=r"days; the slowest part is Amelia\. Choose --imputer si"):
        imputation.impute(reading, imputing("EMB", 1000), 0, workers)


def test_a_measurement_is_no_target():
    with pytest.raises(InputError, match="does not hold classes"):
        labelled_rows(read_table(patients(), target="pressure").table)

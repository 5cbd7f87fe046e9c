"""A cell done again by its exported script, with nothing but Rscript and Weka's command line."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from commands import accuracies, mie
from own_tables import patients

from mie_replica.data.reader import read_table
from mie_replica.studies.mie2020.grid import METHODS

# Two copies keep the 26 starts of Java behind a stack to 11.
CELL = ("--set", "m=2", "--jobs", 1)


def redone(folder):
    done = subprocess.run([folder / "redo.sh"], capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"})
    assert done.returncode == 0, done.stderr
    assert "Exception" not in done.stderr and "\tat " not in done.stderr
    return float(done.stdout.splitlines()[-1].removeprefix("Accuracy: "))


def check(tmp_path, dataset, scenario, method, learner, *options):
    chosen = ("--scenarios", scenario, "--methods", method or "SI", "--learners", learner)
    mie("replicate", "--datasets", dataset, *chosen, "--repeats", "2-2", *options, "--out", tmp_path / "run")
    chosen = ("--scenario", scenario, *(("--method", method) if method else ()), "--learner", learner)
    mie("export", dataset, *chosen, "--repeat", 2, *options, "--out", out := tmp_path / "it's here")
    assert redone(out) == pytest.approx(accuracies(tmp_path / "run").xs(2, level="repeat").item(), abs=1e-6)
    for ours in out.glob("imputed-*.arff"):
        theirs = out / "redone" / ours.name.replace("imputed", "copy")
        np.testing.assert_allclose(*(read_table(each).table.values for each in (ours, theirs)), rtol=0, atol=1e-6)
    return out


@pytest.fixture(scope="module")
def ecoli(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ecoli")
    mie("replicate", "--datasets", "ecoli", "--scenarios", 12, "--learners", "SMO,RF", *CELL, "--out", folder)
    return accuracies(folder)["ecoli", 12, 1]


@pytest.mark.parametrize(("method", "learner"), list(zip(METHODS, ["RF", "SMO"] * 4, strict=False)))
def test_redo_gives_the_cell_of_each_method_from_its_own_imputations(ecoli, quickly, tmp_path, method, learner):
    quickly("export", "ecoli", "--scenario", 12, "--method", method, "--learner", learner, *CELL, "--out", tmp_path)
    copies = {path: pd.read_csv(path) for path in sorted(tmp_path.glob("imputed-*.csv"))}
    assert len(copies) == {"MD": 0, "SI": 1, "RFI": 1}.get(method, 2)
    assert all(copy.notna().all(axis=None) for copy in copies.values())
    for path in tmp_path.glob("imputed-*"):
        path.unlink()
    assert redone(tmp_path) == pytest.approx(ecoli[method, learner], abs=1e-6)
    assert max(len((tmp_path / name).read_text().splitlines()) for name in ("redo.sh", "impute.R")) < 40


def test_a_sound_stack_on_a_users_dataset_whose_names_look_like_code(tmp_path):
    frame = patients(gap_rate=0).rename(columns={"age": 'a`ge\'); system("x") #'})
    frame["outcome"] = frame["outcome"].map({"ill": "it's, 1:\\ill", "well": 'so "wéll" $(x) %'})
    frame[frame.columns[::-1]].to_csv(path := tmp_path / "my $(data).csv", index=False)
    options = ("--target", "outcome", "--protocol", "sound", "--set", "J48=-C 0.1", "--set", "m=1", "--jobs", 1)
    out = check(tmp_path, path, 12, "MICE_SE", "RF", *options)
    assert "system" not in (out / "impute.R").read_text()


def test_wekas_tie_rule_on_categories(tmp_path):
    check(tmp_path, "flags", 12, "EMB_Hom", "J48", "--set", "ties=probability", *CELL)


def test_a_seed_of_table_2(tmp_path):
    check(tmp_path, "flags", 0, None, "RF", "--jobs", 1)


def test_values_so_large_that_mice_stops(tmp_path):
    frame = patients(gap_rate=0).drop(columns="smoker")
    frame.assign(age=frame.age * 1e12, pressure=frame.pressure * 1e-2).to_csv(
        path := tmp_path / "large.csv", index=False
    )
    assert "prepared" in (check(tmp_path, path, 12, "MICE_Hom", "NB", *CELL) / "impute.R").read_text()


def test_an_export_replaces_only_what_an_earlier_one_left_unedited(quickly, tmp_path):
    command = ("export", "post_operative", "--scenario", 1, "--out", tmp_path)
    quickly(*command, "--method", "SI", "--learner", "NB")
    (tmp_path / "impute.R").write_text("mine")
    assert "impute.R exists" in quickly(*command, "--method", "MD", "--learner", "NB", status=2)
    quickly(*command)
    assert (tmp_path / "impute.R").read_text() == "mine"
    assert not (tmp_path / "redo.sh").exists() and not list(tmp_path.glob("imputed-*"))

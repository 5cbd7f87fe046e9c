import subprocess
import sys

import pandas as pd
import pytest
from commands import mie, refusal


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--datasets", "ecolli"), "did you mean ecoli?"),
        (("--datasets", ","), "Unknown dataset"),
        (("--scenarios", "13"), "Unknown scenario '13'"),
        (("--methods", "MICE"), "MICE_Hom"),
        (("--learners", "kNN"), "choose from J48"),
        (("--preset", "all"), "Unknown preset"),
        (("--study", "1999"), "Unknown study"),
        (("--repeats", "0"), "--repeats"),
        (("--repeats", "5-3"), "a range such as 3-5"),
        (("--jobs", "many"), "--jobs"),
        (("--data-dir", "nowhere"), "does not exist"),
        (("--datasets", "lsvt", "--data-dir", "."), "LSVT_voice_rehabilitation.xlsx"),
        (("--out", "/dev/null/results"), "/dev/null"),
    ],
)
def test_wrong_input_gets_one_line(tmp_path, arguments, words):
    assert words in refusal("replicate", *arguments, cwd=tmp_path)


def test_a_corrupt_data_file_is_named(tmp_path):
    (tmp_path / "semeion").mkdir()
    (tmp_path / "semeion" / "semeion.data").write_text("0 1 0\n")
    assert "semeion.data is corrupt" in refusal("replicate", "--datasets", "semeion", "--data-dir", ".", cwd=tmp_path)


@pytest.mark.parametrize("command", ["report", "verify"])
def test_a_folder_of_something_else_is_refused(tmp_path, command):
    assert "record.json" in refusal(command, tmp_path)


def test_help_imports_nothing_heavy():
    code = "import sys, mie_replica.cli; print(*{'numpy', 'pandas', 'rich', 'jpype'} & set(sys.modules), end='')"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout == b""


def test_plan_and_datasets_need_no_toolchain_and_write_nothing(tmp_path):
    options = {"cwd": tmp_path, "MIE_HOME": str(tmp_path / "home")}
    assert "0 done" in mie("plan", "--preset", "baselines", **options).stdout
    listing = mie("datasets", **options).stdout
    assert (listing.count("bundled"), listing.count("to download")) == (10, 10)
    assert not list(tmp_path.iterdir())


def test_export_writes_gaps_into_training_rows_only_and_spares_other_files(tmp_path):
    mie("export", "Ecoli", "--scenario", 12, "--out", tmp_path / "out")
    train, test = (pd.read_csv(tmp_path / "out" / f"{part}.csv") for part in ("train", "test"))
    assert (len(train), len(test)) == (224, 112)
    assert (train.isna().any().sum(), train.iloc[:, -1].isna().sum(), test.isna().sum().sum()) == (4, 0, 0)

    (tmp_path / "train.csv").write_text("mine")
    assert "train.csv exists" in refusal("export", "ecoli", "--out", tmp_path)
    assert (tmp_path / "train.csv").read_text() == "mine"

"""The 2017 protocol and its tables, on real R and real Weka."""

import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from commands import accuracies, mie, refusal, weka_command_line

from mie_replica.bridges import weka
from mie_replica.data.writers import write_arff
from mie_replica.engine.in_memory import materialise
from mie_replica.errors import InputError
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.learners import LEARNERS
from mie_replica.studies.binary2017 import datasets as tables
from mie_replica.studies.binary2017.protocol import LEAK, STUDY
from mie_replica.studies.files import find_datasets

REPLICATE = ("replicate", "--study", "2017", "--jobs", "1")


def answers(rows=60, seed=0):
    """Five related items, one that is constant, one that equals the class, and the class."""
    random = np.random.default_rng(seed)
    items = (random.normal(size=(rows, 1)) + random.normal(size=(rows, 6)) > 0).astype(int)
    return np.column_stack([items[:, :5], np.ones(rows, dtype=int), items[:, 5], items[:, 5]])


def save(path, values):
    path.parent.mkdir(exist_ok=True)
    pd.DataFrame(values).add_prefix("q").to_csv(path, index=False)
    return str(path)


def datasets(*typed):
    return find_datasets(STUDY, replace(STUDY.presets["quick"], datasets=list(map(str, typed))))


def dataset(typed):
    [found] = datasets(typed)
    return found


def plan(typed, **choices):
    return STUDY.plan(replace(STUDY.presets["quick"], **choices), datasets(typed))


def score(planned, method, learner="NB"):
    [row] = [row for row in planned.rows if (row.known.get("method"), row.known.get("learner")) == (method, learner)]
    return row.tasks[-1]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Every method on a table with a constant item and perfect separation, at 50%."""
    home = tmp_path_factory.mktemp("2017")
    save(home / "=odd <b>.csv", answers())
    done = mie(*REPLICATE, "--datasets", "=odd <b>.csv", "--scenarios", "0,50", "--out", "out", cwd=home)
    return home, done.stdout


@pytest.mark.parametrize("name", tables.BUILT_IN)
def test_a_built_in_table_is_the_one_that_its_checksum_names(name):
    known, table = tables.known()[name], dataset(name).source.load()
    items = tables.cdm_items(known.cdm_object) if known.cdm_object else table.values
    assert tables.checksum(items) == known.checksum
    assert items.shape == table.values.shape == (known.rows, known.columns)
    if known.cdm_object:
        item = int(re.search(r"item (\d+)", dataset(name).facts["note"])[1]) - 1
        np.testing.assert_array_equal(table.labels, items[:, item])
        np.testing.assert_array_equal(table.values[:, :-1], np.delete(items, item, axis=1))


def test_the_reference_files_are_known_by_their_values(reference_data):
    paths = sorted((reference_data / "binary").glob("*.csv"))
    found = {path.stem: dataset(path) for path in paths}
    assert {each.source.fingerprint for each in found.values()} == {each.checksum for each in tables.known().values()}
    assert found.pop("spect").facts["origin"] == tables.PAPERS_OWN
    assert {each.facts["origin"] for each in found.values()} == {tables.STAND_IN}


def test_csv_arff_and_keel_give_one_table(tmp_path):
    values = answers()
    expected = dataset(save(tmp_path / "a.csv", values)).source
    write_arff(expected.load(), tmp_path / "a.arff", "a")
    header = ["@relation a", *(f"@attribute w{j} real [0.0, 1.0]" for j in range(7)), "@attribute c {no, yes}"]
    header += ["@inputs " + ", ".join(f"w{j}" for j in range(7)), "@outputs c", "@data"]
    rows = [", ".join([*(f"{cell}.0" for cell in row[:-1]), ("no", "yes")[row[-1]]]) for row in values]
    (tmp_path / "a.dat").write_text("\n".join(header + rows))
    for name in ("a.csv", "a.arff", "a.dat"):
        np.testing.assert_array_equal(dataset(tmp_path / name).source.load().values, values)


@pytest.mark.parametrize(
    ("place", "value", "said"),
    [
        ((7, 2), "2", "Column 'q2' has '2' in row 9, one of its 3 values, so it is not binary"),
        ((slice(5, 50), 7), "maybe", "Column 'q7' has 'maybe'"),
        ((7, 2), "?", "Column 'q2' has '?' in row 9, a missing value"),
        ((7, 7), "", "Column 'q7' has '' in row 9, a missing value"),
        ((slice(None), 7), "1", "The class, 'q7', has one value"),
    ],
)
def test_a_table_that_is_not_binary_and_complete_is_refused(tmp_path, place, value, said):
    values = answers().astype(object)
    values[place] = value
    with pytest.raises(InputError, match=re.escape(f"a.csv: {said}")):
        dataset(save(tmp_path / "a.csv", values))


def test_other_unusable_files_are_refused(tmp_path):
    (tmp_path / "wide.csv").write_text("é,b,c\n0,1,0\n", encoding="utf-16")
    cases = {
        "wide.csv": "not utf-8 text",
        "absent.csv": "Cannot read",
        save(tmp_path / "few.csv", answers(9)): "too small",
    }
    for name, said in cases.items():
        with pytest.raises(InputError, match=said):
            dataset(tmp_path / name)


def test_two_tables_never_share_a_name(tmp_path):
    first, second = save(tmp_path / "a/t.csv", answers()), save(tmp_path / "b/t.csv", answers(seed=1))
    with pytest.raises(InputError, match="both would be called t"):
        datasets(first, second)
    assert len(datasets(first, save(tmp_path / "c/t.csv", answers()))) == 1
    found = datasets("spect", save(tmp_path / "SPECT.csv", answers()))
    assert [(each.name, each.facts["origin"]) for each in found] == [
        ("spect", "the paper's D1"),
        ("file SPECT", tables.UNKNOWN),
    ]


def test_a_plan_needs_no_toolchain(tmp_path):
    done = mie("plan", "--study", "2017", "--preset", "full", "--repeats", 1, cwd=tmp_path, MIE_HOME=str(tmp_path))
    assert "ecpe" in done.stdout
    assert not list(tmp_path.iterdir())


def test_awkward_items_end_nothing_and_are_recorded(run):
    results, imputations = (pd.read_csv(run[0] / "out" / f"{name}.csv") for name in ("results", "imputations"))
    assert len(results) == 6 * 4
    assert set(results.status) == set(imputations.status) == {"ok"}
    assert imputations.groupby("imputer").size().to_dict() == {"MF": 1, "HD": 1, "MILR": 5, "MIEM": 5}
    assert imputations[imputations.imputer != "HD"].notes.str.contains("constant columns set aside: 1").all()
    assert not imputations.unfilled.any()
    assert pd.read_csv(run[0] / "out/gaps.csv").real_share.item() == pytest.approx(4 / 7)


def test_a_users_table_and_the_leak_are_labelled(run):
    home, printed = run
    results, page = pd.read_csv(home / "out/results.csv"), (home / "out/report.html").read_text()
    assert set(zip(results.dataset, results.origin, strict=True)) == {("file =odd <b>", tables.UNKNOWN)}
    assert set(results[results.caveat == LEAK].method) == {"MF", "HD", "MILR", "MIEM"}
    assert "file =odd &lt;b&gt; (not known to be one" in page
    assert "--protocol sound gives those" in " ".join(printed.split())
    assert "Run N cuts its folds" in json.loads((home / "out/record.json").read_text())["seeds"]


def test_the_published_score_is_the_mean_of_five_models_on_complete_test_rows(run):
    [(models, _, whole)] = score(plan(str(run[0] / "=odd <b>.csv"), scenarios=[50]), "MILR", "LR").folds
    truth, *copies = materialise([whole, *(model.train for model in models)])
    assert len({copy.values.tobytes() for copy in copies}) == 5
    right = 0
    for train, test in weka.folds(truth, 10, seed=1):
        fits = [LEARNERS["LR"].fit(copy.rows(train), Attempt(stock=True)) for copy in copies]
        mean = np.mean([weka.probabilities(fit, truth.rows(test)) for fit in fits], axis=0)
        right += np.sum(mean.argmax(axis=1) == truth.labels[test])
    assert accuracies(run[0] / "out")["file =odd <b>", 50, 1, "MILR", "LR"] == 100 * right / len(truth)


def test_verify_passes_and_a_folder_keeps_one_table_under_a_name(run, tmp_path):
    home = shutil.copytree(run[0], tmp_path / "moved")
    assert "All are identical" in mie("verify", home / "out", "--sample", 14, "--jobs", 1).stdout
    before = (home / "out/results.csv").read_bytes()
    other = save(home / "=odd <b>.csv", answers(seed=1))
    cheap = (*REPLICATE, "--datasets", other, "--scenarios", 0, "--learners", "NB", "--repeats", 2)
    assert "another dataset called file =odd <b>" in refusal(*cheap, "--out", home / "out")
    assert "has changed since it was run" in refusal("verify", home / "out")
    mie(*cheap, "--out", home / "other")
    assert "differs" in refusal("merge", home / "out", home / "other", "--out", home / "both")
    assert (home / "out/results.csv").read_bytes() == before


def test_run_n_is_wekas_own_cross_validation_with_seed_n(tmp_path):
    choices = ("--datasets", "SPECT", "--scenarios", "0,30", "--methods", "md,hd", "--learners", "tan", "--repeats", 2)
    mie(*REPLICATE, *choices, "--protocol", "sound", "--out", tmp_path / "out")
    write_arff(dataset("spect").source.load(), tmp_path / "spect.arff", "spect")
    search = ("-D", "-Q", "weka.classifiers.bayes.net.search.local.TAN")
    printed = weka_command_line("weka.classifiers.bayes.BayesNet", "-t", tmp_path / "spect.arff", "-s", "2", *search)
    right = int(re.findall(r"Correctly Classified Instances +(\d+)", printed)[-1])
    assert accuracies(tmp_path / "out")["spect", 0, 2, "complete", "TAN"] == 100 * right / 267
    assert "caveat" not in pd.read_csv(tmp_path / "out/results.csv")
    assert len(pd.read_csv(tmp_path / "out/imputations.csv")) == 2 * 10


def test_held_out_rows_shape_the_training_rows_only_under_the_published_protocol(tmp_path):
    values = answers()
    paths = [save(tmp_path / "a/t.csv", values)]
    train, test = weka.folds(dataset(paths[0]).source.load(), 10, seed=1)[0]
    changed = values.copy()
    changed[test, :5] ^= 1
    paths.append(save(tmp_path / "b/t.csv", changed))

    def first_fold(path, protocol, method):
        return score(plan(path, scenarios=[50], protocol=protocol), method).folds[0]

    methods = ("MF", "HD", "MILR", "MIEM")
    sound = [first_fold(path, "sound", method)[0][0].train for method in methods for path in paths]
    leaky = [first_fold(path, "published", "MILR")[0][0].train for path in paths]
    models, _, tested = first_fold(paths[0], "sound", "MIEM")
    held_out, seen, one, other, *filled = materialise([tested, models[0].train.imputation.of, *leaky, *sound])
    np.testing.assert_array_equal(held_out.values, values[test])
    # The imputer is given the training rows and their labels, and nothing else.
    np.testing.assert_array_equal(seen.values[~seen.gaps], values[np.sort(train)][~seen.gaps])
    for before, after in zip(filled[::2], filled[1::2], strict=True):
        np.testing.assert_array_equal(before.values, after.values)
    assert not np.array_equal(one.values[train], other.values[train])

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from commands import mie, weka_command_line
from planning import train_and_test

from mie_replica.bridges import weka
from mie_replica.data.table import Column, Table
from mie_replica.data.writers import write_arff
from mie_replica.engine.graph import Inputs, Source
from mie_replica.errors import MethodError
from mie_replica.experiment.learning import CrossValidate
from mie_replica.methods.attempt import Attempt
from mie_replica.methods.combiners import likeliest, majority_vote, wekas_vote
from mie_replica.methods.learners import LEARNERS


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A mixed and a binary table with gaps: as `mie export` writes them, and as a run holds them."""
    found = {}
    for name in ("flags", "spect"):
        folder = tmp_path_factory.mktemp(name)
        mie("export", name, "--scenario", 11, "--repeat", 2, "--out", folder)
        found[name] = folder, *train_and_test(name, 11, 2)
    return found


@pytest.mark.parametrize(
    "learner", [*LEARNERS.values(), LEARNERS["RF"].with_default("-S", "4")], ids=lambda each: each.name
)
def test_probabilities_are_those_of_wekas_command_line(exported, learner):
    folder, train, test = exported["spect" if learner.name in ("LR", "TAN", "SVM") else "flags"]
    printed = weka_command_line(
        *(learner.classname, "-t", folder / "train.arff", "-T", folder / "test.arff", "-classifications"),
        *("weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 14", *learner.arguments),
    )
    rows = [row for row in csv.reader(io.StringIO(printed)) if row and row[0].isdigit()]
    theirs = [[float(cell.lstrip("*")) for cell in row[4:]] for row in rows]
    np.testing.assert_allclose(weka.probabilities(learner.fit(train, Attempt()), test), theirs, atol=1e-13, rtol=0)


@pytest.mark.parametrize("name", ["J48", "SMO", "RF"])
def test_cross_validation_is_that_of_wekas_command_line(exported, tmp_path, name):
    table = exported["flags"][1]
    write_arff(table, tmp_path / "table.arff", "table")
    printed = weka_command_line(LEARNERS[name].classname, "-t", tmp_path / "table.arff", "-x", "10", "-v", "-o")
    theirs = [[int(count) for count in row.split()] for row in re.findall(r"^([ \d]+)\| +\w = ", printed, re.M)]

    source = Source.of(table)
    output = CrossValidate(source, LEARNERS[name], 10).run(Inputs({source.key: table}, {}), Attempt())
    labels = likeliest(output.arrays["probabilities"])
    confusion = np.zeros((len(table.classes),) * 2, int)
    np.add.at(confusion, (table.labels, labels), 1)
    assert confusion.tolist() == theirs


def random_table(seed, nominal):
    random = np.random.default_rng(seed)
    rows, features, classes = random.integers(8, 150), random.integers(1, 12), random.integers(2, 5)
    cells = random.integers(3, size=(rows, features)) if nominal else random.normal(size=(rows, features))
    cells = cells[random.integers(rows, size=rows)].astype(float)
    labels = (cells[:, 0] + random.normal(size=rows)).round() % classes
    cells[random.random(cells.shape) < 0.1] = np.nan
    columns = [Column(f"x{j}", tuple("abc") if nominal else None) for j in range(features)]
    return Table(np.column_stack([cells, labels]), (*columns, Column("class", tuple("pqrs"[:classes]))))


@pytest.mark.parametrize("name", ["SMO", "SVM"])
@pytest.mark.parametrize("nominal", [False, True])
@pytest.mark.parametrize("options", ["", "-C 7", "-N 1 -M", "-K weka.classifiers.functions.supportVector.Puk"])
def test_the_tuned_kernels_build_the_same_machines(name, nominal, options):
    for seed in range(4 if options else 12):
        table = random_table(seed, nominal)
        stock, tuned = (
            replace(LEARNERS[name], options=tuple(options.split())).fit(table, Attempt(stock))
            for stock in (True, False)
        )
        assert [list(row) for row in stock.bias()] == [list(row) for row in tuned.bias()]
        assert np.array_equal(weka.probabilities(stock, table), weka.probabilities(tuned, table))


def test_a_model_never_sees_the_labels_that_it_predicts():
    table = random_table(1, nominal=True)
    relabelled = table.with_values(np.column_stack([table.values[:, :-1], np.zeros(len(table))]))
    for learner in LEARNERS.values():
        model = learner.fit(table, Attempt())
        assert np.array_equal(weka.probabilities(model, table), weka.probabilities(model, relabelled))


def test_wekas_refusal_is_named():
    table = Table(np.zeros((5, 2)), (Column("x"), Column("class", ("only",))))
    with pytest.raises(MethodError, match="unary class"):
        LEARNERS["J48"].fit(table, Attempt())


def test_a_table_too_long_for_the_tuned_cache_gives_the_same_machine():
    cells = np.random.default_rng(0).normal(size=(6000, 2))
    table = Table(np.column_stack([cells, cells[:, 0] > 0]), (Column("x"), Column("y"), Column("class", ("p", "q"))))
    stock, tuned = (LEARNERS["SMO"].fit(table, Attempt(stock)) for stock in (True, False))
    assert stock.bias()[0][1] == tuned.bias()[0][1] != 0


def test_the_svm_keeps_its_kernel_beside_a_users_options():
    model = replace(LEARNERS["SVM"], options=("-C", "7")).fit(random_table(0, nominal=True), Attempt())
    assert model.getC() == 7 and isinstance(model.getKernel(), weka.java(LEARNERS["SVM"].defaults[0][1]))


def test_the_other_tie_rule_is_that_of_wekas_vote():
    settled_otherwise = 0
    for seed in range(8):
        table, vote = random_table(seed, nominal=True), weka.java("weka.classifiers.meta.Vote")()
        vote.setOptions(["-R", "MAJ"])
        halves = [table.rows(np.arange(len(table)) % 2 == half) for half in (0, 1)]
        models = [LEARNERS[name].fit(half, Attempt()) for name in ("J48", "NB") for half in halves]
        vote.setClassifiers([])
        for model in models:
            vote.addPreBuiltClassifier(model)
        vote.buildClassifier(weka.instances(table))
        probabilities = [weka.probabilities(model, table) for model in models]
        theirs = likeliest(weka.probabilities(vote, table))
        assert likeliest(wekas_vote(probabilities)).tolist() == theirs.tolist()
        settled_otherwise += np.sum(likeliest(majority_vote(probabilities)) != theirs)
    assert settled_otherwise > 10

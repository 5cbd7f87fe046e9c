import lzma
import subprocess
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest

from mie_replica.bridges.weka import three_fold_split
from mie_replica.engine.graph import Shape
from mie_replica.errors import InputError
from mie_replica.experiment.partitions import Given
from mie_replica.methods.missingness import published_mask
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.grid import SCENARIOS

BUNDLED = [name for name, dataset in DATASETS.items() if dataset.bundled]


def training_rows(dataset, table):
    if isinstance(dataset.split, Given):
        return table.rows(np.array(dataset.split.train_rows))
    return table.rows(three_fold_split(table, dataset.split.shuffle)[0])


def test_the_kinds_are_the_papers():
    kinds = [dataset.kind for dataset in DATASETS.values()]
    assert [kinds.count(kind) for kind in ("numerical", "categorical", "mixed")] == [10, 5, 5]
    assert len(BUNDLED) == 10
    assert len({dataset.fingerprint for dataset in DATASETS.values()}) == 20


@pytest.mark.parametrize("name", DATASETS)
def test_declared_sizes(name, request):
    dataset = DATASETS[name]
    table = dataset.load(None if dataset.bundled else request.getfixturevalue("reference_data") / "uci")
    assert table.values.shape == (dataset.rows, dataset.features + 1)
    assert len(table.classes) == len(set(table.labels)) == dataset.classes
    assert not table.gaps.any()
    assert dataset.dataset().source.shape == Shape.of(table)._replace(levels=())


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_table_equals_the_uci_original(name, reference_data):
    dataset = DATASETS[name]
    original = dataset.layout(*((reference_data / "uci" / name / file.name).read_bytes() for file in dataset.sources))
    assert dataset.load().columns == original.columns
    assert np.array_equal(dataset.load().values, original.values)


def test_rows_values_and_gaps_equal_all_the_authors_files(reference_data):
    @cache
    def train_of(name):
        return training_rows(DATASETS[name], DATASETS[name].load(reference_data / "uci"))

    files = sorted((reference_data / "study-2020" / "author-files").glob("*/scenario-*.csv.xz"))
    assert len(files) == 120
    for file in files:
        name, scenario = file.parent.name, int(file.name[9:11])
        train, theirs = train_of(name), pd.read_csv(file, dtype=object).to_numpy(copy=True)
        for j, column in enumerate(train.columns):
            if column.nominal:
                theirs[:, j] = [cell if pd.isna(cell) else column.levels.index(cell) for cell in theirs[:, j]]
        mask = published_mask(train, *SCENARIOS[scenario], 1, DATASETS[name].draw_order)
        np.testing.assert_array_equal(np.where(mask, np.nan, train.values), theirs.astype(float), err_msg=str(file))


def test_breast_cancers_classes_are_in_the_order_of_its_training_rows():
    dataset = DATASETS["breast_cancer"]
    assert training_rows(dataset, dataset.load()).labels[0] == 0


def test_the_split_does_not_depend_on_the_order_of_the_classes():
    table = DATASETS["flags"].load()
    reordered = table.with_values(np.column_stack([table.values[:, :-1], 7 - table.labels]))
    assert np.array_equal(three_fold_split(table, True)[0], three_fold_split(reordered, True)[0])


def test_spects_intended_target_is_the_diagnosis():
    published, intended = DATASETS["spect"].load(), DATASETS["spect"].load(layout=DATASETS["spect"].intended_layout)
    assert np.bincount(intended.labels).tolist() == [55, 212]
    assert np.array_equal(intended.values[:, :-1], published.values[:, 1:])


def test_semeions_intended_target_is_the_digit(reference_data):
    semeion = DATASETS["semeion"].dataset(reference_data / "uci")
    published, intended = (each.load() for each in (semeion.source, semeion.intended))
    assert (len(intended.columns), len(set(intended.labels))) == (257, 10)
    assert np.array_equal(intended.labels == 9, published.labels == 1)


@pytest.mark.parametrize(
    ("name", "file", "content", "cause"),
    [
        ("semeion", "other.data", b"", "No such file"),
        ("semeion", "semeion.data", b"0 1\n", "checksum"),
        ("semeion", "semeion.data.xz", lzma.compress(b"0 1\n")[:-5], "does not unpack"),
        ("breast_tissue", "BreastTissue.xls", b"no workbook", "checksum"),
    ],
)
def test_a_missing_or_corrupt_file_is_named(tmp_path, name, file, content, cause):
    (tmp_path / name).mkdir()
    (tmp_path / name / file).write_bytes(content)
    with pytest.raises(InputError, match=f"^.*{name}.*{cause}.*$"):
        DATASETS[name].load(tmp_path)


def test_listing_the_tables_imports_nothing_heavy():
    code = "import sys, mie_replica.studies.mie2020.datasets; print({'pandas', 'pooch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

import shutil

import pytest
from commands import mie
from run.toys import TINY


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """A local run, and the selection that it ran."""
    folder, selection = tmp_path_factory.mktemp("undisturbed"), (*TINY, "--scenarios", "1,4,7,12", "--repeats", 5)
    mie("replicate", *selection, "--out", folder, "--jobs", 1)
    return folder, selection


@pytest.fixture
def copy(undisturbed, tmp_path):
    return shutil.copytree(undisturbed[0], tmp_path / "copy")

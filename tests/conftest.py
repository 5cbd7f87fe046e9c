import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference_data():
    """The folder of files that may not be redistributed: the UCI originals, the author's files, reference tables."""
    folder = os.environ.get("MIE_REFERENCE_DATA")
    if not folder:
        pytest.skip("set MIE_REFERENCE_DATA to the folder of reference files (docs/architecture.md)")
    return Path(folder)

import pytest

from mie_replica.model.computing import Workers


@pytest.fixture(scope="session")
def workers():
    """They stay warm for the whole session, as the estimator's do."""
    return Workers(jobs=1)

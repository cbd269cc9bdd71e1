"""Two small models of the project's own, which Paddle 3.3.1 exported."""

import pytest
from saved_samples import SAVED


@pytest.fixture(scope="session")
def pair():
    """(x [-1, 2], int64 ids [-1]) gives (x @ [[0, 1, 2], [3, 4, 5]] + 1, ids * ids)."""
    return SAVED / "pair"


@pytest.fixture(scope="session")
def classifier():
    """image [-1, 3, -1, -1] goes through a convolution, batch norm and a pool to 3 scores."""
    return SAVED / "classifier"

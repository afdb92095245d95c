import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of real ontologies, papers and benchmarks, which is not part of the repository."""
    if not (folder := os.environ.get("LITLATTICE_TEST_DATA")):
        pytest.skip("LITLATTICE_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LITLATTICE_CACHE", str(tmp_path_factory.mktemp("cache")))

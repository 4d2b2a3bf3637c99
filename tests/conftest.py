import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    """The folder of public networks that TREEFIND_DATA names."""
    folder = os.environ.get("TREEFIND_DATA", "")
    if not os.path.isdir(folder):
        pytest.skip("TREEFIND_DATA does not name a folder")
    return Path(folder)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """A Dask scheduler with two worker processes."""
    from cluster import running_cluster

    with running_cluster(tmp_path_factory.mktemp("dask"), workers=2) as cluster:
        yield cluster

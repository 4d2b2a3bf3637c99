import os
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from treefind.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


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

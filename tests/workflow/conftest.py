from pathlib import Path

import pytest

from tests.cluster.harness import write_corpus


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working directory, with a small corpus in it."""
    monkeypatch.chdir(tmp_path)
    write_corpus(Path("corpus"), range(2))
    return tmp_path

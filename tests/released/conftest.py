import json
import tarfile
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A folder with what version 0.1.0 wrote. See README.md."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def expected(released):
    return json.loads((released / "expected.json").read_text("utf-8"))

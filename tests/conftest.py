import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora that may lie beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture(scope="module")
def cluster():
    """A cluster inside this process, which every verb called from the module then shares."""
    from wsd_dask.cluster import connect
    from wsd_dask.options.cluster import ClusterOptions

    with connect(ClusterOptions(), small=True) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def wsd():
    """Run the real command. Returns its JSON, or with ``fails=True`` its error output."""

    def run(*arguments, fails=False, stdin=None):
        command = [sys.executable, "-m", "wsd_dask", *map(str, arguments), "--json"]
        done = subprocess.run(command, capture_output=True, text=True, input=stdin, timeout=300)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done.stderr if fails else json.loads(done.stdout)

    return run


@pytest.fixture
def draws(monkeypatch):
    """For each wave of sampling from now on, the targets in each of its blocks."""
    from wsd_dask.contexts.sampling import Sampling

    waves, draw = [], Sampling.draw

    def recorded(sampling, cluster):
        packs = draw(sampling, cluster)
        waves.append([targets for _, targets in packs])
        return packs

    monkeypatch.setattr(Sampling, "draw", recorded)
    return waves

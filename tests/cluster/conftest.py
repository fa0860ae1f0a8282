import pytest

from tests.cluster import harness


@pytest.fixture(scope="module")
def small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        harness.shrink_blocks(patch.setattr)
        yield


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, small_blocks):
    return harness.write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def processes(tmp_path_factory):
    with harness.Processes(tmp_path_factory.mktemp("cluster")) as processes:
        yield processes

"""Sources and stores on moto's S3 server. Every process is given its loopback endpoint."""

import os

import fsspec
import pyarrow.parquet as pq
import pytest

import wsd_dask
from tests.cluster.harness import LOOPBACK, MOCK_AWS, Processes
from wsd_dask import WsdError
from wsd_dask.store import Store, locking
from wsd_dask.store.manifest import writing

server = pytest.importorskip("moto.server")


@pytest.fixture(scope="module")
def s3(corpus):
    moto = server.ThreadedMotoServer(LOOPBACK, port=0, verbose=False)
    moto.start()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_S3"))]:
            patch.delenv(name)
        for name, value in {
            "AWS_ENDPOINT_URL": f"http://{LOOPBACK}:{moto.get_host_and_port()[1]}",
            **MOCK_AWS,
            "no_proxy": LOOPBACK,
        }.items():
            patch.setenv(name, value)
        files = fsspec.filesystem("s3")
        files.mkdir("bucket")
        for path in sorted(corpus.iterdir())[:1]:
            files.put_file(str(path), f"bucket/corpus/{path.name}")
        yield files
        files.clear_instance_cache()
    moto.stop()


def test_index_append_and_discover(s3, corpus, tmp_path, capfd):
    store, months = "s3://bucket/store", sorted(corpus.iterdir())[:2]
    settings = {"model": "kmeans", "senses": 2}
    with Processes(tmp_path) as processes:
        place = {"scheduler": processes.keep(1).address}
        wsd_dask.index("s3://bucket/corpus", output=store, **place)
        s3.put_file(str(months[1]), f"bucket/corpus/{months[1].name}")
        info = wsd_dask.index("s3://bucket/corpus", output=store, **place)
        found = wsd_dask.discover(store, "bank", output=tmp_path / "far", **settings, **place)
    assert "blocks were tokenized already" in capfd.readouterr().err

    local = wsd_dask.index(months, output=tmp_path / "store")
    expected = wsd_dask.discover(local.store, "bank", output=tmp_path / "near", **settings)
    assert (info.documents, info.tokens) == (local.documents, local.tokens)
    assert info.matrix.dense().tolist() == local.matrix.dense().tolist()
    assert pq.read_table(found.tags) == pq.read_table(expected.tags)
    assert len(s3.ls(f"{store}/layers", refresh=True)) == 2  # its metadata, and the new layers


def test_other_files_are_not_overwritten(s3, corpus):
    with pytest.raises(WsdError, match="holds files that `wsd index` did not write"):
        wsd_dask.index(corpus, output="s3://bucket/corpus")


def test_missing_credentials(s3, wsd, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert "credentials" in wsd("info", "s3://bucket/store", fails=True)


def test_missing_bucket(s3, corpus):
    with pytest.raises(WsdError, match="s3://absent/store"):
        wsd_dask.index(corpus, output="s3://absent/store")


@pytest.fixture
def quick_beats(monkeypatch):
    monkeypatch.setattr(locking, "BEAT_SECONDS", 0.2)


def test_second_writer_is_refused(s3, quick_beats):
    url = "s3://bucket/busy"
    with writing(url), pytest.raises(WsdError, match="Another job is writing"), writing(url):
        pass
    assert not s3.exists("bucket/busy/.wsd-output")


def test_lock_of_a_killed_job_is_taken_over(s3, quick_beats):
    s3.pipe_file("bucket/left/.wsd-output", b"a job that stopped")
    with writing("s3://bucket/left") as root:
        Store(root, "en", (), [], [], {}).commit()
    assert Store.open("s3://bucket/left").language == "en"


def test_job_that_lost_its_lock_cannot_commit(s3, monkeypatch):
    monkeypatch.setattr(locking, "BEAT_SECONDS", 1_000)
    with writing("s3://bucket/lost") as root:
        s3.pipe_file("bucket/lost/.wsd-output", b"the job that took over")
        with pytest.raises(WsdError, match="taken over"):
            Store(root, "en", (), [], [], {}).commit()
    assert s3.cat_file("bucket/lost/.wsd-output") == b"the job that took over"

import json
import shutil
from unittest.mock import patch

import anndata
import numpy as np
import pytest
import sparse

import wsd_dask
from tests.corpora import index_in_shards, make_documents, write_jsonl
from wsd_dask import WsdError
from wsd_dask.indexing.segments import BLOCK_BYTES
from wsd_dask.store import Store

DOCUMENTS = make_documents(30)


@pytest.fixture
def store(cluster, tmp_path):
    index_in_shards(DOCUMENTS, tmp_path, 2)
    return tmp_path / "store"


def test_it_keeps_ids_dates_and_text(store):
    kept = []
    for segment in Store.open(store).segments:
        tokens = segment.tokens()
        texts = tokens.text(tokens.bounds[:-1], tokens.bounds[1:])
        table = segment.documents().select(["id", "date"]).append_column("text", texts)
        kept += table.to_pylist()
    assert kept == DOCUMENTS


def test_the_matrix_opens_in_dask_and_anndata(store):
    info = wsd_dask.info(store)
    lazy = info.matrix.to_dask().compute(scheduler="sync")
    assert isinstance(lazy, sparse.COO)
    annotated = anndata.read_zarr(info.cooccurrence)
    np.testing.assert_array_equal(annotated.X.toarray(), lazy.todense())
    for word, count in wsd_dask.info(store, "bank").neighbours.items():
        assert annotated["bank", word].X[0, 0] == count


def test_it_can_be_moved(store, tmp_path):
    before = wsd_dask.info(store, "bank").neighbours
    shutil.rmtree(tmp_path / "in")
    assert wsd_dask.info(store.rename(tmp_path / "moved"), "bank").neighbours == before


def test_an_added_file_leaves_the_other_segments_alone(store, tmp_path):
    written = {path: path.stat().st_mtime_ns for path in store.glob("segments/*/ids/c/0")}
    block_bytes = (tmp_path / "in" / "0.jsonl").stat().st_size + 2
    write_jsonl(tmp_path / "in" / "1.jsonl", make_documents(9, seed=1))
    with patch.dict(BLOCK_BYTES, en=block_bytes):
        assert wsd_dask.index(tmp_path / "in", output=store).documents == 39
    assert len(written) == 2
    assert all(path.stat().st_mtime_ns == time for path, time in written.items())


def test_naming_only_new_sources_does_not_lose_the_old(store, tmp_path):
    other = write_jsonl(tmp_path / "other.jsonl", [{"text": "new words"}])
    with pytest.raises(WsdError, match="--replace"):
        wsd_dask.index(other, output=store)
    assert wsd_dask.info(store).documents == 30
    assert wsd_dask.index(other, output=store, replace=True).documents == 1
    assert len([*store.glob("segments/*/ids")]) == 1


def test_a_failed_rerun_leaves_the_store_whole(store, tmp_path):
    before = wsd_dask.info(store, "bank")
    (tmp_path / "in" / "2.jsonl").write_text('{"text": "fine"}\n{"text": \n')
    with pytest.raises(WsdError, match=r"2\.jsonl, line 2"):
        wsd_dask.index(tmp_path / "in", output=store)
    assert wsd_dask.info(store, "bank") == before


def test_a_half_written_store_does_not_open_and_can_be_finished(store, tmp_path):
    (store / "zarr.json").unlink()
    with pytest.raises(WsdError, match="half-written"):
        wsd_dask.info(store)
    assert wsd_dask.index(tmp_path / "in", output=store).documents == 30


def test_a_lost_chunk_is_not_read_as_zeros(store):
    next(store.glob("layers/*/cooccurrence-*/X/data/c/0")).unlink()
    with pytest.raises(WsdError, match="missing or damaged"):
        wsd_dask.info(store, "bank")


def test_a_later_format_is_refused(store):
    metadata = json.loads((store / "zarr.json").read_text())
    metadata["attributes"]["version"] += 1
    (store / "zarr.json").write_text(json.dumps(metadata))
    with pytest.raises(WsdError, match="Upgrade"):
        wsd_dask.info(store)


def test_a_read_only_store_serves_a_job_and_is_not_changed(store, tmp_path):
    before = sorted(store.rglob("*"))
    store.chmod(0o555)
    found = wsd_dask.discover(store, "bank", output=tmp_path / "out")
    store.chmod(0o755)
    assert sorted(store.rglob("*")) == before
    assert found.words["bank"].senses


def test_duplicates_are_counted_and_dropped_on_request(cluster, tmp_path):
    repeating = [*DOCUMENTS, *DOCUMENTS[:4], DOCUMENTS[0]]
    assert index_in_shards(repeating, tmp_path, 3).duplicates == 5
    index_in_shards(repeating, tmp_path, 3, drop_duplicates=True)
    wsd_dask.index(write_jsonl(tmp_path / "clean.jsonl", DOCUMENTS), output=tmp_path / "clean")
    dropped, clean = (wsd_dask.info(tmp_path / name, "bank") for name in ("store", "clean"))
    assert (dropped.documents, dropped.idf, dropped.neighbours) == (30, clean.idf, clean.neighbours)


def test_a_words_windows_are_a_bag(store):
    windows = wsd_dask.info(store).windows("bank", width=2).compute(scheduler="sync")
    assert len(windows) == wsd_dask.info(store, "bank").frequency
    assert max(len(window.before) for window in windows) == 2


def test_a_mistake_in_the_command_leaves_no_store(tmp_path):
    with pytest.raises(WsdError, match="no such file"):
        wsd_dask.index(tmp_path / "absent", output=tmp_path / "store")
    assert not (tmp_path / "store").exists()

import pyarrow.parquet as pq

import wsd_dask
from tests.corpora import index_in_shards, make_documents
from wsd_dask.cluster import connect
from wsd_dask.options.cluster import ClusterOptions


def test_a_seed_gives_the_same_senses_on_one_worker_and_on_two(tmp_path, monkeypatch, draws):
    monkeypatch.setattr("wsd_dask.contexts.sampling.BLOCK_BYTES", 256 * 60)
    senses = {1: [], 2: []}
    for workers, found in senses.items():
        folder = tmp_path / str(workers)
        with connect(ClusterOptions(workers=workers)) as cluster:
            assert cluster.workers == workers
            store = index_in_shards(make_documents(), folder, 2 * workers).store
            for model in ("cloze", "nb-local", "gaussian"):
                result = wsd_dask.discover(
                    store, "bank", output=folder / model, model=model, senses=4, sample=150
                )
                found.append(pq.read_table(result.tags, columns=["id", "sense"]).to_pylist())
    assert min(map(len, draws)) > 1  # the word spans several blocks
    assert senses[1] == senses[2]

"""Damage to any file of a store is noticed, and `index` repairs it."""

import shutil
from unittest.mock import patch

import numpy as np
import pytest

import wsd_dask
from tests.corpora import index_in_shards, make_documents
from wsd_dask import WsdError
from wsd_dask.indexing.segments import BLOCK_BYTES
from wsd_dask.store import ArrayGroup, DamageError, Store, group

DOCUMENTS = make_documents(30)


def flip(path, bit):
    content = bytearray(path.read_bytes())
    content[bit // 8 % len(content)] ^= 1 << bit % 8
    path.write_bytes(content)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_flipped_bit_changes_what_is_read(tmp_path):
    written, values = ArrayGroup(str(tmp_path)), np.arange(12, dtype=np.int32).reshape(4, 3)
    written.write({"values": values}, {"count": 12})
    rng = np.random.default_rng(0)
    for path, content in contents(tmp_path).items():
        for bit in rng.permutation(8 * len(content))[:150].tolist():
            flip(path, bit)
            if written.is_intact():  # such as the case of a letter in a number's exponent
                assert written.attributes() == {"count": 12}
                assert written.read("values").tolist() == values.tolist()
            else:
                with pytest.raises(DamageError):
                    written.attributes(), written.read("values")
            path.write_bytes(content)


def test_a_read_needs_only_its_own_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(group, "CHUNK_BYTES", 80)
    written = ArrayGroup(str(tmp_path))
    written.write({"values": np.arange(35)})
    (tmp_path / "values" / "c" / "2").unlink()
    assert written.read("values", slice(5, 20)).tolist() == [*range(5, 20)]
    assert written.read("values", slice(30, None)).tolist() == [*range(30, 35)]
    with pytest.raises(DamageError):
        written.read("values", slice(19, 21))


@pytest.fixture(scope="module")
def sound(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    index_in_shards(DOCUMENTS, folder, 2)
    wsd_dask.discover(folder / "store", "bank", output=folder / "senses")
    shutil.copytree(folder / "store", folder / "copy")
    return folder


@pytest.fixture
def store(sound):
    shutil.rmtree(sound / "store")
    return shutil.copytree(sound / "copy", sound / "store")


def use(store, output):
    """What depends on every part of a store."""
    found = wsd_dask.discover(store, "bank", output=output)
    senses = [(sense.count, sense.name) for sense in found.words["bank"].senses]
    documents = wsd_dask.read(store).compute(scheduler="sync")
    return wsd_dask.info(store, "bank").to_dict(), senses, documents


@pytest.fixture(scope="module")
def before(sound):
    return use(sound / "store", sound / "before")


@pytest.mark.parametrize(
    "pattern",
    [
        "zarr.json",
        "segments/*/ids/c/0",
        "segments/*/date_utf8/zarr.json",
        "layers/*/vocabulary-*/frequency/c/0",
        "layers/*/cooccurrence-*/X/data/c/0",
        "layers/*/cooccurrence-*/obs/word/c/0",
        "layers/*/cloze-*/*/c/0/0",
    ],
)
def test_damage_is_an_error_until_index_repairs_it(sound, store, before, tmp_path, pattern):
    path = min(store.glob(pattern))
    flip(path, 8 * (path.stat().st_size // 2) + 1)
    with pytest.raises(WsdError, match="`wsd index`"):
        use(store, tmp_path / "damaged")
    with patch.dict(BLOCK_BYTES, en=(sound / "in" / "0.jsonl").stat().st_size + 2):
        wsd_dask.index(sound / "in", output=store)
    assert use(store, tmp_path / "after") == before


def test_a_damaged_manifest_does_not_lose_the_settings(cluster, tmp_path):
    index_in_shards(DOCUMENTS, tmp_path, 1, window=5)
    flip(tmp_path / "store" / "zarr.json", 0)
    assert wsd_dask.index(tmp_path / "in", output=tmp_path / "store").window == 5


def test_damaged_text_cannot_be_repaired_without_its_sources(store):
    flip(min(store.glob("segments/*/spaced/c/0")), 100)
    with pytest.raises(WsdError, match="name its sources"):
        wsd_dask.index(store, output=store)
    assert Store.open(store).documents == 30

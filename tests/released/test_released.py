"""Stores and models of version 0.1.0 open, and give what they gave then."""

import shutil

import pytest

import wsd_dask
from tests.corpora import read_jsonl
from wsd_dask.language import TOKENIZER_VERSION

MODELS = [
    "cloze", "cloze-stem", "nb-local", "nb-global", "kmeans", "kmeans-frequency", "kmeans-chi2-svd",
    "gaussian-diagonal", "gaussian-tied", "gaussian-full", "renamed", "zh-cloze", "zh-nb-local",
    "linear", "linear-cloze", "ensemble", "zh-linear-cloze", "readings-linear", "readings-ensemble",
]  # fmt: skip


def assert_same(now, then):
    """Records may have gained fields since."""
    assert len(now) == len(then) > 0
    for record, earlier in zip(now, then, strict=True):
        for name, value in earlier.items():
            assert record[name] == pytest.approx(value, abs=2e-4), (name, earlier)


@pytest.mark.parametrize("model", MODELS)
def test_a_model_gives_the_same_tags(cluster, released, expected, tmp_path, model):
    assert len(expected["tags"][model]) == 3  # a corpus, a store and instances
    for number, (tagged, tags) in enumerate(expected["tags"][model].items()):
        output = tmp_path / f"{number}.jsonl"
        wsd_dask.tag(released / "models" / model, released / tagged, output=output)
        if tagged == "inputs/readings-instances.csv":  # it has no ids, and those made up changed
            tags = [{name: tag[name] for name in tag if name != "id"} for tag in tags]
        assert_same(read_jsonl(output), tags)


@pytest.mark.parametrize("model", ["readings-linear", "readings-ensemble"])
def test_a_model_gives_the_same_readings(released, expected, model):
    sentences = expected["pinyin"][model]
    read = wsd_dask.pinyin(released / "models" / model, [each["text"] for each in sentences])
    assert_same(read.to_dict()["sentences"], sentences)


@pytest.mark.parametrize("store", ["en", "zh"])
def test_a_store_gives_the_same_counts(released, expected, store):
    then = expected["info"][store]
    now = wsd_dask.info(released / "stores" / store, then["word"]).to_dict()
    del then["store"], then["cooccurrence"]  # paths
    assert_same([now], [then])


@pytest.mark.parametrize(("store", "word"), [("en", "bank"), ("zh", "打")])
def test_senses_are_discovered_in_a_store(cluster, released, tmp_path, store, word):
    found = wsd_dask.discover(released / "stores" / store, word, senses=2, output=tmp_path / "out")
    assert len(found.words[word].senses) == 2


@pytest.mark.parametrize("name", ["en", "zh"])
def test_a_store_is_added_to_with_its_own_tokens_and_settings(cluster, released, tmp_path, name):
    store = shutil.copytree(released / "stores" / name, tmp_path / "store")
    before = wsd_dask.info(store)
    assert set(before.open_store().segments[0].documents()["source"].to_pylist()) == {""}
    grown = wsd_dask.index([store, released / "inputs" / f"{name}-new.jsonl"], output=store)
    assert (grown.documents, grown.language, grown.window) == (70, name, before.window)
    assert {segment.facts.tokenizer for segment in grown.open_store().segments} == {1}
    assert [*store.glob("layers/*/cloze-*")]
    words, counts = grown.matrix.row_words, grown.matrix.dense().tolist()

    sources = [released / "inputs" / f"{name}{part}.jsonl" for part in ("", "-new")]
    again = wsd_dask.index(sources, output=store, replace=True)
    assert (again.matrix.row_words, again.matrix.dense().tolist()) == (words, counts)
    renewed = wsd_dask.index(sources, output=store, rebuild=True).open_store()
    assert {segment.facts.tokenizer for segment in renewed.segments} == {TOKENIZER_VERSION}

"""A store that has grown has the counts of one that was made in one go."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

import wsd_dask
from tests.corpora import make_documents, write_jsonl
from tests.indexing.test_counts import assert_matches_brute_force
from wsd_dask.indexing import cooccurrence, neighbours
from wsd_dask.indexing.segments import BLOCK_BYTES
from wsd_dask.indexing.vocabulary import Vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import group

pytestmark = pytest.mark.usefixtures("cluster")


def drifting_texts(month, count):
    """Each month has its own favourites, so words enter and leave the matrix."""
    rng = np.random.default_rng(month)
    weights = 1 / np.arange(1, 41)
    weights[rng.integers(10, 40, 2)] = 1.5
    words = rng.choice([f"w{n}" for n in range(40)], (count, 30), p=weights / weights.sum())
    return [" ".join(["the", *row]) for row in words]


@pytest.fixture
def counted():
    """The number of rows and the segments of each count of neighbours."""
    calls = []

    def count(segments, rows, *others):
        calls.extend((len(rows), segment.name) for segment in segments)
        return neighbours.count_neighbours(segments, rows, *others)

    with patch.object(cooccurrence, "count_neighbours", count):
        yield calls


def test_counts_stay_exact_through_adding_changing_and_removing(tmp_path, monkeypatch, counted):
    monkeypatch.setitem(BLOCK_BYTES, "en", 1_000)
    monkeypatch.setattr(cooccurrence, "BAND_CELLS", 60)  # several bands,
    monkeypatch.setattr(group, "CHUNK_BYTES", 200)  # whose edges are not those of the chunks
    months, seen, columns = {}, set(), []
    for month, count in [(0, 30), (1, 6), (2, 8), (1, 5), (2, 0)]:
        months[month] = drifting_texts(month + count, count)
        write_jsonl(tmp_path / "in" / f"{month}.jsonl", [{"text": each} for each in months[month]])
        counted.clear()
        settings = {"window": 3, "rows": 20, "columns": 8}
        info = wsd_dask.index(tmp_path / "in", output=tmp_path / "store", **settings)
        texts = [text for each in months.values() for text in each]
        assert_matches_brute_force(info.store, texts, **settings)

        names = {segment.name for segment in info.open_store().segments}
        assert not {name for rows, name in counted if rows == 20} & names & seen
        seen, columns = names, [*columns, frozenset(info.matrix.column_words)]
    assert len(set(columns)) > 2


def test_files_that_the_store_has_are_not_opened(tmp_path):
    write_jsonl(tmp_path / "old.jsonl", make_documents(9))
    with patch.dict(BLOCK_BYTES, en=2_000):
        wsd_dask.index(tmp_path / "old.jsonl", output=tmp_path / "store")
        with patch("wsd_dask.formats.corpus.Shard.blocks", side_effect=AssertionError):
            assert wsd_dask.index(tmp_path / "old.jsonl", output=tmp_path / "store").documents == 9


def test_damage_in_the_earlier_counts_is_not_carried_over(tmp_path):
    texts = drifting_texts(0, 20)
    store = wsd_dask.index(texts[:18], output=tmp_path / "store", columns=8)
    next((tmp_path / "store").glob("layers/*/cooccurrence-*/X/data/c/0")).write_bytes(b"?" * 50)
    wsd_dask.index([store, pd.Series(texts[18:])], output=store.store)
    assert_matches_brute_force(store.store, texts, 25, 20_000, 8)


def test_the_encoder_lasts_until_it_is_outgrown(tmp_path):
    store = tmp_path / "store"

    def is_kept_after(count, first=0, **options):
        """Whether a word is then studied without fitting an encoder."""
        write_jsonl(tmp_path / "in.jsonl", make_documents(count)[first:])
        wsd_dask.index(tmp_path / "in.jsonl", output=store, **options)
        before = {path: path.stat().st_mtime_ns for path in store.glob("layers/*/cloze-*/*.json")}
        found = wsd_dask.discover(store, "bank", senses=2, output=tmp_path / "senses")
        uses = sum(sense.count for sense in found.words["bank"].senses)
        assert uses == wsd_dask.info(store, "bank").frequency
        (layer,) = store.glob("layers/*/cloze-*/*.json")
        return before.get(layer) == layer.stat().st_mtime_ns

    assert not is_kept_after(30)
    assert is_kept_after(36)
    assert is_kept_after(42)
    assert len([*store.glob("layers/*/cooccurrence-*")]) == 1
    assert not is_kept_after(48)  # counted from the 30, not from the last step
    assert not is_kept_after(48, rebuild=True)
    assert not is_kept_after(48, first=1)  # it would hold the words of a document that is gone


def test_the_commonest_are_found_however_far_down_they_are():
    store = wsd_dask.index([" ".join([*map(str, range(100))] * 3) + " the the cat dog."])
    vocabulary = Vocabulary.of(store.open_store(), Conflation())
    assert vocabulary.commonest(1, ("the",), matching=r"\pL")["word"].to_pylist() == ["cat"]
    assert vocabulary.commonest(5, ("the",), matching=r"\pL")["word"].to_pylist() == ["cat", "dog"]


def test_a_word_is_shown_with_its_forms():
    store = wsd_dask.index(["She ran, he runs, they run and run."])
    assert wsd_dask.info(store, "Run").forms == {"run": 2, "ran": 1, "runs": 1}

import math
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wsd_dask
from tests.corpora import index_in_shards, make_documents
from wsd_dask.indexing.neighbours import add_counts
from wsd_dask.indexing.vocabulary import Vocabulary
from wsd_dask.language import get_language
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import Store

STOP_WORDS = get_language("en").stop_words


def assert_matches_brute_force(store, texts, window, rows, columns):
    documents = [re.findall(r"\w+", text.lower()) for text in texts]
    frequency = Counter(word for words in documents for word in words)
    spread = Counter(word for words in documents for word in set(words))
    ranked = sorted(frequency, key=lambda word: (-frequency[word], word))
    vocabulary = Vocabulary.of(Store.open(store), Conflation())
    assert [tuple(row.values()) for row in vocabulary.table().to_pylist()] == [
        (word, frequency[word], spread[word]) for word in ranked
    ]

    near = Counter(
        (word, other)
        for words in documents
        for i, word in enumerate(words)
        for other in words[max(0, i - window) : i] + words[i + 1 : i + 1 + window]
    )
    content = [word for word in ranked if word not in STOP_WORDS]
    info = wsd_dask.info(store)
    assert (info.documents, info.tokens, info.types) == (len(texts), frequency.total(), len(ranked))
    assert (info.matrix.row_words, info.matrix.column_words) == (content[:rows], content[:columns])
    expected = [[near[row, column] for column in content[:columns]] for row in content[:rows]]
    assert info.matrix.dense().tolist() == expected

    for word in (ranked[0], ranked[-1]):  # with or without a row of the matrix
        about = wsd_dask.info(store, word.upper())
        assert about.idf == pytest.approx(math.log(len(texts) / spread[word]))
        assert about.neighbours == {c: near[word, c] for c in content[:columns] if near[word, c]}


PIECES = st.sampled_from(["the", "of", "Cat", "cat", "dog", "émeu", "fox", "7", ",", "—", "\n"])


@settings(max_examples=12)
@given(
    texts=st.lists(st.lists(PIECES, max_size=30).map(" ".join), min_size=1, max_size=8),
    shards=st.integers(1, 4),
    window=st.integers(1, 6),
    rows=st.integers(1, 6),
    columns=st.integers(1, 6),
)
def test_counts_whatever_the_sharding(tmp_path_factory, texts, shards, window, rows, columns):
    folder, texts = tmp_path_factory.mktemp("counts"), [*texts, "cat"]
    documents = [{"text": text} for text in texts]
    info = index_in_shards(documents, folder, shards, window=window, rows=rows, columns=columns)
    assert_matches_brute_force(info.store, texts, window, rows, columns)


@pytest.mark.parametrize("workers", [1, 2])
def test_counts_whatever_the_number_of_processes(tmp_path, workers):
    documents = make_documents(60)
    info = index_in_shards(documents, tmp_path, 5, columns=15, workers=workers)
    assert info.segments == 5
    assert_matches_brute_force(info.store, [each["text"] for each in documents], 25, 20_000, 15)


@pytest.mark.parametrize("bits", [16, 32])
def test_sums_widen_rather_than_wrap(bits):
    block = np.array([[2**bits - 1, 1]], f"uint{bits}")
    assert add_counts([block, block]).tolist() == [[2 ** (bits + 1) - 2, 2]]
    assert add_counts([block // 2, block // 2]).dtype == block.dtype


@pytest.mark.parametrize("uses", [1_300, 1_400], ids=["within 16 bits", "beyond"])
def test_counts_are_stored_in_32_bits(tmp_path, uses):
    (tmp_path / "corpus.txt").write_text("echo " * uses)
    counts = wsd_dask.index(tmp_path / "corpus.txt", output=tmp_path / "store").matrix.rows(0, 1)
    assert counts.dtype == np.uint32
    assert counts[0, 0] == 50 * uses - 25 * 26

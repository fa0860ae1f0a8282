"""An encoder of the user's own, which reads text, drives every job with no other change."""

import re
import zlib
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import wsd_dask as wsd
from tests.corpora import FILLERS, make_documents, read_jsonl, write_jsonl


class HashedWords(wsd.TextEncoder):
    def __init__(self, dimensions=64):
        self.dimensions = dimensions

    def embed(self, snippets):
        vectors = np.zeros((len(snippets), self.dimensions))
        for vector, text in zip(vectors, snippets.left + snippets.right, strict=True):
            for word in set(re.findall(r"\w+", text.lower())) - {*FILLERS, "bank"}:
                vector[zlib.crc32(word.encode()) % self.dimensions] += 1
        return vectors


SEEN = Counter()


class Watched(HashedWords):
    def embed(self, snippets):
        SEEN.update(snippets.left + "<" + snippets.keyword + ">" + snippets.right)
        return super().embed(snippets)


def topics(documents):
    return [document.split("-")[0] for document in documents]


@pytest.fixture
def corpus(cluster, tmp_path):
    SEEN.clear()
    return write_jsonl(tmp_path / "corpus.jsonl", make_documents())


@pytest.mark.parametrize("options", [{}, {"model": "kmeans", "senses": 2}], ids=str)
def test_it_discovers_and_tags(corpus, tmp_path, options):
    found = wsd.discover(corpus, "bank", encoder=HashedWords(128), output=tmp_path / "o", **options)
    assert len(found.words["bank"].senses) == 2
    new = write_jsonl(tmp_path / "new.jsonl", make_documents(60, seed=1))
    tags = wsd.tag(tmp_path / "o", new).to_pandas()
    assert adjusted_rand_score(topics(tags.document), tags.sense) > 0.95


def test_it_trains_and_tags(corpus, tmp_path):
    def instances(documents):
        return [
            {**each, "word": "bank", "start": at, "end": at + 4, "sense": each["id"].split("-")[0]}
            for each in documents
            if (at := each["text"].find("bank")) > 0
        ]

    labelled = write_jsonl(tmp_path / "labelled.jsonl", instances(make_documents(30, seed=1)))
    wsd.train(labelled, encoder=Watched(), output=tmp_path / "model")
    assert len(SEEN) == len(read_jsonl(labelled))
    tags = wsd.tag(tmp_path / "model", corpus).to_pandas()
    assert len(SEEN) > len(tags)
    assert (tags.sense == topics(tags.document)).mean() > 0.95


def test_a_job_embeds_each_context_once(corpus):
    found = wsd.discover(corpus, "bank", encoder=Watched(), sample=100)
    assert sum("<bank>" in text.lower() for text in SEEN) == found.words["bank"].occurrences > 200
    assert set(SEEN.values()) == {1}


def test_the_halves_of_a_pseudoword_are_hidden_from_it(corpus, tmp_path):
    (pairs := tmp_path / "pairs.txt").write_text("coin-otter")
    test = write_jsonl(tmp_path / "test.jsonl", make_documents(45, seed=1))
    study = wsd.pseudowords(corpus, test, pairs=pairs, encoder=Watched(), runs=1)
    assert study.summary[0].accuracy > 0.9
    assert all("<[MASK]>" in text and not re.search("(?i)coin|otter", text) for text in SEEN)


def test_a_folder_cannot_choose_what_is_imported(corpus, tmp_path, request):
    wsd.discover(corpus, "bank", encoder=HashedWords(), output=tmp_path / "o")
    command = request.getfixturevalue("wsd")
    message = command("tag", tmp_path / "o", corpus, "-o", tmp_path / "tags.csv", fails=True)
    assert "HashedWords. In Python, import or define that class first" in message


def test_faulty_vectors_are_named(corpus):
    class Short(HashedWords):
        def embed(self, snippets):
            return super().embed(snippets)[1:]

    with pytest.raises(wsd.WsdError, match="a row of finite numbers for each snippet"):
        wsd.discover(corpus, "bank", encoder=Short())

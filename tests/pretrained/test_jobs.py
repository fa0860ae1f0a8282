"""Whole jobs, with a tiny BERT. Only the last test needs a real one."""

import shutil
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import adjusted_rand_score

import wsd_dask as wsd
from tests.corpora import make_documents, write_jsonl
from wsd_dask.discovery import calibration, fitting
from wsd_dask.pretrained.choosing import choose_encoder
from wsd_dask.pretrained.encoder import PretrainedEncoder


def topics(tags):
    return [document.split("-")[0] for document in tags.document]


@pytest.fixture(scope="module")
def store(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    wsd.index(write_jsonl(folder / "corpus.jsonl", make_documents(400)), output=folder / "store")
    return folder / "store"


@pytest.fixture
def read(monkeypatch):
    """How often the network reads each keyword. Words are common from 200 uses here."""
    counts, embed = Counter(), PretrainedEncoder.embed

    def counted(encoder, snippets):
        counts.update(keyword.lower() for keyword in snippets.keyword)
        return embed(encoder, snippets)

    monkeypatch.setattr(PretrainedEncoder, "embed", counted)
    monkeypatch.setattr(fitting, "READ_IN_FULL", 200)
    monkeypatch.setattr(calibration, "WORDS", 10)
    return counts


def test_a_student_saves_most_reading_and_nothing_is_read_twice(store, bert, read, tmp_path):
    options = {"encoder": bert, "sample": 120}
    found = wsd.discover(store, "bank", senses=2, output=tmp_path / "senses", **options)
    quick, first = found.to_pandas(), read["bank"]
    assert adjusted_rand_score(topics(quick), quick.sense) > 0.95
    assert 100 < first < 0.6 * len(quick)
    assert all(sense.substitutes for sense in found.words["bank"].senses)

    assert wsd.tag(tmp_path / "senses", store).to_pandas().sense.equals(quick.sense)
    assert read["bank"] == first
    exact = wsd.tag(tmp_path / "senses", store, exact=True).to_pandas()
    assert read["bank"] > 0.9 * len(exact)
    assert (exact.sense == quick.sense).mean() > 0.97

    before = read.total()
    three = wsd.discover(store, "bank", senses=3, exact=True, output=tmp_path / "three", **options)
    assert (len(three.words["bank"].senses), read.total()) == (3, before)
    written = pq.read_table(three.tags)["probability"].to_numpy()
    np.testing.assert_allclose(three.to_pandas().probability, written, atol=1e-5)


def test_a_damaged_chunk_is_made_again(store, bert, read, tmp_path):
    store = shutil.copytree(store, tmp_path / "store")
    first = wsd.discover(store, "otter", encoder=bert).to_pandas()
    for chunk in store.glob("layers/*/vectors-*/*/*/vectors/c/0/0"):
        chunk.write_bytes(b"damaged")
    read.clear()
    assert wsd.discover(store, "otter", encoder=bert).to_pandas().equals(first)
    assert read["otter"] > 0


def test_other_weights_are_refused(cluster, make_bert, tmp_path):
    folder, texts = make_bert(seed=4), ["Cash in the bank.", "The bank of the stream."]
    wsd.discover(texts, "bank", encoder=folder, output=tmp_path / "senses")
    assert len(wsd.load(tmp_path / "senses").predict(texts)) == 2
    shutil.copy(make_bert(seed=5) / "model.safetensors", folder)
    with pytest.raises(wsd.WsdError, match="has changed since this model was made"):
        wsd.tag(tmp_path / "senses", texts)


def test_the_halves_of_a_pseudoword_are_masked(store, bert, read, tmp_path):
    (pairs := tmp_path / "pairs.txt").write_text("coin-otter")
    test = write_jsonl(tmp_path / "test.jsonl", make_documents(45, seed=1))
    study = wsd.pseudowords(store, test, pairs=pairs, encoder=bert, runs=1)
    assert study.summary[0].accuracy > 0.9
    assert list(read) == [PretrainedEncoder.mask]


def test_workers_do_not_change_the_tags(bert, tmp_path, request):
    command, tags = request.getfixturevalue("wsd"), []
    corpus = write_jsonl(tmp_path / "corpus.jsonl", make_documents(30))
    for workers in 1, 2:
        output = tmp_path / str(workers)
        command("discover", corpus, "bank", "--encoder", bert, "--workers", workers, "-o", output)
        tags.append(pq.read_table(output / "tags.parquet"))
    assert tags[0].equals(tags[1])


MONEY = """She paid the cheque into the bank on Monday.
The bank raised its interest rates again.
He borrowed the money from a bank in Leeds.
The bank refused to give them a mortgage.
My savings are in a bank that pays very little.
A large bank was fined for misleading its customers.
She works as a cashier at the bank.
The bank has closed my account.""".splitlines()
RIVER = """We sat on the bank of the river and fished.
The village lies on the left bank of the Rhine.
He swam across to the far bank.
Willows grow along the bank of the stream.
The army camped on the north bank of the Danube.
They pulled the canoe up onto the muddy bank.
The path follows the east bank of the canal.
A heron stood on the opposite bank, watching the water.""".splitlines()


def test_the_real_bert_finds_and_names_two_senses_in_sixteen_lines(cluster):
    try:
        choose_encoder("bert", "en")
    except wsd.WsdError as error:
        pytest.skip(str(error))
    found = wsd.discover(MONEY + RIVER, "bank", encoder="bert", language="en")
    assert adjusted_rand_score(np.repeat([0, 1], 8), found.to_pandas().sense) == 1
    (tag,) = found.predict(["The flood washed away the bank of the creek."])
    (sense,) = (sense for sense in found.words["bank"].senses if sense.id == tag.sense)
    assert {"shore", "side", "edge"} & set(sense.substitutes)

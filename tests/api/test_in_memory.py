"""The Python interface with no path in it."""

import gc
import inspect
import os
import pickle
import pydoc

import dask.bag
import dask.dataframe
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import wsd_dask as wsd
from tests.corpora import make_documents
from wsd_dask.contexts.window_bag import window_bag

FRAME = pd.DataFrame(make_documents()).rename(columns={"id": "topic"})
FRAME["topic"] = FRAME.topic.str.split("-").str[0]
FRAME.index = FRAME.index * 7 + 100
NEW = [each["text"] for each in make_documents(12, seed=1)]


@pytest.fixture(scope="module")
def found(cluster):
    return wsd.discover(FRAME, ["bank", "harp"])


def test_the_frame_of_tags_joins_the_frame_of_texts(found):
    tags = found.to_pandas()
    assert len(tags) == sum(word.occurrences for word in found.words.values())
    rows = FRAME.loc[tags.document]
    assert [t[a:b] for t, a, b in zip(rows.text, tags.start, tags.end, strict=True)] == [
        *tags.keyword
    ]
    assert (tags.topic.tolist(), tags.date.tolist()) == (rows.topic.tolist(), rows.date.tolist())
    banks = tags[tags.word == "bank"]
    assert adjusted_rand_score(banks.topic, banks.sense) > 0.95


@pytest.mark.parametrize(
    "convert",
    [
        lambda: FRAME.text.tolist(),
        lambda: dask.bag.from_sequence(FRAME.text, npartitions=3),
        lambda: dask.dataframe.from_pandas(FRAME, npartitions=3),
        lambda: wsd.index(FRAME),
    ],
    ids=["list", "bag", "dask frame", "store"],
)
def test_every_kind_of_corpus_gives_the_same_senses(found, convert):
    assert (
        wsd.discover(convert(), ["bank", "harp"]).to_pandas().sense.equals(found.to_pandas().sense)
    )


def test_predict_agrees_with_tag_and_starts_no_cluster(found, monkeypatch):
    expected = wsd.tag(found, NEW).to_pandas()
    monkeypatch.setattr("distributed.Client.submit", None)
    tags = pd.DataFrame(found.predict(NEW))
    assert len(tags) > 10
    pd.testing.assert_frame_equal(tags, expected[tags.columns], atol=1e-5)
    assert found.predict(["No target here.", ""]) == found.predict([]) == []
    assert {tag.document for tag in found.predict(FRAME[:2])} == {100, 107}


def test_a_model_is_saved_loaded_and_pickled(found, tmp_path):
    found.save(tmp_path / "senses")
    assert (tmp_path / "senses" / "report.html").exists()
    model = pickle.loads(pickle.dumps(wsd.load(tmp_path / "senses")))
    assert model.predict(NEW) == found.predict(NEW)
    mapped = dask.bag.from_sequence(NEW, npartitions=2).map_partitions(model.predict)
    senses = [tag.sense for tag in mapped.compute(scheduler="sync")]
    assert senses == [tag.sense for tag in model.predict(NEW)]


def test_every_probability_and_vector(found):
    tags = found.to_pandas(graded=True, vectors=True)
    for tag in tags.itertuples():
        assert list(tag.senses) == [sense.id for sense in found.words[tag.word].senses]
        assert tag.senses[tag.sense] == pytest.approx(tag.probability, abs=1e-5)
        assert sum(tag.senses.values()) == pytest.approx(1, abs=1e-5)
    vectors = np.stack(tags.vector)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    is_same = (tags.topic.to_numpy()[:, None] == tags.topic.to_numpy()).ravel()
    cosines = (vectors @ vectors.T).ravel()
    assert cosines[is_same].mean() > cosines[~is_same].mean() + 0.5


def test_a_result_takes_its_temporary_files_with_it(cluster):
    found = wsd.discover(FRAME[:30], "bank")
    report = found.report
    assert os.path.exists(report)
    del found
    gc.collect()
    assert not os.path.exists(report)


def test_a_store_gives_a_bag_of_windows(cluster):
    indexed = wsd.index(FRAME[:20])
    expected = []
    for label, text in FRAME.text[:20].items():
        words = text.lower().replace(".", "").split()
        places = (at for at, word in enumerate(words) if word == "bank")
        expected += [(str(label), words[max(0, at - 3) : at], words[at + 1 :][:3]) for at in places]
    windows = window_bag(indexed.open_store(), "bank", 3).compute(scheduler="sync")
    assert [(each.document, each.before, each.after) for each in windows] == expected != []


@pytest.mark.parametrize(
    "call",
    [
        lambda found: wsd.discover("A whole text, not a path. " * 200, "bank"),
        lambda found: wsd.discover(42, "bank"),
        lambda found: wsd.discover(FRAME, "bank", encoder=object()),
        lambda found: wsd.tag(42, NEW),
        lambda found: wsd.load("x" * 5000),
        lambda found: found.predict([1, 2]),
    ],
)
def test_wrong_input_is_our_own_error(found, call):
    with pytest.raises(wsd.WsdError):
        call(found)


@pytest.mark.parametrize("name", wsd.COMMANDS)
def test_help_shows_the_real_parameters(name):
    function = getattr(wsd, name)
    shown = pydoc.plain(pydoc.render_doc(function))
    parameters = inspect.signature(function).parameters
    assert not {"args", "kwargs"} & set(parameters)
    assert all(shown.count(parameter) >= 2 for parameter in parameters)
    assert "None\n" not in function.__doc__


def test_every_exported_name_loads():
    assert all(getattr(wsd, name).__doc__ for name in dir(wsd))

"""Corpora that come from Python rather than from files."""

import gc
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import dask.bag
import dask.dataframe
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import wsd_dask
from tests.corpora import make_documents, write_jsonl
from wsd_dask import WsdError
from wsd_dask.indexing.memory import documents_of
from wsd_dask.indexing.segments import BLOCK_BYTES
from wsd_dask.options.corpus import InMemory, PathName, sources_of
from wsd_dask.options.reading import ReadingOptions

pytestmark = pytest.mark.usefixtures("cluster")

DOCUMENTS = make_documents(12)
TEXTS = [document["text"] for document in DOCUMENTS]
FRAME = pd.DataFrame(DOCUMENTS).set_index("id")


def stored(info):
    return wsd_dask.read(info).compute(scheduler="sync")


KINDS = {
    "list": lambda: TEXTS,
    "generator": lambda: iter(TEXTS),
    "array": lambda: np.array(TEXTS),
    "dicts": lambda: DOCUMENTS,
    "series": lambda: FRAME["text"],
    "frame": lambda: FRAME,
    "frames": lambda: [FRAME[:5], FRAME[5:]],
    "arrow": lambda: pa.Table.from_pylist(DOCUMENTS),
    "dask frame": lambda: dask.dataframe.from_pandas(FRAME, 3, sort=False),
    "dask series": lambda: dask.dataframe.from_pandas(FRAME, 3, sort=False)["text"],
    "bag of strings": lambda: dask.bag.from_sequence(TEXTS, npartitions=3),
    "bag of dicts": lambda: dask.bag.from_sequence(DOCUMENTS, npartitions=3),
}


@pytest.fixture(scope="module")
def from_file(cluster, tmp_path_factory):
    return wsd_dask.index(write_jsonl(tmp_path_factory.mktemp("file") / "in.jsonl", DOCUMENTS))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_gives_the_counts_of_the_file(from_file, kind):
    with patch.dict(BLOCK_BYTES, en=6_000):
        info = wsd_dask.index(KINDS[kind]())
    assert info.segments > 1
    assert [document.text for document in stored(info)] == TEXTS
    assert info.matrix.dense().tolist() == from_file.matrix.dense().tolist()


@pytest.mark.parametrize("partitions", [0, 2])
def test_a_frame_gives_ids_titles_dates_and_fields(partitions):
    frame = pd.DataFrame(
        {
            "Body": ["We sat on the bank.", None, "The bank closed."],
            "headline": ["Picnic", "", None],
            "date": pd.to_datetime(["2020-03-06 23:30", None, "1998-01-02 00:00"]),
            "source": pd.Categorical(["Times", "Post", "Times"]),
            "page": [1, None, 3],
            "id": ["a", "b", "c"],
        },
        index=[10, 20, 30],
    )
    if partitions:
        frame = dask.dataframe.from_pandas(frame, partitions)
    info = wsd_dask.index(frame)
    assert info.open_store().fields == ("source", "page", "id_")
    assert [(d.id, d.text, d.title, d.date, d.source, d.fields) for d in stored(info)] == [
        ("10", "We sat on the bank.", "Picnic", "2020-03-06", "Times", {"page": "1", "id_": "a"}),
        ("20", "", "", "", "Post", {"page": "", "id_": "b"}),
        ("30", "The bank closed.", "", "1998-01-02", "Times", {"page": "3", "id_": "c"}),
    ]


def test_columns_of_any_type_are_kept_or_passed_over():
    frame = pd.DataFrame(
        {
            "text": ["half a pair \ud83d", "two"],
            "mixed": [1, "a"],
            "vector": [np.zeros(3), np.ones(3)],
            "month": pd.period_range("2020-01", periods=2, freq="M"),
            "picture": [b"\xff\xd8", None],
            "band": pd.cut([1, 3], [0, 2, 4]),
            7: [True, False],
        },
        index=pd.MultiIndex.from_tuples([("a", 1), ("b", 2)]),
    )
    documents, labels = documents_of(frame)
    assert list(labels) == [("a", 1), ("b", 2)]
    assert documents.ids.to_pylist() == ["a:1", "b:2"]
    assert documents.texts.to_pylist() == ["half a pair \ufffd", "two"]
    kept = {name: column.to_pylist() for name, column in documents.fields.items()}
    kept.pop("source", None)
    assert kept == {
        "mixed": ["1", "a"],
        "month": ["2020-01", "2020-02"],
        "band": ["(0, 2]", "(2, 4]"],
        "7": ["true", "false"],
    }


def test_frames_and_lists_as_they_come():
    days = pd.DatetimeIndex(["2020-01-02"], name="day")
    documents, _ = documents_of(pd.DataFrame(["bank"], index=days), ReadingOptions(id_field="day"))
    assert (documents.texts.to_pylist(), documents.dates.to_pylist()) == (["bank"], ["2020-01-02"])
    assert documents_of(["a", None, np.nan, pd.NA])[0].texts.to_pylist() == ["a", "", "", ""]
    for source in ("BBC", {"id": 1, "name": "BBC"}):
        fields = documents_of([{"content": "a", "Source": source}])[0].fields
        assert {name: column.to_pylist() for name, column in fields.items()} == {"source": ["BBC"]}


def test_all_segments_have_the_same_columns():
    first, second = [{"text": "one", "paper": "Times"}], [{"text": "two", "page": 4}]
    store = wsd_dask.index([pd.DataFrame(first), pd.DataFrame(second)]).open_store()
    rows = [each.documents().select(["paper", "page"]).to_pylist() for each in store.segments]
    assert rows == [[{"paper": "Times", "page": ""}], [{"paper": "", "page": "4"}]]
    assert len({tuple(each.documents().column_names) for each in store.segments}) == 1


def test_documents_can_be_filtered_and_changed_on_the_way(tmp_path):
    documents = wsd_dask.read(write_jsonl(tmp_path / "in.jsonl", DOCUMENTS))
    assert isinstance(documents, dask.bag.Bag)
    chosen = documents.filter(lambda each: each.date < "2002").map(
        lambda each: replace(each, text=each.text.upper(), fields={"topic": each.id[:5]})
    )
    assert [(d.id, d.date, d.text, d.fields) for d in stored(wsd_dask.index(chosen))] == [
        (each["id"], each["date"], each["text"].upper(), {"topic": each["id"][:5]})
        for each in DOCUMENTS
        if each["date"] < "2002"
    ]


def test_a_source_keeps_its_own_cuts_until_its_text_is_changed(tmp_path):
    (tmp_path / "in.txt").write_text("研究生/n 命/n 起源/n 。/w\n", "utf-8")
    documents = wsd_dask.read(tmp_path / "in.txt", language="zh", format="word-pos")
    assert "研究生" in wsd_dask.index(documents, language="zh").matrix.row_words
    changed = documents.map(lambda each: replace(each, text="银行" + each.text))
    assert "生命" in wsd_dask.index(changed, language="zh").matrix.row_words


def test_a_partition_may_be_empty():
    bag = dask.bag.from_sequence(DOCUMENTS, npartitions=3).filter(lambda d: d["id"] == "money-0-0")
    assert wsd_dask.index(bag).documents == 1


@pytest.mark.parametrize(
    "texts",
    [
        ["We sat on the bank."],
        ["他去银行取钱。"],
        ["我去银行取钱", "他在河边散步", "这条路很长很长很长", "还钱"],
        ["river bank water", "bank loan money", "bank", "an overdraft at the bank"],
        ["See a/b.txt or http://example.org/x for more.", "", "And this one too."],
        ["word " * 5_000],
    ],
)
def test_strings_that_read_as_prose_are_texts(texts):
    (source,) = sources_of(texts)
    assert isinstance(source, InMemory)


@pytest.mark.parametrize(
    "paths",
    [
        ["corpus"],
        ["my news corpus"],
        ["新闻语料"],
        ["corpus.txt", "corpus2.txt"],
        ["My Documents/news of the year 2020/all the articles in one file.txt"],
        ["first folder", "second folder"],
        [PathName("The annual reports of Acme Inc.")],
        "We sat on the bank.",
        "word " * 5_000,
        "x" * 300,
        "nul\0byte",
        "",
    ],
)
def test_a_mistyped_path_is_never_a_corpus(paths, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WsdError, match=r"no such file|no file or folder") as error:
        wsd_dask.index(paths)
    assert "too long" not in str(error.value)


def test_a_file_whose_name_is_a_sentence_is_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("What is to be done?").write_text("one two")
    assert wsd_dask.index(["What is to be done?"]).tokens == 2


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (7, "type int"),
        ({"text": "one"}, "type dict"),
        ([1, 2], "type int"),
        ([["one", "two"]], "type list"),
        ([], "No corpus"),
        (pd.DataFrame({"a": [1], "b": [2]}), "text"),
        (pd.DataFrame({"text": [["one", "two"]]}), "not"),
        (pd.DataFrame({"text": []}), "no words"),
        (pd.DataFrame({"text": ["one"], "date": ["01/02/2024"]}), "reads two ways"),
        (dask.bag.range(3, npartitions=1), "type int"),
        (dask.delayed(list)(TEXTS), "Bag, DataFrame or Series"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_input_is_explained(corpus, message):
    with pytest.raises(WsdError, match=message):
        wsd_dask.index(corpus)


def test_a_temporary_store_lives_as_long_as_any_part_of_the_result():
    info = wsd_dask.index(TEXTS)
    assert wsd_dask.info(info, "bank").frequency == " ".join(TEXTS).lower().count("bank")
    place, counts = info.store, info.matrix.to_dask()
    del info
    gc.collect()
    assert counts.compute(scheduler="sync").nnz
    del counts
    gc.collect()
    assert not os.path.exists(place)


def test_documents_from_memory_are_not_lost_to_a_later_call(tmp_path):
    store = wsd_dask.index(FRAME[:6], output=tmp_path / "store")
    with pytest.raises(WsdError, match="replace=True"):
        wsd_dask.index(FRAME[6:], output=store.store)
    assert wsd_dask.index(FRAME[:8], output=store.store).documents == 8
    assert wsd_dask.index([store, FRAME[8:]], output=store.store).documents == 12
    assert wsd_dask.index(FRAME[6:], output=store.store, replace=True).documents == 6


def test_help_imports_nothing_heavy():
    code = "import sys, wsd_dask.options.index; print({'pandas', 'dask', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("partitions", [0, 3])
def test_the_one_long_column_is_the_text(partitions, capfd):
    frame = pd.DataFrame({"speaker": ["Ann Lee"] * 3, "speech": [TEXTS[0], TEXTS[1], "No."]})
    if partitions:
        frame = dask.dataframe.from_pandas(frame, partitions)
    assert [each.text for each in stored(wsd_dask.index(frame))] == [*TEXTS[:2], "No."]
    assert "Took the text from 'speech'" in capfd.readouterr().err


def test_fields_are_kept_on_request(tmp_path):
    rows = [{"text": "one", "publication": "Times", "meta": {"author": "Lee"}, "n": 1e15}]
    for corpus in (rows, write_jsonl(tmp_path / "in.jsonl", rows)):
        (document,) = stored(wsd_dask.index(corpus, keep_field=["meta.author", "n"]))
        assert document.source == "Times"
        assert document.fields.items() >= {"meta.author": "Lee", "n": "1" + "0" * 15}.items()
        with pytest.raises(WsdError, match="No document has a value for --keep-field autor"):
            wsd_dask.index(corpus, keep_field="autor")

"""A store keeps its settings until the user changes them."""

from pathlib import PureWindowsPath

import pytest

import wsd_dask
from tests.corpora import write_jsonl
from wsd_dask import WsdError
from wsd_dask.store import locations

pytestmark = pytest.mark.usefixtures("cluster")


@pytest.fixture
def index(tmp_path):
    """Each call adds a file of three lines, two of them the same, and indexes the folder."""
    folder = tmp_path / "in"
    folder.mkdir()

    def add_and_index(**options):
        number = len([*folder.iterdir()])
        (folder / f"{number}.txt").write_text(f"the cat {number}\nthe dog {number}\n" * 2)
        return wsd_dask.index(folder, output=tmp_path / "store", **options)

    return add_and_index


def test_counting_settings_stay_and_can_be_changed_back(index, tmp_path, capfd):
    (tmp_path / "stop.txt").write_text("cat\n")
    index(window=5, rows=3, columns=2, stop_words=tmp_path / "stop.txt")
    (tmp_path / "stop.txt").unlink()
    info = index()
    assert (info.window, info.shape, info.matrix.row_words[:2]) == (5, (3, 2), ["the", "0"])
    assert "Keeping the store's --stop-words, --window 5" in capfd.readouterr().err
    info = index(stop_words="default", reset="window,rows")
    assert (info.window, info.shape, info.matrix.row_words[:2]) == (25, (5, 2), ["cat", "dog"])


def test_reading_settings_stay_and_can_be_changed_back(index):
    assert index(split="line", drop_duplicates=True).documents == 2
    assert index().documents == 4
    assert index(drop_duplicates=False).documents == 12
    assert index().documents == 16
    assert index(split="file").documents == 5
    assert index().documents == 6


def test_the_command_can_say_no(index, wsd, tmp_path):
    store = index(split="line", drop_duplicates=True).store
    assert wsd("index", "--no-drop-duplicates", tmp_path / "in", "-o", store)["documents"] == 4


def test_a_field_can_be_forgotten(tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": "one", "lead": "one two three"}])
    assert wsd_dask.index(source, output=tmp_path / "store", text_field="lead").tokens == 3
    assert wsd_dask.index(source, output=tmp_path / "store").tokens == 3
    assert wsd_dask.index(source, output=tmp_path / "store", reset="text-field").tokens == 1
    with pytest.raises(WsdError, match="Did you mean 'text-field'"):
        wsd_dask.index(source, output=tmp_path / "store", reset="textfield")


def test_the_language_and_the_dictionary_stay(tmp_path):
    (tmp_path / "in.txt").write_text("体育场训练开始了。", "utf-8")
    (tmp_path / "words.txt").write_text("场训练 100000 n\n", "utf-8")

    def words(**options):
        info = wsd_dask.index(tmp_path / "in.txt", output=tmp_path / "store", **options)
        return info.matrix.row_words

    assert "场训练" in words(language="zh", user_dictionary=tmp_path / "words.txt")
    assert "场训练" in words()
    assert "体育场" in words(reset="user_dictionary")


def test_another_language_brings_its_own_stop_words(tmp_path):
    (tmp_path / "in.txt").write_text("der Hund und der Hund")
    wsd_dask.index(tmp_path / "in.txt", output=tmp_path / "store")
    info = wsd_dask.index(tmp_path / "in.txt", output=tmp_path / "store", language="de")
    assert info.matrix.row_words == ["hund"]


def test_the_store_stands_for_sources_that_are_gone(index, tmp_path):
    store = index(split="line", drop_duplicates=True).store
    new = (tmp_path / "in").rename(tmp_path / "new")
    assert wsd_dask.index(store, output=store, window=2, drop_duplicates=False).documents == 4
    assert wsd_dask.index([store, new], output=store).documents == 8
    with pytest.raises(WsdError, match="already"):
        wsd_dask.index([store, new / "0.txt"], output=store)
    for change in ({"split": "paragraph"}, {"language": "de"}):
        with pytest.raises(WsdError, match="name its sources"):
            wsd_dask.index(store, output=store, **change)
    with pytest.raises(WsdError, match="is a store already"):
        wsd_dask.index(store, output=tmp_path / "other")


def test_brackets_in_paths_are_not_globs(tmp_path):
    folder = tmp_path / "news [2020]"
    store = folder / "store [a]"
    for text in ("one two", "one two three"):
        info = wsd_dask.index(write_jsonl(folder / "in[1].jsonl", [{"text": text}]), output=store)
    assert info.tokens == 3
    assert len([*(store / "segments").iterdir()]) == 2  # its metadata, and the new segment
    assert len(wsd_dask.read(store).compute(scheduler="sync")) == 1


def test_containment_follows_the_system(monkeypatch):
    assert not locations.is_within("s3://bucket/news-2020", "s3://bucket/news")
    assert locations.is_within("s3://bucket/news/2020", "s3://bucket/news")
    monkeypatch.setattr(locations, "PurePath", PureWindowsPath)
    assert locations.is_within(r"C:\News\2020.txt", r"c:\news")
    assert not locations.is_within(r"C:\News 2020", r"C:\News")

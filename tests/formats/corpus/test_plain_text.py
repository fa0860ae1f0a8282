import gzip
import textwrap

import pytest

from wsd_dask.formats.corpus.text import LARGE_BYTES


@pytest.fixture(scope="module")
def sentences(invent):
    """More than make a large file."""
    return [" ".join(d["text"].split()) + "." for d in invent(LARGE_BYTES // 150)]


def in_groups(sentences, size):
    return [" ".join(sentences[at : at + size]) for at in range(0, len(sentences), size)]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("size", "separator", "width"),
    [(1, "\n", None), (200, "\r\n", None), (1, "\n\n", None), (10, "\n\n", 72)],
)
def test_a_large_file_finds_its_documents(size, separator, width, pack, sentences, read, write):
    texts = [textwrap.fill(t, width) if width else t for t in in_groups(sentences, size)]
    path = write("c.txt", pack(separator.join(texts).encode()))
    found = read(path, block_bytes=100_000)
    assert found.texts == texts
    assert "--split file" in found.said[0]
    assert len(read(path, split="file").texts) == 1


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_a_book_and_a_small_file_stay_whole(separator, sentences, read, write):
    book = separator.join(textwrap.fill(text, 72) for text in in_groups(sentences, 2))
    for text in (book, separator.join(sentences[:100])):
        found = read(write("c.txt", text))
        assert (found.texts, found.said) == ([text], [])


def test_numbered_sentences(read, write):
    found = read(write("c.txt", "1\tEine Bank.\r\n2\tZwei Bänke.\r\n10\t3 Ufer.\r\n"))
    assert (found.ids, found.texts) == (["1", "2", "10"], ["Eine Bank.", "Zwei Bänke.", "3 Ufer."])
    # Numbers that do not rise are no ids.
    assert read(write("c.txt", "4\tEine Bank.\n2\tZwei Bänke.\n")).ids == ["c.txt"]

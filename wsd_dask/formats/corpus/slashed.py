"""``word/POS`` text, as in the Brown and PKU corpora."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.reader import Chunk, Parsed, ReadingSettings
from wsd_dask.formats.corpus.sentences import TaggedSentence, document_of_words
from wsd_dask.formats.corpus.text import PlainText

# A PKU id is date-page-article-paragraph.
_ID = re.compile(r"\s*(\d{8}-\d\d-\d{3}-\d{3})(?:/m)?(?!\S)")
_STARTS_WITH_ID = re.compile(_ID.pattern.encode())
_NEXT_ARTICLE = re.compile(rb"\n(\d{8}-\d\d-\d{3})-[^\n]*+\s*\n(?=\d{8}-\d\d-\d{3}-)(?!\1)")
_TOKEN = re.compile(r"(?:\[(?=[^/]))?(.+?)(?:\{([^{}]*)\})?/([^/\]]+)(?:\]/?[A-Za-z]*)*")
_TAG = re.compile(r"/[^\s/]++(?!/)")
_NEED_PARSING = ("[", "]", "{", "\\", "==", "B-")
_LOOSE_READING = re.compile(r"\{\s*(\w+)\s*\}")
_TAGGED = re.compile(rb"[^/]+/(?:[A-Za-z][\w$*+#!\]-]{0,15}|[^\w\x80-\xff]{1,2})")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}


class TaggedWord(NamedTuple):
    form: str
    tag: str  # "" where the source gives none
    reading: str  # PKU's {pinyin} mark, or ""


def parse_line(line: str) -> tuple[str, list[TaggedWord]]:
    """A line's PKU id, or "", and its words. Brackets around compounds are dropped."""
    id, rest = _split_id(line)
    if "{" in rest:
        rest = _LOOSE_READING.sub(r"{\1}", rest)
    return id, list(filter(None, map(_parse_token, rest.split())))


def article_of(paragraph_id: str) -> str:
    return paragraph_id.rpartition("-")[0]


class Slashed(PlainText):
    def __init__(self, head: bytes, settings: ReadingSettings) -> None:
        super().__init__(head, settings)
        self.has_articles = self.split == "file" and bool(_STARTS_WITH_ID.match(head))
        if self.has_articles:
            self.boundary = _NEXT_ARTICLE

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        start = head[:1000]
        if start.count(b"/") < 2:
            return False
        tokens = [token for token in start.split() if token.strip(b"[]=")]
        tagged = sum(bool(_TAGGED.fullmatch(token)) for token in tokens)
        return tagged >= max(2, 0.7 * len(tokens))

    def find_split(self, head: bytes) -> str:
        """Its lines are sentences that follow one another, not documents."""
        return "file"

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        language = self.settings.language
        if not self.has_articles:
            for id, passage in self.passages(chunk):
                lines = list(_lines(passage, language))
                own = lines[0][0] if lines and self.split == "line" else ""
                sentences = (sentence for _, sentence in lines)
                yield document_of_words(own or id, sentences, language, date=iso_date(own[:8]))
            return
        for id, group in groupby(_lines(chunk.text, language), lambda line: article_of(line[0])):
            sentences = (sentence for _, sentence in group)
            yield document_of_words(
                id or chunk.id_at(0), sentences, language, date=iso_date(id[:8])
            )


def _lines(text: str, language: str) -> Iterator[tuple[str, TaggedSentence]]:
    """The lines that have words. One without an id goes with the line before it."""
    last = ""
    for line in text.split("\n"):
        if language == "zh" or any(mark in line for mark in _NEED_PARSING):
            id, words = parse_line(line)
            sentence = TaggedSentence([word.form for word in words], [word.tag for word in words])
        else:
            # Only Chinese keeps its tags, and dropping them all at once is much quicker.
            id, rest = _split_id(line)
            sentence = TaggedSentence(_TAG.sub("", rest).split(), ())
        last = id or last
        if sentence.words:
            yield last, sentence


def _split_id(line: str) -> tuple[str, str]:
    id = _ID.match(line)
    return (id[1], line[id.end() :]) if id else ("", line)


@lru_cache(maxsize=1 << 17)
def _parse_token(token: str) -> TaggedWord | None:
    match = _TOKEN.fullmatch(token)
    if match is None:
        # The Penn Treebank sets brackets and rules of "=" apart.
        return TaggedWord(token, "", "") if token.strip("[]=") else None
    form = match[1].replace("\\/", "/")
    return TaggedWord(_ESCAPES.get(form, form), match[3], match[2] or "")

"""Text from formats that give it word by word."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wsd_dask.formats.corpus.reader import ParsedDocument

_BREAK_TAG = "x"
_NEEDLESS_BLANK = re.compile(
    r" (?:(?=(?:[.,;:!?%)\]]+|n['’]t|['’](?:s|re|ve|ll|d|m))(?: |$))|(?<=[(\[] ))", re.MULTILINE
)


class TaggedSentence(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str]


def document_of_words(
    id: str, sentences: Iterable[TaggedSentence], language: str, title: str = "", date: str = ""
) -> ParsedDocument:
    """A sentence a line. Chinese keeps the source's words and tags; other text is rebuilt."""
    if language != "zh":
        return ParsedDocument(
            id, natural_text(sentence.words for sentence in sentences), title, date
        )
    pieces: list[str] = []
    tags: list[str] = []
    for sentence in sentences:
        pieces += (*sentence.words, "\n")
        tags += (*sentence.tags, _BREAK_TAG)
    del pieces[-1:], tags[-1:]
    is_tagged = any(tag not in ("", _BREAK_TAG) for tag in tags)
    return ParsedDocument(
        id, "".join(pieces), title, date, None, pieces, tags if is_tagged else None
    )


def natural_text(sentences: Iterable[Sequence[str]]) -> str:
    """Tokens joined as they would be written: "do n't , he said" becomes "don't, he said"."""
    return _NEEDLESS_BLANK.sub("", "\n".join(map(" ".join, sentences)))

"""Vertical text (CWB, Sketch Engine): a word a line, its tag in the second column."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.markup import Record, closing_tag, records, unescape
from wsd_dask.formats.corpus.reader import Chunk, Document, Item, Reader, Settings
from wsd_dask.formats.corpus.sentences import Sentence, document_of, natural_text

_DOCUMENT = re.compile(rb"^<(text|doc)[ >]", re.MULTILINE)
_WORD_LINE = re.compile(rb"[^ \t]+(?:\t.*)?")
_SENTENCE_END = re.compile(r"\n(?:</(?:s|p|head)>|(?=\n))")
_STRUCTURE = re.compile(r"\n<[^\t\n]*>(?![^\n])")
_COLUMNS = re.compile(r"\t.*")
_WORD_AND_TAG = re.compile(r"\n([^\t\n]+)\t?([^\t\n]*)")


class Vertical(Reader):
    def __init__(self, head: bytes, settings: Settings) -> None:
        super().__init__(head, settings)
        match = _DOCUMENT.search(head)
        self.element = match[1].decode() if match else None
        self.boundary = closing_tag(self.element) if self.element else None

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        if suffix in (".vrt", ".vert"):
            return True
        if not head.startswith(b"<") or not re.search(rb"\n<s[ >]|\n[^\s<]+\t\S", head):
            return False
        lines = [line for line in head.splitlines()[:200] if line and not line.startswith(b"<")]
        return len(lines) > 1 and sum(map(bool, map(_WORD_LINE.fullmatch, lines))) > 0.9 * len(
            lines
        )

    def read(self, chunk: Chunk) -> Iterator[Item]:
        if self.element is None:
            yield self._document(Record(0, {"id": chunk.name}, f"\n{chunk.text}"), chunk)
            return
        for record in records(chunk, self.element):
            yield self._document(record, chunk) if isinstance(record, Record) else record

    def _document(self, record: Record, chunk: Chunk) -> Document:
        about = record.attributes
        id = about.get("id") or chunk.id_at(record.line)
        title = about.get("title", "")
        written = about.get("date") or about.get("datecreated") or about.get("year", "")
        date = chunk.date(record.line, written, self.settings.date_order)
        if self.settings.language == "zh":
            rows = filter(None, map(_WORD_AND_TAG.findall, _sentences(record.body)))
            sentences = (Sentence(*zip(*words, strict=True)) for words in rows)
            return document_of(id, sentences, "zh", title, date)
        # <g/> glues two tokens together.
        forms = _COLUMNS.sub("", record.body).replace("\n<g/>\n", "")
        text = natural_text(filter(None, map(str.split, _sentences(forms))))
        return Document(id, text, title, date)


def _sentences(body: str) -> Iterator[str]:
    return (unescape(_STRUCTURE.sub("", sentence)) for sentence in _SENTENCE_END.split(body))

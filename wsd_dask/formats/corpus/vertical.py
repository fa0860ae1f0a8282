"""Vertical text (CWB, Sketch Engine): a word a line, its tag in the second column."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.fields import kept_from
from wsd_dask.formats.corpus.markup import MarkupRecord, closing_tag, records
from wsd_dask.formats.corpus.reader import (
    Chunk,
    FormatReader,
    Parsed,
    ParsedDocument,
    ReadingSettings,
)
from wsd_dask.formats.corpus.sentences import TaggedSentence, document_of_words, natural_text
from wsd_dask.formats.entities import unescape

_DOCUMENT = re.compile(rb"^<(text|doc)[ >]", re.MULTILINE)
_WORD_LINE = re.compile(rb"[^ \t]+(?:\t.*)?")
_SENTENCE_END = re.compile(r"\n(?:</(?:s|p|head)>|(?=\n))")
_STRUCTURE = re.compile(r"\n[ \t]*<[^\t\n]*>[ \t]*(?![^\n])")
# <g/> glues two tokens together, whatever other tags stand beside it.
_GLUE = re.compile(r"(?:\n<[^\t\n]*>(?=\n))*?\n<g ?/?>(?:\n<[^\t\n]*>(?=\n))*\n")
_COLUMNS = re.compile(r"\t.*")
_WORD_AND_TAG = re.compile(r"\n([^\t\n]+)\t?([^\t\n]*)")


class Vertical(FormatReader):
    def __init__(self, head: bytes, settings: ReadingSettings) -> None:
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

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        if self.element is None:
            yield self._document(MarkupRecord(0, "", f"\n{chunk.text}"), chunk)
            return
        for record in records(chunk, self.element):
            yield self._document(record, chunk) if isinstance(record, MarkupRecord) else record

    def _document(self, record: MarkupRecord, chunk: Chunk) -> ParsedDocument:
        about = record.attributes
        id = about.get("id") or (chunk.id_at(record.line) if self.element else chunk.origin.name)
        title = about.get("title", "")
        written = about.get("date") or about.get("datecreated") or about.get("year", "")
        date = chunk.date(record.line, written, self.settings.date_order)
        if self.settings.language == "zh":
            rows = filter(None, map(_WORD_AND_TAG.findall, _sentences(record.body)))
            sentences = (TaggedSentence(*zip(*words, strict=True)) for words in rows)
            document = document_of_words(id, sentences, "zh", title, date)
        else:
            forms = _COLUMNS.sub("", record.body)
            forms = _GLUE.sub("", forms) if "\n<g" in forms else forms
            text = natural_text(filter(None, map(str.split, _sentences(forms))))
            document = ParsedDocument(id, text, title, date)
        return document._replace(fields=kept_from(about, self.settings))


def _sentences(body: str) -> Iterator[str]:
    return (unescape(_STRUCTURE.sub("", sentence)) for sentence in _SENTENCE_END.split(body))

"""LDC and TREC newswire: ``<DOC>`` elements with a ``<TEXT>``."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.markup import (
    Record,
    closing_tag,
    elements,
    first_line_of,
    plain,
    records,
    without,
)
from wsd_dask.formats.corpus.reader import Chunk, Document, Item, Reader

_START = re.compile(rb"(?:\A\s*|>\s*|\n)<DOC[\s>]", re.IGNORECASE)
_ID = "DOCNO|DOCID"
_TITLE = "HEADLINE|HEAD|HL|TITLE|TI|CONTENTTITLE"
_DATE = "DATE_TIME|DATETIME|DATE|DD"
_NOT_TEXT = f"{_ID}|{_TITLE}|{_DATE}|DOCHDR|DOCTYPE|URL|ANNOTATION|SCRIPT|STYLE"
_DATE_IN_ID = re.compile(r"[A-Z_]+(\d{8})\.|(?:AP|WSJ)(\d\d)(\d{4})-")


class Sgml(Reader):
    boundary = closing_tag("DOC")

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        start = head[:2000]
        return (b"<DOC" in start or b"<doc" in start) and bool(_START.search(start))

    def read(self, chunk: Chunk) -> Iterator[Item]:
        for record in records(chunk, "DOC"):
            yield self._document(record, chunk) if isinstance(record, Record) else record

    def _document(self, record: Record, chunk: Chunk) -> Document:
        body = record.body
        id = record.attributes.get("id") or first_line_of(body, _ID) or chunk.id_at(record.line)
        parts = elements(body, "TEXT|CONTENT") or [without(body, _NOT_TEXT)]
        text = "\n".join(plain(without(part, "ANNOTATION")) for part in parts)
        # These collections are American, so the month comes first.
        date = _date_in(id) or iso_date(
            first_line_of(body, _DATE), self.settings.date_order or "mdy"
        )
        return Document(id, text, first_line_of(body, _TITLE), date)


def _date_in(id: str) -> str:
    match = _DATE_IN_ID.match(id)
    return iso_date(match[1] or f"19{match[2]}{match[3]}") if match else ""

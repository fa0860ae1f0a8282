"""LDC and TREC newswire: ``<DOC>`` elements with a ``<TEXT>``."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.fields import kept_from
from wsd_dask.formats.corpus.markup import Markup, MarkupRecord, closing_tag, records
from wsd_dask.formats.corpus.reader import (
    Chunk,
    FormatReader,
    Parsed,
    ParsedDocument,
    ReadingSettings,
)

_START = re.compile(rb"(?:\A\s*|>\s*|\n)<DOC[\s>]", re.IGNORECASE)
_ID = ("docno", "docid")
_TITLE = ("headline", "head", "hl", "title", "ti", "contenttitle")
_DATE = ("date_time", "datetime", "date", "date1", "dd")
_SOURCE = ("source", "so", "pub", "publication")
_NOT_TEXT = (*_ID, *_TITLE, *_DATE, *_SOURCE, "dochdr", "doctype", "url", "script", "style")
_DATE_IN_ID = re.compile(r"[A-Z_]+(\d{8})\.|(?:AP|WSJ|FR)(\d{6})-")


class Sgml(FormatReader):
    boundary = closing_tag("DOC")

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        start = head[:2000]
        return (b"<DOC" in start or b"<doc" in start) and bool(_START.search(start))

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        for record in records(chunk, "DOC"):
            yield self._document(record, chunk) if isinstance(record, MarkupRecord) else record

    def _document(self, record: MarkupRecord, chunk: Chunk) -> ParsedDocument:
        story, attributes = Markup(record.body), record.attributes
        id = attributes.get("id") or story.line(_ID) or chunk.id_at(record.line)
        title = story.line(_TITLE)
        # These collections are American, so the month comes first.
        written = story.line(_DATE) or attributes.get("date", "")
        date = _date_in(id) or iso_date(written, self.settings.date_order or "mdy")
        about = {"source": story.line(_SOURCE), **attributes, **kept_elements(story, self.settings)}
        story.drop(story.find(["annotation"]))
        if not (parts := story.find(["text", "content"])):
            story.drop(story.find(_NOT_TEXT))
        text = "\n".join(map(story.text, parts)) if parts else story.text()
        return ParsedDocument(id, text, title, date, kept_from(about, self.settings))


def kept_elements(story: Markup, settings: ReadingSettings) -> dict[str, str]:
    """The text of each element that ``--keep-field`` names."""
    lines = {name.lower(): story.line([name.lower()]) for name in settings.kept_fields[1:]}
    return {name: line for name, line in lines.items() if line}


def _date_in(id: str) -> str:
    match = _DATE_IN_ID.match(id)
    return iso_date(match[1] or f"19{match[2]}") if match else ""

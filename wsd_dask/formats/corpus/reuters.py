"""Reuters-21578."""

from collections.abc import Iterator

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.fields import kept_from
from wsd_dask.formats.corpus.markup import Markup, MarkupRecord, closing_tag, records
from wsd_dask.formats.corpus.reader import Chunk, FormatReader, Parsed, ParsedDocument
from wsd_dask.formats.corpus.sgml import kept_elements


class Reuters(FormatReader):
    boundary = closing_tag("REUTERS")

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return b"<REUTERS " in head[:500]

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        for record in records(chunk, "REUTERS"):
            yield self._document(record, chunk) if isinstance(record, MarkupRecord) else record

    def _document(self, record: MarkupRecord, chunk: Chunk) -> ParsedDocument:
        story, attributes = Markup(record.body), record.attributes
        title = story.line(["title"])
        # A brief has only a title, followed by filler. An unprocessed story has only a <TEXT>.
        body = story.find(["body"]) or ([] if title else story.find(["text"]))
        about = {"source": "Reuters", **attributes, **kept_elements(story, self.settings)}
        return ParsedDocument(
            attributes.get("newid") or chunk.id_at(record.line),
            story.text(body[0]) if body else title,
            title,
            iso_date(story.line(["date"]), "dmy"),
            kept_from(about, self.settings),
        )

"""Reuters-21578."""

from collections.abc import Iterator

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.markup import (
    Record,
    closing_tag,
    elements,
    first_line_of,
    plain,
    records,
)
from wsd_dask.formats.corpus.reader import Chunk, Document, Item, Reader


class Reuters(Reader):
    boundary = closing_tag("REUTERS")

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return b"<REUTERS " in head[:500]

    def read(self, chunk: Chunk) -> Iterator[Item]:
        for record in records(chunk, "REUTERS"):
            yield _document(record, chunk) if isinstance(record, Record) else record


def _document(record: Record, chunk: Chunk) -> Document:
    title = first_line_of(record.body, "TITLE")
    # A brief has only a title, followed by filler. An unprocessed story has only a <TEXT>.
    body = elements(record.body, "BODY")
    text = plain(body[0]) if body else title or plain("".join(elements(record.body, "TEXT")))
    id = record.attributes.get("newid") or chunk.id_at(record.line)
    return Document(id, text, title, iso_date(first_line_of(record.body, "DATE"), "dmy"))

"""The ``<doc>`` files that wikiextractor makes from a Wikipedia dump."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.markup import Record, closing_tag, plain, records
from wsd_dask.formats.corpus.reader import Chunk, Document, Item, Reader

_START = re.compile(rb'\s*<doc id="[^"]*"[^\n]* title="')


class Wikiextractor(Reader):
    boundary = closing_tag("doc")

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return bool(_START.match(head))

    def read(self, chunk: Chunk) -> Iterator[Item]:
        for record in records(chunk, "doc"):
            yield _document(record, chunk) if isinstance(record, Record) else record


def _document(record: Record, chunk: Chunk) -> Document:
    title = record.attributes.get("title", "")
    # Later versions escape the tags that they leave in, such as links.
    text = plain(plain(record.body)) if "&lt;" in record.body else plain(record.body)
    first, _, rest = text.partition("\n")
    id = record.attributes.get("id") or chunk.id_at(record.line)
    return Document(id, rest.lstrip() if first == title else text, title)

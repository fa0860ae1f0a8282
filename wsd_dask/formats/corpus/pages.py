"""HTML, and XML of no known kind: each file is a document."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.markup import first_line_of, plain, without
from wsd_dask.formats.corpus.reader import Chunk, Document, Item, Reader

_START = re.compile(rb"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)


class Page(Reader):
    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return suffix in (".html", ".htm", ".xml", ".sgml", ".sgm") or bool(_START.match(head))

    def read(self, chunk: Chunk) -> Iterator[Item]:
        text = plain(without(without(chunk.text, "script|style"), "title|teiHeader"))
        yield Document(chunk.name, text, first_line_of(chunk.text, "title"))

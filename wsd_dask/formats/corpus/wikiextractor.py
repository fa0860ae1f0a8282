"""The ``<doc>`` files that wikiextractor makes from a Wikipedia dump."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.fields import kept_from
from wsd_dask.formats.corpus.markup import MarkupRecord, closing_tag, records
from wsd_dask.formats.corpus.reader import Chunk, FormatReader, Parsed, ParsedDocument
from wsd_dask.formats.entities import unescape

_START = re.compile(rb'\s*<doc id="[^"]*"[^\n]* title="')
# An article is plain text, in which "a<b" and "List<T>" stay. But these tags may be left in it.
_LEFT_IN = re.compile(
    r"</?(?:(a|b|i|u|em|strong|span|small|su[bp]|nowiki)|br|hr|h\d|[ou]l|li|d[dlt]|div|ref|poem"
    r"""|section|templatestyles|(?:no|only)include|includeonly)(?:\s+[\w-]+=(?:"[^"]*"|\w+))*\s*/?>"""
)


class Wikiextractor(FormatReader):
    boundary = closing_tag("doc")

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return bool(_START.match(head))

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        for record in records(chunk, "doc"):
            yield self._document(record, chunk) if isinstance(record, MarkupRecord) else record

    def _document(self, record: MarkupRecord, chunk: Chunk) -> ParsedDocument:
        about = record.attributes
        title = about.get("title", "")
        text = _LEFT_IN.sub(lambda tag: "" if tag[1] else " ", unescape(record.body))
        first, _, rest = (text := unescape(text).strip()).partition("\n")
        return ParsedDocument(
            about.get("id") or chunk.id_at(record.line),
            rest.lstrip() if first.rstrip() == title else text,
            title,
            fields=kept_from(about, self.settings),
        )

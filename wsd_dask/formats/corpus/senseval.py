"""Senseval lexical samples as a corpus: each instance's context is a document."""

from collections.abc import Iterator

from wsd_dask.formats.corpus.markup import MarkupRecord, closing_tag, records
from wsd_dask.formats.corpus.reader import Chunk, FormatReader, Parsed, ParsedDocument
from wsd_dask.formats.senseval import context_of, parse_xml


class Senseval(FormatReader):
    boundary = closing_tag("instance")

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return b"<lexelt " in head[:2000]

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        for record in records(chunk, "instance", alone=False):
            yield _document(record, chunk) if isinstance(record, MarkupRecord) else record


def _document(record: MarkupRecord, chunk: Chunk) -> ParsedDocument:
    instance = parse_xml(f"<instance>{record.body}</instance>", forgiving=True)
    id = record.attributes.get("id") or chunk.id_at(record.line)
    return ParsedDocument(id, "".join(context_of(instance)))

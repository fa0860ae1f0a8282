"""Senseval lexical samples as a corpus: each instance's context is a document."""

import re
from collections.abc import Iterator

from wsd_dask.formats.corpus.markup import Record, closing_tag, elements, plain, records
from wsd_dask.formats.corpus.reader import Chunk, Document, Item, Reader

_BRACKETED_TAG = re.compile(r"\[/?[a-z]+\d?(?: \w+=[^\]\n]*)?\]")


class Senseval(Reader):
    boundary = closing_tag("instance")

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return b"<lexelt " in head[:2000]

    def read(self, chunk: Chunk) -> Iterator[Item]:
        for record in records(chunk, "instance", alone=False):
            yield _document(record, chunk) if isinstance(record, Record) else record


def _document(record: Record, chunk: Chunk) -> Document:
    context = re.sub("</?head>", "", "\n".join(elements(record.body, "context")))
    id = record.attributes.get("id") or chunk.id_at(record.line)
    return Document(id, _BRACKETED_TAG.sub("", plain(context)))

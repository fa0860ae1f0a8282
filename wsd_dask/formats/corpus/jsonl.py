"""JSON Lines, and JSON files that hold one record or a list of them."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from wsd_dask.formats.corpus.fields import document_of, documents_of, find_fields, names_for
from wsd_dask.formats.corpus.reader import LINE_END, Chunk, Item, Reader, Settings
from wsd_dask.formats.records import Documents

_ARROW_PAYS_FROM = 1 << 16
_START = re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_SPANS_LINES = re.compile(rb"\s*(\[\s*[{\]]|\{\s*\n)")
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
# Not strict: tabs and other control characters often stand unescaped in scraped text.
_DECODER = json.JSONDecoder(strict=False)


class JsonLines(Reader):
    def __init__(self, head: bytes, settings: Settings) -> None:
        super().__init__(head, settings)
        self.boundary = None if _SPANS_LINES.match(head) else LINE_END

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return suffix in (".jsonl", ".ndjson", ".json") or bool(_START.match(head))

    def read(self, chunk: Chunk) -> Iterator[Item]:
        if self.boundary is None:
            yield from self._read_list(chunk)
        elif len(chunk.data) >= _ARROW_PAYS_FROM and (documents := self._read_regular(chunk)):
            yield documents
        else:
            yield from self._read_each_line(chunk)

    def _read_regular(self, chunk: Chunk) -> Documents | None:
        """All records at once, or None unless they are sound and shaped like the first."""
        try:
            first = json.loads(io.BytesIO(chunk.data).readline())
            if not isinstance(first, dict):
                return None
            fields = find_fields(tuple(first), self.settings)
            names = {role: usual[0] for role, usual in names_for(self.settings).items()} | fields
            types = {
                name: pa.int64() if type(first.get(name)) is int else pa.large_string()
                for name in names.values()
            }
            table = pyarrow.json.read_json(
                pa.BufferReader(chunk.data),
                pyarrow.json.ReadOptions(use_threads=False, block_size=len(chunk.data) + 1),
                pyarrow.json.ParseOptions(pa.schema(types), unexpected_field_behavior="ignore"),
            )
            columns = {role: table[name].chunk(0) for role, name in names.items()}
            # A null may stand for a field in other letter case; a made-up id needs a row a line.
            if table[names["text"]].num_chunks > 1 or any(columns[r].null_count for r in fields):
                return None
            if _needs_ids(columns["id"]) and _count_lines(chunk.data) != len(table):
                return None
            return documents_of(columns, chunk, self.settings)
        except (ValueError, LookupError, RecursionError, pa.ArrowException):
            return None

    def _read_each_line(self, chunk: Chunk) -> Iterator[Item]:
        for number, data in enumerate(io.BytesIO(chunk.data)):
            # Files joined with `cat` have byte-order marks in the middle.
            if line := data.decode().lstrip("\ufeff").strip():
                try:
                    record = _DECODER.decode(line)
                except (ValueError, RecursionError) as error:
                    yield chunk.damage(number, _explain(error))
                else:
                    yield self._document(record, chunk, number)

    def _read_list(self, chunk: Chunk) -> Iterator[Item]:
        text, at, count = chunk.text, 0, 0
        while (at := _BETWEEN_RECORDS.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            line = chunk.line_at(at)
            try:
                record, at = _DECODER.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                yield chunk.damage(chunk.line_at(getattr(error, "pos", at)), _explain(error))
                return
            count += 1
            # The whole list may stand on one line, so lines cannot tell its records apart.
            yield self._document(record, chunk, line, f"{chunk.name}:{count}")
        if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
            yield chunk.damage(chunk.line_at(at), "the list is cut short. Fetch the file again.")

    def _document(self, record: Any, chunk: Chunk, line: int, id: str | None = None) -> Item:
        if not isinstance(record, dict):
            return chunk.damage(line, 'this is not an object such as {"text": "..."}. Remove it.')
        try:
            fields = find_fields(tuple(record), self.settings)
        except LookupError as error:
            return chunk.damage(line, str(error))
        values = {"id": id} | {role: record[name] for role, name in fields.items()}
        return document_of(values, chunk, line, self.settings)


def _needs_ids(ids: pa.Array) -> bool:
    return bool(ids.null_count) or (ids.type != pa.int64() and ids.index("").as_py() >= 0)


def _count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8)[:-1] == ord("\n"))) + 1


def _explain(error: Exception) -> str:
    return f"this is not valid JSON ({getattr(error, 'msg', error)}). Repair or remove it."

"""JSON Lines, and JSON files that hold one record or a list of them."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from wsd_dask.formats.corpus.columns import documents_of
from wsd_dask.formats.corpus.fields import (
    SAMPLE_ROWS,
    document_of,
    find_fields,
    lacks_text_name,
    long_text_column,
    match_fields,
    names_for,
    text_choice,
)
from wsd_dask.formats.corpus.reader import LINE_END, Chunk, FormatReader, Parsed, ReadingSettings
from wsd_dask.formats.decoding import decode_head
from wsd_dask.formats.records import Documents
from wsd_dask.formats.tables import column_name

_ARROW_PAYS_FROM = 1 << 16
_ARROW_TYPES = {int: pa.int64(), bool: pa.bool_()}
_START = re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_SPANS_LINES = re.compile(rb"\s*(\[\s*[{\]]|\{\s*\n)")
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
# Not strict: tabs and other control characters often stand unescaped in scraped text.
_DECODER = json.JSONDecoder(strict=False)


class JsonLines(FormatReader):
    head_bytes = 1 << 20

    def __init__(self, head: bytes, settings: ReadingSettings) -> None:
        super().__init__(head, settings)
        self.boundary = None if _SPANS_LINES.match(head) else LINE_END
        if not settings.text_field and b'"text"' not in head:
            records = _first_records(decode_head(head, settings.encoding, settings.language))
            if lacks_text_name(chain(*records), settings) and (name := long_text_column(records)):
                self.settings, self.choice = settings._replace(text_field=name), text_choice(name)

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return suffix in (".jsonl", ".ndjson", ".json") or bool(_START.match(head))

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        if self.boundary is None:
            yield from self._read_list(chunk)
        elif len(chunk.data) >= _ARROW_PAYS_FROM and (documents := self._read_regular(chunk)):
            yield documents
        else:
            yield from self._read_each_line(chunk)

    def _read_regular(self, chunk: Chunk) -> Documents | None:
        """All records at once, or None unless they are sound, flat and alike."""
        with suppress(ValueError, LookupError, RecursionError, pa.ArrowException):
            table = self._parse_with_arrow(chunk.data)
            names = tuple(
                name for name in table.column_names if table[name].null_count < len(table)
            )
            fields = find_fields(names, self.settings)
            columns = {role: table[path.name].chunk(0) for role, path in fields.items()}
            # A null may stand for a field that is missing, or that goes by another name.
            others = tuple(set(names) - {path.name for path in fields.values()})
            needed = {"text", *match_fields(others, self.settings)}
            needed |= {role for role in ("id", "date") if getattr(self.settings, f"{role}_field")}
            if table[0].num_chunks > 1 or any(columns[role].null_count for role in needed):
                return None
            # A made-up id needs a row for every line.
            if not _needs_ids(columns.get("id")) or _count_lines(chunk.data) == len(table):
                return documents_of(columns, chunk, self.settings)
        return None

    def _parse_with_arrow(self, data: bytes) -> pa.Table:
        """Every field that may fill a role. ValueError if one is nested."""
        first = json.loads(io.BytesIO(data).readline())
        if not isinstance(first, dict):
            raise ValueError("not a record")
        wanted = {name for names in names_for(self.settings).values() for name in names}
        if any("." in name for name in wanted):
            raise ValueError("a nested field")
        # Inferring all fields would be slow, and fail on those that change type and are not needed.
        wanted = set(map(column_name, wanted))
        names = [name for name in first if column_name(name) in wanted]
        names += _keys_like(data, wanted - set(map(column_name, names)))
        table = _parse_fields(data, names, first)
        gappy = {column_name(name) for name in names if table[name].null_count}
        respelled = [name for name in _keys_like(data, gappy) if name not in names]
        return _parse_fields(data, names + respelled, first) if respelled else table

    def _read_each_line(self, chunk: Chunk) -> Iterator[Parsed]:
        for number, data in enumerate(io.BytesIO(chunk.data)):
            # Files joined with `cat` have byte-order marks in the middle.
            if line := data.decode().lstrip("\ufeff").strip():
                try:
                    record = _DECODER.decode(line)
                except (ValueError, RecursionError) as error:
                    yield chunk.damage(number, _explain(error))
                else:
                    yield self._document(record, chunk, number)

    def _read_list(self, chunk: Chunk) -> Iterator[Parsed]:
        text, at = chunk.text, 0
        try:
            for count, (at, record) in enumerate(_values(text), 1):
                # The whole list may stand on one line, so lines cannot tell its records apart.
                id = f"{chunk.origin.name}:{count}"
                yield self._document(record, chunk, chunk.line_at(at), id)
        except (ValueError, RecursionError) as error:
            yield chunk.damage(chunk.line_at(getattr(error, "pos", at)), _explain(error))
            return
        if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
            line = chunk.line_at(len(text))
            yield chunk.damage(line, "the list is cut short. Fetch the file again.")

    def _document(self, record: Any, chunk: Chunk, line: int, id: str | None = None) -> Parsed:
        if not isinstance(record, dict):
            return chunk.damage(line, 'this is not an object such as {"text": "..."}. Remove it.')
        try:
            fields = find_fields(tuple(record), self.settings)
        except LookupError as error:
            return chunk.damage(line, str(error))
        values = {role: path.within(record[path.name]) for role, path in fields.items()}
        return document_of({"id": id} | values, chunk, line, self.settings)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value of a list, or of a run of lines, and where it starts."""
    end = 0
    while (start := _BETWEEN_RECORDS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        value, end = _DECODER.raw_decode(text, start)
        yield start, value


def _first_records(head: str) -> list[dict[str, Any]]:
    records = []
    with suppress(ValueError, RecursionError):
        for _, value in islice(_values(head), SAMPLE_ROWS):
            if isinstance(value, dict):
                records.append(value)
    return records


def _keys_like(data: bytes, wanted: set[str]) -> list[str]:
    """The keys, at any depth, that `column_name` may take for a wanted one."""
    spellings = {spelling for name in wanted for spelling in (name, json.dumps(name)[1:-1])}
    either = "|".join(re.escape(name).replace("_", "[ _-]+") for name in sorted(spellings))
    key = rf'("[ _-]*(?i:{either})[ _-]*")\s*:'.encode()
    # Most often there is none, which Arrow finds out several times faster.
    if not wanted or not pc.match_substring_regex(_as_one_value(data), key)[0].as_py():
        return []
    return sorted(map(json.loads, set(re.findall(key, data))))


def _as_one_value(data: bytes) -> pa.Array:
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(data)])


def _parse_fields(data: bytes, names: list[str], first: dict[str, Any]) -> pa.Table:
    types = {name: _ARROW_TYPES.get(type(first.get(name)), pa.large_string()) for name in names}
    return pyarrow.json.read_json(
        pa.BufferReader(data),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(data) + 1),
        pyarrow.json.ParseOptions(pa.schema(types), unexpected_field_behavior="ignore"),
    )


def _needs_ids(ids: pa.Array | None) -> bool:
    if ids is None or ids.null_count:
        return True
    return ids.type == pa.large_string() and ids.index("").as_py() >= 0


def _count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8)[:-1] == ord("\n"))) + 1


def _explain(error: Exception) -> str:
    return f"this is not valid JSON ({getattr(error, 'msg', error)}). Repair or remove it."

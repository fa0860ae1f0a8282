"""From a file to parts of bounded size that hold whole records, not yet decoded or parsed."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Protocol

import pyarrow as pa

from wsd_dask.formats.corpus import parquet
from wsd_dask.formats.corpus.archives import members_of
from wsd_dask.formats.corpus.listing import File, is_stray
from wsd_dask.formats.corpus.reader import Chunk, Damage, Item, Reader, Settings, UnreadableError
from wsd_dask.formats.corpus.recognize import reader_for, with_line_feeds
from wsd_dask.formats.decoding import (
    MAX_TEXT_BYTES,
    DecodingError,
    after_narrowing,
    detect_encoding,
    is_utf8,
    narrowed,
    to_utf8,
)
from wsd_dask.formats.streams import (
    HEAD_BYTES,
    READ_ERRORS,
    buffered,
    decompressed,
    explain,
    open_bytes,
)

MAX_EXPANSION = 200
"""How many times its own size a file may unpack to, once past `MAX_TEXT_BYTES`."""

FILE_ERRORS = (*READ_ERRORS, UnreadableError, DecodingError)
_LOOKAHEAD = 64


class Part(Protocol):
    @property
    def size(self) -> int: ...

    def read(self) -> Iterator[Item]: ...


@dataclass(frozen=True)
class Omission:
    damage: Damage
    size: int = 1

    def read(self) -> Iterator[Item]:
        yield self.damage


@dataclass(frozen=True)
class Source:
    """An open file or archive member that holds text, and how to read it."""

    stream: io.BufferedReader
    path: str
    name: str
    reader: Reader
    encoding: str | None


@dataclass(frozen=True)
class Records:
    data: bytes
    source: Source
    count_earlier_lines: Callable[[], int]

    @property
    def size(self) -> int:
        return len(self.data)

    def read(self) -> Iterator[Item]:
        source, data, encoding = self.source, with_line_feeds(self.data), self.source.encoding
        chunk = Chunk(data, source.path, source.name, self.count_earlier_lines)
        try:
            if encoding or not is_utf8(data):
                encoding = encoding or detect_encoding(data, source.reader.settings.language)
                chunk.data = to_utf8(data, encoding)
        except DecodingError as error:
            if encoding and source.reader.settings.skip_bad:
                yield from self._read_around_damage(chunk, encoding)
            else:
                yield chunk.damage(error.line, str(error))
        else:
            yield from source.reader.read(chunk)

    def _read_around_damage(self, whole: Chunk, encoding: str) -> Iterator[Item]:
        reader, data, start, line = self.source.reader, whole.data, 0, whole.first_line - 1
        while start < len(data):
            stop = reader.cut(data, start, start) or len(data)
            record = data[start:stop]
            chunk = Chunk(record, whole.path, whole.name, partial(int, line))
            try:
                chunk.data = to_utf8(record, encoding)
            except DecodingError as error:
                yield chunk.damage(error.line, str(error))
            else:
                yield from reader.read(chunk)
            start, line = stop, line + record.count(b"\n")


def parts_of(file: File, settings: Settings, size: int) -> Iterator[Part]:
    """All of a file, in parts of about ``size`` bytes at most, or of one record."""
    try:
        with open_bytes(file.path) as raw:
            unpacked = 0
            for part in _unpack(raw, file, settings, size):
                _check_expansion(unpacked := unpacked + part.size, file)
                yield part
    except FILE_ERRORS as error:
        yield _failure(file.path, error)


def parts_in_range(file: File, settings: Settings, size: int, span: range) -> Iterator[Part]:
    """A range of a Parquet file's row groups, or of a plain file's bytes moved to record ends."""
    try:
        with open_bytes(file.path) as raw:
            if raw.peek().startswith(parquet.MAGIC):
                yield from parquet.read_rows(raw, file.path, file.name, settings, size, span)
                return
            source = open_source(raw, file.path, file.name, settings)
            assert source, "planning has seen that the file is text"
            start = _next_record(source, span.start) if span.start else raw.tell()
            stop = _next_record(source, span.stop)
            raw.seek(start)
            yield Records(
                raw.read(max(stop - start, 0)), source, partial(_lines_before, file, start)
            )
    except FILE_ERRORS as error:
        yield _failure(f"{file.path}, from {span.start:,}", error)


def open_source(
    stream: io.BufferedReader, path: str, name: str, settings: Settings
) -> Source | None:
    stream, encoding = narrowed(stream, settings.encoding)
    encoding = after_narrowing(encoding)
    if encoding != settings.encoding:
        settings = settings._replace(encoding=encoding)
    reader = reader_for(name, stream.peek(), settings)
    return Source(stream, path, name, reader, encoding) if reader else None


def _unpack(raw: io.BufferedReader, file: File, settings: Settings, size: int) -> Iterator[Part]:
    stream = decompressed(raw)
    members = members_of(stream)
    if members is None:
        yield from _split(stream, file.path, file.name, settings, size, can_seek=stream is raw)
        return
    declared = 0
    for member in members:
        _check_expansion(declared := declared + member.size, file)
        path, name = f"{file.path}/{member.name}", f"{file.name}/{member.name}"
        if is_stray(member.name):
            yield _stray(path)
            continue
        try:
            yield from _split(decompressed(buffered(member.open())), path, name, settings, size)
        except FILE_ERRORS as error:
            yield _failure(path, error)


def _split(
    stream: io.BufferedReader,
    path: str,
    name: str,
    settings: Settings,
    size: int,
    can_seek: bool = False,
) -> Iterator[Part]:
    head = stream.peek()
    if head.startswith(parquet.MAGIC + b"\x15") or (head and settings.format == "parquet"):
        file = stream if can_seek else pa.BufferReader(stream.read(MAX_TEXT_BYTES))
        yield from parquet.read_rows(file, path, name, settings, size)
    elif head:
        source = open_source(stream, path, name, settings)
        yield from _cut(source, size) if source else [_stray(path)]


def _cut(source: Source, size: int) -> Iterator[Part]:
    lines, data = 0, b""
    try:
        # For a tiny file, setting a block's memory aside would cost more than reading it.
        if len(source.stream.peek()) < HEAD_BYTES // 4:
            data = source.stream.read(HEAD_BYTES)
        while len(data) > size or source.stream.peek():
            data, end = _read_to_record(source, data, size)
            if end is None:
                break
            part, data = data[:end], data[end:]
            yield Records(part, source, partial(int, lines))
            lines += part.count(b"\n")
    except FILE_ERRORS as error:
        yield _failure(f"{source.path}, from line {lines + 1}", error)
    else:
        if data:
            yield Records(data, source, partial(int, lines))


def _read_to_record(source: Source, data: bytes, at: int) -> tuple[bytes, int | None]:
    """Extend ``data`` until a record starts past ``at``, and say where, if one does."""
    margin = HEAD_BYTES
    while True:
        wanted = at + margin - len(data)
        if wanted > 0:
            data += source.stream.read(wanted)
        is_last = len(data) < at + margin
        end = source.reader.cut(data, at) if len(data) > at else None
        # A match at the very end of the data may look different once more has been read.
        if end is not None and (is_last or end < len(data) - _LOOKAHEAD):
            return data, end
        if is_last:
            return data, None
        if margin == MAX_TEXT_BYTES:
            raise UnreadableError(
                f"one document is over the limit of {MAX_TEXT_BYTES >> 20} MB. "
                "For plain text, give --split line or --split paragraph."
            )
        margin = min(margin * 8, MAX_TEXT_BYTES)


def _next_record(source: Source, at: int) -> int:
    source.stream.seek(at)
    data, end = _read_to_record(source, b"", 0)
    return at + (len(data) if end is None else end)


def _lines_before(file: File, offset: int) -> int:
    step = 1 << 24
    return sum(_count_lines(file, at, min(step, offset - at)) for at in range(0, offset, step))


@lru_cache(maxsize=1 << 16)
def _count_lines(file: File, start: int, size: int) -> int:
    """Cached, so that a worker counts through a file once, however many of its ranges it reads."""
    with open_bytes(file.path) as stream:
        stream.seek(start)
        return stream.read(size).count(b"\n")


def _check_expansion(unpacked: int, file: File) -> None:
    if unpacked > max(MAX_TEXT_BYTES, MAX_EXPANSION * file.size):
        raise UnreadableError(
            f"it unpacks to over {MAX_EXPANSION} times its size. If it is sound, unpack it first."
        )


def _failure(place: str, error: Exception) -> Omission:
    if isinstance(error, DecodingError):
        place = f"{place}, line {error.line + 1}"
    why = explain(error) if isinstance(error, READ_ERRORS) else str(error)
    return Omission(Damage(f"{place}: {why}"))


def _stray(path: str) -> Omission:
    return Omission(Damage(f"{path}: it is not a corpus file.", harmless=True))

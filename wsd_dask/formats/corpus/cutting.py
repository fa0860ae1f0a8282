"""An open text file, cut into runs of whole records that are not yet decoded or parsed."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from wsd_dask.formats.corpus.listing import suffix_of
from wsd_dask.formats.corpus.reader import (
    Choice,
    Chunk,
    FormatReader,
    Origin,
    Parsed,
    ReadingSettings,
    UnreadableError,
)
from wsd_dask.formats.corpus.recognize import reader_class
from wsd_dask.formats.decoding import (
    MAX_TEXT_BYTES,
    DecodingError,
    after_narrowing,
    declared_encoding,
    detect_encoding,
    is_utf8,
    narrowed,
    to_utf8,
)
from wsd_dask.formats.streams import HEAD_BYTES, buffered, joined

_LOOKAHEAD = 64  # A boundary at the very end of the data may look different once more is read.
_SEARCH_BYTES = 1 << 22


@dataclass(frozen=True)
class TextFile:
    """An open file or archive member that holds text, and how to read it."""

    stream: io.BufferedReader
    origin: Origin
    reader: FormatReader
    encoding: str | None
    """The file's own, if a mark or the user gave it."""

    declared_encoding: str | None


@dataclass(frozen=True)
class UnparsedRecords:
    data: bytes
    file: TextFile
    count_earlier_lines: Callable[[], int]

    @property
    def origin(self) -> Origin:
        return self.file.origin

    @property
    def size(self) -> int:
        return len(self.data)

    def parse(self) -> Iterator[Parsed]:
        file, reader, data = self.file, self.file.reader, self.data
        chunk = Chunk(data, file.origin, self.count_earlier_lines)
        encoding = after_narrowing(file.encoding)
        if encoding is None and not is_utf8(data):
            encoding = detect_encoding(data, reader.settings.language, file.declared_encoding)
        if (saved_in := file.encoding or encoding) not in (None, "utf-8"):
            yield Choice(f"Read as {saved_in}, not UTF-8", file.origin.path)
        if reader.choice:
            yield Choice(reader.choice, file.origin.path)
        try:
            chunk.data = to_utf8(data, encoding) if encoding else data
        except DecodingError as error:
            if encoding and reader.settings.skip_bad:
                yield from self._parse_around_damage(chunk, encoding)
            else:
                yield chunk.damage(error.line, str(error))
        else:
            yield from reader.read(chunk)

    def _parse_around_damage(self, whole: Chunk, encoding: str) -> Iterator[Parsed]:
        reader, data, start, line = self.file.reader, whole.data, 0, whole.first_line - 1
        while start < len(data):
            stop = reader.cut(data, start, start) or len(data)
            record = data[start:stop]
            chunk = Chunk(record, whole.origin, partial(int, line))
            try:
                chunk.data = to_utf8(record, encoding)
            except DecodingError as error:
                yield chunk.damage(error.line, str(error))
            else:
                yield from reader.read(chunk)
            start, line = stop, line + record.count(b"\n")


def open_text(
    stream: io.BufferedReader, origin: Origin, settings: ReadingSettings
) -> TextFile | None:
    """None for a file that is not text, and does not claim to be."""
    stream, encoding = narrowed(stream, settings.encoding)
    if encoding != settings.encoding or encoding != after_narrowing(encoding):
        settings = settings._replace(encoding=after_narrowing(encoding))
    if _ends_lines_with_cr(origin.name, head := stream.peek()):
        pieces = iter(partial(stream.read, HEAD_BYTES), b"")
        stream = joined(piece.replace(b"\r", b"\n") for piece in pieces)
        head = stream.peek()
    reader = reader_class(origin.name, head, settings)
    if reader is None:
        return None
    if len(head) > HEAD_BYTES // 2 and reader.head_bytes > HEAD_BYTES:
        stream = buffered(stream, reader.head_bytes)
        head = stream.peek()
    declared = declared_encoding(head)
    return TextFile(stream, origin, reader(head, settings), encoding, declared)


def cut_stream(file: TextFile, size: int) -> Iterator[UnparsedRecords]:
    """The rest of a file, in runs of about ``size`` bytes, or of one record."""
    lines, data = 0, b""
    # For a tiny file, setting a block's memory aside would cost more than reading it.
    if len(file.stream.peek()) < HEAD_BYTES // 4:
        data = file.stream.read(HEAD_BYTES)
    while len(data) > size or file.stream.peek():
        data, end = _read_to_record(file, data, size)
        if end is None:
            break
        run, data = data[:end], data[end:]
        yield UnparsedRecords(run, file, partial(int, lines))
        lines += run.count(b"\n")
    if data:
        yield UnparsedRecords(data, file, partial(int, lines))


def records_in(file: TextFile, span: range) -> tuple[int, bytes]:
    """The records that follow the boundaries in a range of bytes, and where the first starts."""
    start = _next_record(file, span.start, span.stop) if span.start else file.stream.tell()
    if start is None:
        return span.stop, b""
    stop = _next_record(file, span.stop, span.stop + MAX_TEXT_BYTES)
    if stop is None:
        raise too_long()
    file.stream.seek(start)
    if stop - start > MAX_TEXT_BYTES:
        last = _last_record(file.reader, file.stream.read(max(span.stop - start, 0)))
        if stop - start - last > MAX_TEXT_BYTES:
            raise too_long()
        file.stream.seek(start)
    return start, file.stream.read(max(stop - start, 0))


def too_long() -> UnreadableError:
    return UnreadableError(
        f"one document is over the limit of {MAX_TEXT_BYTES >> 20} MB. "
        "For plain text, give --split line or --split paragraph."
    )


def _ends_lines_with_cr(name: str, head: bytes) -> bool:
    """As Excel for Mac does, though it has LF within a cell."""
    if (first_feed := head.find(b"\n")) < 0:
        return b"\r" in head
    return 0 <= head.find(b"\r") < first_feed - 1 and suffix_of(name) in (".csv", ".tsv")


def _read_to_record(file: TextFile, data: bytes, at: int) -> tuple[bytes, int | None]:
    """Extend ``data`` until a record starts past ``at``, and say where, if one does."""
    margin, limit = HEAD_BYTES, None
    while True:
        wanted = at + margin
        if wanted > MAX_TEXT_BYTES and limit is None:
            data += file.stream.read(max(at - len(data), 0))
            limit = _last_record(file.reader, data[:at]) + MAX_TEXT_BYTES
        wanted = min(wanted, limit + 2 * _LOOKAHEAD) if limit else wanted
        data += file.stream.read(max(wanted - len(data), 0))
        is_last = len(data) < wanted
        end = file.reader.cut(data, at) if len(data) > at else None
        if limit and (end or len(data)) > limit:
            raise too_long()
        if is_last or (end is not None and end < len(data) - _LOOKAHEAD):
            return data, end
        margin *= 8


def _next_record(file: TextFile, at: int, limit: int) -> int | None:
    """Where the first record past ``at`` starts, or the file ends. None if far beyond ``limit``."""
    window = HEAD_BYTES
    while at <= limit:
        file.stream.seek(at)
        data = file.stream.read(window)
        end = file.reader.cut(data, 0)
        if len(data) < window:
            return at + (len(data) if end is None else end)
        if end is not None and end < window - _LOOKAHEAD:
            return at + end
        # The windows overlap, since a boundary may lie across the end of one.
        at, window = at + (window // 2 if window == _SEARCH_BYTES else 0), _SEARCH_BYTES
    return None


def _last_record(reader: FormatReader, data: bytes) -> int:
    start = 0
    while (end := reader.cut(data, start, start)) and end > start:
        start = end
    return start

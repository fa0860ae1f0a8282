"""From a file, compressed or an archive, to `Unparsed` runs of its documents."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus import parquet
from wsd_dask.formats.corpus.archives import members_of
from wsd_dask.formats.corpus.cutting import (
    UnparsedRecords,
    cut_stream,
    open_text,
    records_in,
    too_long,
)
from wsd_dask.formats.corpus.files import SourceFile, check_unchanged
from wsd_dask.formats.corpus.lines import lines_before
from wsd_dask.formats.corpus.listing import is_stray
from wsd_dask.formats.corpus.office import UnparsedOfficeFile, office_kind
from wsd_dask.formats.corpus.reader import (
    Damage,
    Origin,
    Parsed,
    ReadingSettings,
    Unparsed,
    UnreadableError,
)
from wsd_dask.formats.decoding import MAX_TEXT_BYTES
from wsd_dask.formats.remote import without_password
from wsd_dask.formats.streams import (
    READ_ERRORS,
    buffered,
    decompressed,
    explain,
    is_passing,
    open_bytes,
)

MAX_EXPANSION = 200
"""How many times its own size a file may unpack to, once past `MAX_TEXT_BYTES`."""

FILE_ERRORS = (*READ_ERRORS, UnreadableError)


@dataclass(frozen=True)
class Omission:
    damage: Damage
    origin: Origin = Origin("", "")  # noqa: RUF009
    size: int = 1

    def parse(self) -> Iterator[Parsed]:
        yield self.damage


def origin_of(file: SourceFile) -> Origin:
    return Origin(without_password(file.path), file.name, file.date)


def unpack_file(file: SourceFile, settings: ReadingSettings, size: int) -> Iterator[Unparsed]:
    """All of a file, in runs of about ``size`` bytes at most, or of one record."""
    origin = origin_of(file)
    if not file.is_readable:
        yield Omission(Damage(f"{origin.path}: you have no permission to read it."))
        return
    try:
        with open_bytes(file.path) as raw:
            unpacked = 0
            for run in _unpack(raw, file, settings, size):
                _check_expansion(unpacked := unpacked + run.size, file)
                yield run
    except FILE_ERRORS as error:
        check_unchanged(file)
        yield _failure(origin.path, error)
    else:
        check_unchanged(file)


def unpack_range(
    file: SourceFile, settings: ReadingSettings, size: int, span: range, known_lines: int | None
) -> Iterator[Unparsed]:
    """A range of a Parquet file's row groups, or of a plain file's bytes moved to record ends."""
    origin = origin_of(file)
    try:
        with open_bytes(file.path) as raw:
            if raw.peek().startswith(parquet.MAGIC):
                yield from parquet.read_rows(raw, origin, settings, size, span)
            elif text := open_text(raw, origin, settings):
                start, data = records_in(text, span)
                check_unchanged(file)
                yield UnparsedRecords(
                    data, text, partial(lines_before, file, start, span, known_lines)
                )
    except FILE_ERRORS as error:
        check_unchanged(file)
        yield _failure(f"{origin.path}, from {span.start:,}", error)
    else:
        check_unchanged(file)


def _unpack(
    raw: io.BufferedReader, file: SourceFile, settings: ReadingSettings, size: int
) -> Iterator[Unparsed]:
    stream, origin = decompressed(raw), origin_of(file)
    members = None
    if not office_kind(file.name, stream.peek()):
        if stream.peek().startswith(b"PK") and not stream.seekable():
            stream = buffered(io.BytesIO(_read_whole(stream)))
        members = members_of(stream, settings.date_order)
    if members is None:
        yield from _split(stream, origin, settings, size, file.size if stream is raw else None)
        return
    declared = 0
    for member in members:
        _check_expansion(declared := declared + member.size, file)
        path = f"{origin.path}/{member.name}"
        if is_stray(member.name):
            yield _stray(path)
            continue
        date = origin.date if origin.date.startswith(member.date) else member.date
        inner = Origin(path, f"{file.name}/{member.name}", date)
        try:
            yield from _split(decompressed(buffered(member.open())), inner, settings, size)
        except FILE_ERRORS as error:
            yield _failure(path, error)


def _split(
    stream: io.BufferedReader,
    origin: Origin,
    settings: ReadingSettings,
    size: int,
    file_size: int | None = None,
) -> Iterator[Unparsed]:
    """``file_size`` is known where the stream is a file as it stands, not unpacked."""
    if not (head := stream.peek()):
        return
    if head.startswith(parquet.MAGIC + b"\x15") or settings.format == "parquet":
        can_seek = file_size is not None and stream.seekable()
        file = stream if can_seek else pa.BufferReader(_read_whole(stream))
        yield from parquet.read_rows(file, origin, settings, size)
    elif kind := office_kind(origin.name, head):
        yield UnparsedOfficeFile(_read_whole(stream, file_size), kind, origin, settings)
    elif text := open_text(stream, origin, settings):
        if text.reader.is_one_record and (file_size or 0) > MAX_TEXT_BYTES:
            raise too_long()
        last = None
        try:
            for last in cut_stream(text, size):
                yield last
        except FILE_ERRORS as error:
            lines = last.count_earlier_lines() + last.data.count(b"\n") if last else 0
            yield _failure(f"{origin.path}, from line {lines + 1}", error)
    else:
        yield _stray(origin.path)


def _read_whole(stream: io.BufferedReader, known_size: int | None = None) -> bytes:
    data = b"" if (known_size or 0) > MAX_TEXT_BYTES else stream.read(MAX_TEXT_BYTES)
    if stream.peek():
        raise UnreadableError(
            f"it can only be read whole, and is over the limit of {MAX_TEXT_BYTES >> 20} MB. "
            "Download, unpack or split it first."
        )
    return data


def _check_expansion(unpacked: int, file: SourceFile) -> None:
    # A server may not tell the size.
    if file.size and unpacked > max(MAX_TEXT_BYTES, MAX_EXPANSION * file.size):
        raise UnreadableError(
            f"it unpacks to over {MAX_EXPANSION} times its size. If it is sound, unpack it first."
        )


def _failure(place: str, error: Exception) -> Omission:
    why = explain(error) if isinstance(error, READ_ERRORS) else str(error)
    if is_passing(error):
        # As damage, it would be skipped, and the block kept without it for good.
        raise WsdError(f"{place}: {why} Run the command again once it can.") from None
    return Omission(Damage(f"{place}: {why}"))


def _stray(path: str) -> Omission:
    return Omission(Damage(f"{path}: it is not a corpus file.", harmless=True))

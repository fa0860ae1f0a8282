"""Dealing a corpus's files into shards, from their sizes and the first bytes of the large ones."""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from math import ceil

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus import parquet
from wsd_dask.formats.corpus.content import parse_all
from wsd_dask.formats.corpus.cutting import TextFile, UnparsedRecords, open_text
from wsd_dask.formats.corpus.dated_names import dates_in_names, with_dated_folders
from wsd_dask.formats.corpus.files import SourceFile
from wsd_dask.formats.corpus.listing import list_files
from wsd_dask.formats.corpus.office import office_kind
from wsd_dask.formats.corpus.reader import ReadingSettings
from wsd_dask.formats.corpus.shards import Shard
from wsd_dask.formats.corpus.unpacking import FILE_ERRORS, origin_of
from wsd_dask.formats.remote import is_url
from wsd_dask.formats.streams import COMPRESSED_SUFFIXES, decompressed, open_bytes
from wsd_dask.options.reading import ReadingOptions

_PACKED_SUFFIXES = (*COMPRESSED_SUFFIXES, ".zip", ".tgz", ".tbz2", ".txz", ".parquet", ".pq")
_USUAL_EXPANSION = 3.5
_FILES_IN_BLOCK = 16_384  # Opening this many files takes about as long as tokenizing a block.


@dataclass(frozen=True)
class ReadingPlan:
    shards: list[Shard]
    ignored: list[str]
    """Stray files. Those that only their content gives away are listed in `BlockContent`."""


def plan(
    sources: Sequence[str],
    options: ReadingOptions,
    *,
    language: str,
    block_bytes: int,
    workers: int,
) -> ReadingPlan:
    settings = ReadingSettings.of(options, language)
    files, ignored = list_files(sources)
    if not files:
        raise WsdError(
            f"There is no corpus in {', '.join(map(str, sources))}, only files such as "
            f"{ignored[0]}. Save the text as plain text, Word, JSON Lines or CSV."
        )
    files = _described(files, settings)
    whole: list[Shard] = []
    for is_large, run in groupby(files, lambda file: 2 * _text_size(file) >= block_bytes):
        if is_large:
            whole += (shard for file in run for shard in _divide(file, settings, block_bytes))
        else:
            whole += (_shard(pack, settings, block_bytes) for pack in _pack(run, block_bytes))
    size = sum(shard.size for shard in whole)
    shards: list[Shard] = []
    for number, shard in enumerate(whole):
        # Each lane unpacks everything, so a file gets no more than its share of the workers.
        share = ceil(workers * shard.size / max(size, 1))
        # Two readings of a file with no version could not be told to differ.
        is_read_once = shard.is_one_block or not all(file.has_version for file in shard.files)
        lanes = 1 if is_read_once else max(1, min(share, round(shard.size / block_bytes)))
        shards += (replace(shard, number=number, lane=lane, lanes=lanes) for lane in range(lanes))
    return ReadingPlan(shards, ignored)


def text_size(sources: Sequence[str]) -> int:
    """Estimated bytes of text, from the listing alone."""
    return sum(map(_text_size, list_files(sources)[0]))


def _described(files: list[SourceFile], settings: ReadingSettings) -> list[SourceFile]:
    """The files with the dates in their names, and marked if they are to be skipped unread.

    The mark is part of a block's key, so a file is read once its permissions are put right.
    """
    names = [with_dated_folders(file.name, file.path) for file in files]
    return [
        file._replace(
            date=date,
            is_readable=not settings.skip_bad or is_url(file.path) or os.access(file.path, os.R_OK),
        )
        for file, date in zip(files, dates_in_names(names, settings.date_order), strict=True)
    ]


def _is_packed(file: SourceFile) -> bool:
    return file.name.lower().endswith(_PACKED_SUFFIXES)


def _text_size(file: SourceFile) -> int:
    return int(file.size * _USUAL_EXPANSION) if _is_packed(file) else file.size


def _shard(files: Sequence[SourceFile], settings: ReadingSettings, block_bytes: int) -> Shard:
    size = sum(map(_text_size, files))
    # A server may not tell the size.
    is_sized = all(file.size or not is_url(file.path) for file in files)
    is_one_block = size <= block_bytes and is_sized and not any(map(_is_packed, files))
    return Shard(tuple(files), settings, block_bytes, size, is_one_block)


def _pack(files: Iterator[SourceFile], block_bytes: int) -> Iterator[list[SourceFile]]:
    """Runs of small files that fill about a third of a block.

    A hash of its name decides whether a file ends a run, so a new file disturbs only runs near it.
    """
    run: list[SourceFile] = []
    filled = 0.0
    for file in files:
        share = max(_text_size(file) / block_bytes, 1 / _FILES_IN_BLOCK)
        run.append(file)
        filled += share
        # Names that differ by a digit have related checksums, which the product mixes.
        chance = zlib.crc32(ascii(file.name).encode()) * 0x9E3779B1 % 2**32 / 2**32
        if filled >= 1 / 2 or (filled >= 1 / 6 and chance < 6 * share):
            yield run
            run, filled = [], 0.0
    if run:
        yield run


def _divide(file: SourceFile, settings: ReadingSettings, block_bytes: int) -> list[Shard]:
    """Ranges of a large file that can be entered anywhere; otherwise the file as one stream."""
    part = partial(Shard, (file,), settings, block_bytes)
    # The worker meets the same error, and reports it or skips the file.
    with suppress(*FILE_ERRORS), open_bytes(file.path) as raw:
        if not (raw.seekable() and file.has_version) or office_kind(file.name, raw.peek()):
            return [_shard([file], settings, block_bytes)]
        if raw.peek().startswith(parquet.MAGIC):
            groups = _runs(parquet.group_sizes(raw), block_bytes // 3)
            return [part(size, is_one_block=False, span=span) for span, size in groups]
        if decompressed(raw) is not raw:
            return [part(int(file.size * _USUAL_EXPANSION), is_one_block=False)]
        text = open_text(raw, origin_of(file), settings)
        if text and text.stream.seekable() and text.reader.boundary:
            count = ceil(2 * file.size / block_bytes)
            cuts = [file.size * index // count for index in range(count + 1)]
            part = partial(part, is_one_block=True, needs_lines=_needs_lines(text))
            return [part(b - a, span=range(a, b)) for a, b in pairwise(cuts)]
    return [_shard([file], settings, block_bytes)]


def _needs_lines(text: TextFile) -> bool:
    """Whether the first document is named after its line."""
    head = text.stream.peek()
    run = UnparsedRecords(head[: text.reader.cut(head, 0) or 0], text, int)
    ids = parse_all([run], text.reader.settings._replace(skip_bad=True)).documents.ids
    # If the first is too long to see, counting is the cheaper mistake.
    return all(id.startswith(f"{text.origin.name}:") for id in ids.to_pylist())


def _runs(sizes: list[int], least: int) -> Iterator[tuple[range, int]]:
    start = total = 0
    for stop, size in enumerate(sizes, 1):
        total += size
        if total >= least or stop == len(sizes):
            yield range(start, stop), total
            start, total = stop, 0

"""Dealing a corpus's files into shards, from their sizes and the first bytes of the large ones."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from math import ceil

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus import parquet
from wsd_dask.formats.corpus.listing import File, list_files
from wsd_dask.formats.corpus.reader import Settings
from wsd_dask.formats.corpus.shards import Shard
from wsd_dask.formats.corpus.unpacking import FILE_ERRORS, open_source
from wsd_dask.formats.decoding import codec_name
from wsd_dask.formats.streams import COMPRESSED_SUFFIXES, decompressed, open_bytes
from wsd_dask.options.reading import ReadingOptions

_PACKED_SUFFIXES = (*COMPRESSED_SUFFIXES, ".zip", ".tgz", ".tbz2", ".txz", ".parquet", ".pq")
_USUAL_EXPANSION = 3.5
_FILES_IN_BLOCK = 16_384  # Opening this many files takes about as long as tokenizing a block.


@dataclass(frozen=True)
class Plan:
    shards: list[Shard]
    ignored: list[str]
    """Stray files. Those that only their content gives away are listed by `Block.read`."""


def plan(
    sources: Sequence[str],
    options: ReadingOptions,
    *,
    language: str,
    block_bytes: int,
    workers: int,
) -> Plan:
    settings = Settings(language, *(getattr(options, name) for name in Settings._fields[1:]))
    settings = settings._replace(encoding=options.encoding and codec_name(options.encoding))
    files, ignored = list_files(sources)
    if not files:
        raise WsdError(
            f"There is no corpus in {', '.join(map(str, sources))}, only files such as "
            f"{ignored[0]}. Save the text as plain text, JSON Lines or CSV."
        )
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
        lanes = 1 if shard.is_one_block else max(1, min(share, round(shard.size / block_bytes)))
        shards += (replace(shard, number=number, lane=lane, lanes=lanes) for lane in range(lanes))
    return Plan(shards, ignored)


def text_size(sources: Sequence[str]) -> int:
    """Estimated bytes of text, from the listing alone."""
    return sum(map(_text_size, list_files(sources)[0]))


def _is_packed(file: File) -> bool:
    return file.name.lower().endswith(_PACKED_SUFFIXES)


def _text_size(file: File) -> int:
    return int(file.size * _USUAL_EXPANSION) if _is_packed(file) else file.size


def _shard(files: Sequence[File], settings: Settings, block_bytes: int) -> Shard:
    size = sum(map(_text_size, files))
    is_one_block = size <= block_bytes and not any(map(_is_packed, files))
    return Shard(tuple(files), settings, block_bytes, size, is_one_block)


def _pack(files: Iterator[File], block_bytes: int) -> Iterator[list[File]]:
    """Runs of small files that fill about a third of a block.

    A hash of its name decides whether a file ends a run, so a new file disturbs only runs near it.
    """
    run: list[File] = []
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


def _divide(file: File, settings: Settings, block_bytes: int) -> list[Shard]:
    """Ranges of a large file that can be entered anywhere; otherwise the file as one stream."""
    part = partial(Shard, (file,), settings, block_bytes)
    # The worker meets the same error, and reports it or skips the file.
    with suppress(*FILE_ERRORS), open_bytes(file.path) as raw:
        if raw.peek().startswith(parquet.MAGIC):
            groups = _runs(parquet.group_sizes(raw), block_bytes // 3)
            return [part(size, is_one_block=False, span=span) for span, size in groups]
        if decompressed(raw) is not raw:
            return [part(int(file.size * _USUAL_EXPANSION), is_one_block=False)]
        has_line_feeds = b"\n" in raw.peek() or b"\r" not in raw.peek()
        source = open_source(raw, file.path, file.name, settings)
        if source and source.stream is raw and source.reader.boundary and has_line_feeds:
            count = ceil(2 * file.size / block_bytes)
            cuts = [file.size * index // count for index in range(count + 1)]
            return [part(b - a, is_one_block=True, span=range(a, b)) for a, b in pairwise(cuts)]
    return [_shard([file], settings, block_bytes)]


def _runs(sizes: list[int], least: int) -> Iterator[tuple[range, int]]:
    start = total = 0
    for stop, size in enumerate(sizes, 1):
        total += size
        if total >= least or stop == len(sizes):
            yield range(start, stop), total
            start, total = stop, 0

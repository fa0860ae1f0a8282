"""The units of work: a `Shard` is one task's input, and a `DocumentBlock` what it holds at once."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.content import BlockContent, parse_all
from wsd_dask.formats.corpus.files import SourceFile
from wsd_dask.formats.corpus.lines import count_lines
from wsd_dask.formats.corpus.reader import ReadingSettings, Unparsed
from wsd_dask.formats.corpus.unpacking import origin_of, unpack_file, unpack_range
from wsd_dask.formats.streams import explain

_READING_VERSION = 2
"""Part of every key. Raise it when the same bytes come to give other documents."""


@dataclass(frozen=True)
class DocumentBlock:
    key: str
    """Blocks with the same key hold the same documents."""

    order: tuple[int, int]
    """Sorts the blocks of one plan into corpus order."""

    runs: Iterable[Unparsed]
    settings: ReadingSettings

    def content(self) -> BlockContent:
        """The documents, of which there may be none, and what to tell the user. Call it once."""
        return parse_all(self.runs, self.settings)


@dataclass(frozen=True)
class Shard:
    files: tuple[SourceFile, ...]
    settings: ReadingSettings
    block_bytes: int
    size: int
    """Estimated bytes of text, in all lanes together."""

    is_one_block: bool
    """Whether that is known beforehand, so that the block's key can be had without reading."""

    span: range | None = None
    """The bytes of a plain file, or the row groups of a Parquet file."""

    needs_lines: bool = False
    """Whether its documents, going by the file's first, are named after their lines."""

    earlier_lines: int | None = None
    """The lines before ``span``, once `with_line_numbers` has counted them."""

    number: int = 0
    lane: int = 0
    lanes: int = 1
    """A stream can only be read from its start, so each lane does, and takes every n-th block."""

    @property
    def paths(self) -> list[str]:
        return [file.path for file in self.files]

    @property
    def key(self) -> str:
        return digest(self.files, self.span, self.settings, self.block_bytes)

    def blocks(self) -> Iterator[DocumentBlock]:
        """Take them all: only after the last is it known that the files have not changed."""
        key = self.key
        if self.is_one_block:
            yield DocumentBlock(key, (self.number, 0), self._runs(), self.settings)
            return
        for index, runs in enumerate(_fill(self._runs(), self.block_bytes)):
            if index % self.lanes == self.lane:
                # The size tells a block that a failed read cut short from the whole one.
                own_key = digest(key, index, sum(run.size for run in runs))
                yield DocumentBlock(own_key, (self.number, index), runs, self.settings)

    def _runs(self) -> Iterator[Unparsed]:
        for file in self.files:
            if self.span is None:
                yield from unpack_file(file, self.settings, self.block_bytes)
            else:
                yield from unpack_range(
                    file, self.settings, self.block_bytes, self.span, self.earlier_lines
                )


def with_line_numbers(
    shards: list[Shard], run_all: Callable[[Callable[[Shard], int], list[Shard]], Iterable[int]]
) -> list[Shard]:
    """A plan's shards, with lines counted once, by ``run_all``, and not by every worker."""
    needy = [shard for shard in shards if shard.needs_lines]
    counts = iter(run_all(_lines_in, needy) if needy else ())
    numbered, earlier = [], 0
    for shard in shards:
        if shard.needs_lines and shard.span:
            earlier = earlier if shard.span.start else 0
            shard = replace(shard, earlier_lines=earlier)
            earlier += next(counts)
        numbered.append(shard)
    return numbered


def _lines_in(shard: Shard) -> int:
    [file] = shard.files
    try:
        return count_lines(file, shard.span or range(0))
    except OSError as error:
        raise WsdError(f"{origin_of(file).path}: {explain(error)}") from None


def digest(*values: object) -> str:
    return hashlib.sha256(ascii((_READING_VERSION, values)).encode()).hexdigest()[:32]


def _fill(runs: Iterator[Unparsed], limit: int) -> Iterator[list[Unparsed]]:
    block, size = [], 0
    for run in runs:
        block.append(run)
        size += run.size
        if size >= limit:
            yield block
            block, size = [], 0
    if block:
        yield block

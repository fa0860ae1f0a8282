"""The units of work: a `Shard` is one task's input, and a `Block` is what it holds at a time."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import groupby
from typing import Any

import pyarrow as pa

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.listing import File
from wsd_dask.formats.corpus.reader import Damage, Document, Item, Settings
from wsd_dask.formats.corpus.unpacking import Part, parts_in_range, parts_of
from wsd_dask.formats.records import Documents

_READING_VERSION = 1
"""Part of every key. Raise it when the same bytes come to give other documents."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_STRINGS = pa.large_list(pa.large_string())


@dataclass(frozen=True)
class Block:
    key: str
    """Blocks with the same key hold the same documents."""

    order: tuple[int, int]
    """Sorts the blocks of one plan into corpus order."""

    parts: Iterable[Part]
    skip_bad: bool

    def read(self) -> tuple[Documents, list[str]]:
        """The documents, of which there may be none, and what was left out. Call it once."""
        left_out: list[str] = []
        runs = groupby(self._sound_items(left_out), lambda item: isinstance(item, Documents))
        batches: list[Any] = []
        for is_batch, run in runs:
            batches += run if is_batch else [_to_arrow(list(run))]
        return _concatenate(batches or [_to_arrow([])]), left_out

    def _sound_items(self, left_out: list[str]) -> Iterator[Item]:
        for part in self.parts:
            for item in part.read():
                if not isinstance(item, Damage):
                    yield item
                elif self.skip_bad or item.harmless:
                    left_out.append(_SURROGATE.sub("\ufffd", item.message))
                else:
                    raise WsdError(f"{item.message} To go on without it, give --skip-bad.")


@dataclass(frozen=True)
class Shard:
    files: tuple[File, ...]
    settings: Settings
    block_bytes: int
    size: int
    """Estimated bytes of text, in all lanes together."""

    is_one_block: bool
    """Whether that is known beforehand, so that the block's key can be had without reading."""

    span: range | None = None
    """The bytes of a plain file, or the row groups of a Parquet file."""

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

    def blocks(self) -> Iterator[Block]:
        key, skip_bad = self.key, self.settings.skip_bad
        if self.is_one_block:
            yield Block(key, (self.number, 0), self._parts(), skip_bad)
            return
        for index, parts in enumerate(_fill(self._parts(), self.block_bytes)):
            if index % self.lanes == self.lane:
                # The size tells a block that a failed read cut short from the whole one.
                size = sum(part.size for part in parts)
                yield Block(digest(key, index, size), (self.number, index), parts, skip_bad)

    def _parts(self) -> Iterator[Part]:
        for file in self.files:
            if self.span is None:
                yield from parts_of(file, self.settings, self.block_bytes)
            else:
                yield from parts_in_range(file, self.settings, self.block_bytes, self.span)


def digest(*values: object) -> str:
    return hashlib.sha256(ascii((_READING_VERSION, values)).encode()).hexdigest()[:32]


def _fill(parts: Iterator[Part], limit: int) -> Iterator[list[Part]]:
    block, size = [], 0
    for part in parts:
        block.append(part)
        size += part.size
        if size >= limit:
            yield block
            block, size = [], 0
    if block:
        yield block


def _to_arrow(documents: list[Any]) -> Documents:
    *columns, pieces, tags = list(zip(*documents, strict=True)) or [()] * len(Document._fields)
    ids, texts, titles, dates = map(_to_strings, columns)
    lists = [pa.array(column, _STRINGS) if any(column) else None for column in (pieces, tags)]
    return Documents(ids, texts, titles, dates, lists[0], lists[1])


def _to_strings(column: tuple[str, ...]) -> pa.Array:
    try:
        return pa.array(column, pa.large_string())
    except UnicodeEncodeError:
        # JSON can spell half a surrogate pair. One character for another keeps the offsets.
        return pa.array([_SURROGATE.sub("\ufffd", text) for text in column], pa.large_string())


def _concatenate(batches: list[Documents]) -> Documents:
    if len(batches) == 1:
        return batches[0]
    columns: dict[str, Any] = {}
    for field in fields(Documents)[:-1]:
        arrays = [getattr(batch, field.name) for batch in batches]
        if any(array is not None for array in arrays):
            columns[field.name] = pa.concat_arrays(
                [
                    pa.nulls(len(batch), _STRINGS) if array is None else array
                    for batch, array in zip(batches, arrays, strict=True)
                ]
            )
    return Documents(**columns)

"""Documents to segments: the only step that reads and tokenizes text."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import dask
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Ints, strings_to_bytes
from wsd_dask.cluster import Cluster
from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus import BlockContent, Choice, Shard, with_line_numbers
from wsd_dask.formats.records import Documents
from wsd_dask.indexing.memory import documents_of
from wsd_dask.language.tokens import Tokens
from wsd_dask.options.reading import ReadingOptions
from wsd_dask.store import ArrayGroup, Segment, Tokenization, fingerprint
from wsd_dask.store.manifest import VERSION

# Mandarin takes ten times as long a byte, so it needs smaller blocks to keep workers evenly busy.
BLOCK_BYTES = {"en": 64 << 20, "zh": 8 << 20}


def block_bytes(language: str) -> int:
    return BLOCK_BYTES.get(language, BLOCK_BYTES["en"])


class Written(NamedTuple):
    order: tuple[int, ...]  # sorts the segments of one source
    segment: Segment
    is_reused: bool
    choices: Collection[Choice] = ()


@dataclass(frozen=True)
class SegmentWriter:
    """Writes the segments that a store lacks, or has damaged. Its methods are tasks."""

    folder: ArrayGroup
    tokenization: Tokenization

    def tokenize_shard(self, shard: Shard) -> list[Written]:
        return [
            self._write(block.key, block.order, shard.paths[0], block.content)
            for block in shard.blocks()
        ]

    def tokenize_documents(self, entry: tuple[tuple[int, ...], Documents]) -> list[Written]:
        order, documents = entry
        content = BlockContent(documents, [], set())
        return [self._write(_content_key(documents), order, "The text", lambda: content)]

    def tokenize_partition(
        self, partition: Any, number: int, options: ReadingOptions, size: int
    ) -> list[Written]:
        documents, _ = documents_of(partition, options, prefix=f"{number}:")
        return [
            written
            for place, block in enumerate(_blocks_of(documents, size))
            for written in self.tokenize_documents(((number, place), block))
        ]

    def _write(
        self,
        key: str,
        order: tuple[int, ...],
        place: str,
        read: Callable[[], BlockContent],
    ) -> Written:
        group = self.folder / fingerprint(key, self.tokenization, VERSION)
        if segment := Segment.find(group):
            return Written(order, segment, is_reused=True)
        documents, skipped, choices = read()
        tokenizer = self.tokenization.tools()
        tokens = tokenizer.tokenize(documents.texts, documents.pieces, documents.tags)
        if tokenizer.has_spaces and _is_mostly_chinese(tokens):
            raise WsdError(f"{place} is Chinese. Add --language zh.")
        about = {"id": documents.ids, "title": documents.titles, "date": documents.dates}
        table = pa.table({**about, **documents.fields})
        segment = Segment.write(group, tokens, table, _digests(documents.texts), skipped)
        return Written(order, segment, is_reused=False, choices=choices)


def tokenize_shards(cluster: Cluster, writer: SegmentWriter, shards: list[Shard]) -> list[Written]:
    with cluster.stage("tokenize"):
        shards = with_line_numbers(
            shards, lambda count, some: cluster.gather(cluster.map(count, some))
        )
        # The smallest last, so that the workers end together.
        shards = sorted(shards, key=lambda shard: -shard.size / shard.lanes)
        return _in_order(cluster.gather(cluster.map(writer.tokenize_shard, shards)))


def tokenize_collection(
    cluster: Cluster, writer: SegmentWriter, collection: Any, options: ReadingOptions
) -> list[Written]:
    """A Dask collection is computed where it is tokenized. Anything else is sent in blocks."""
    size = block_bytes(writer.tokenization.language) // 3
    if dask.is_dask_collection(collection):
        if not hasattr(collection, "npartitions") or hasattr(collection, "chunks"):
            raise WsdError("Of Dask's collections, a corpus can be a Bag, DataFrame or Series.")
        tokenize = partial(writer.tokenize_partition, options=options, size=size)
        task = dask.delayed(tokenize, name="tokenize", pure=False)
        tasks = [task(part, number) for number, part in enumerate(collection.to_delayed())]
        with cluster.stage("tokenize"):
            return _in_order(cluster.gather(cluster.client.compute(tasks)))
    blocks = _blocks_of(documents_of(collection, options)[0], size)
    entries = (((number,), block) for number, block in enumerate(blocks))
    quietly = {"distributed.admin.large-graph-warning-threshold": "1TB"}
    with cluster.stage("tokenize"), dask.config.set(quietly):
        return _in_order(list(cluster.stream(writer.tokenize_documents, entries)))


def _in_order(results: Sequence[list[Written]]) -> list[Written]:
    return sorted((each for result in results for each in result), key=lambda each: each.order)


def _blocks_of(documents: Documents, size: int) -> Iterator[Documents]:
    """Runs with about this many bytes of text. They are copies: a slice would pickle the whole."""
    starts = strings_to_bytes(documents.texts)[1][:-1]
    cuts = np.flatnonzero(np.diff(starts // size, prepend=-1))
    for start, stop in pairwise([*cuts.tolist(), len(documents)]):
        rows = np.arange(start, stop)
        columns = {n: c.take(rows) for n, c in vars(documents).items() if isinstance(c, pa.Array)}
        fields = {name: column.take(rows) for name, column in documents.fields.items()}
        yield replace(documents, **columns, fields=fields)


def _content_key(documents: Documents) -> str:
    digest = hashlib.sha256(ascii(list(documents.fields)).encode())
    columns = [documents.ids, documents.texts, documents.titles, documents.dates]
    for lists in (documents.pieces, documents.tags):
        if lists is not None:
            columns += [lists.flatten(), lists.value_lengths().cast(pa.string()).fill_null("")]
    for column in [*columns, *documents.fields.values()]:
        for values in strings_to_bytes(column):
            digest.update(values.data)
    return digest.hexdigest()


def _is_mostly_chinese(tokens: Tokens) -> bool:
    """Judged on about a thousand words, spread evenly."""
    ids = tokens.stream.ids
    sample = tokens.words.take(ids[:: max(1, len(ids) // 1000)])
    return (pc.mean(pc.match_substring_regex(sample, r"\p{Han}")).as_py() or 0) > 0.5


def _digests(texts: pa.Array) -> Ints:
    data, offsets = strings_to_bytes(texts)
    view = data.data
    hashes = (hashlib.sha256(view[a:b]).digest()[:8] for a, b in pairwise(offsets.tolist()))
    return np.frombuffer(b"".join(hashes), "<u8")

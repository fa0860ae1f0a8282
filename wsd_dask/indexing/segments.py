"""Documents to segments: the only step that reads and tokenizes text."""

import hashlib
from collections import defaultdict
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
from wsd_dask.indexing.memory import documents_of, first_rows, needs_text_column, with_text_field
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

    def name_of(self, shard: Shard) -> str:
        return fingerprint(shard.key, self.tokenization, VERSION)

    def tokenize_shard(self, entry: tuple[Shard, list[Segment]]) -> list[Written]:
        """The shard comes with the segments that it gave before, which spare unpacking it."""
        shard, known = entry
        own = list(enumerate(known))[shard.lane :: shard.lanes]
        if known and all(segment.group.is_intact() for _, segment in own):
            return [Written((shard.number, n), segment, is_reused=True) for n, segment in own]
        return [
            self._write(block.key, block.order, shard.paths[0], block.content, self.name_of(shard))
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
        shard: str = "",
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
        segment = Segment.write(group, tokens, table, _digests(documents.texts), skipped, shard)
        return Written(order, segment, is_reused=False, choices=choices)


def by_shard(segments: Sequence[Segment]) -> defaultdict[str, list[Segment]]:
    grouped = defaultdict(list)
    for segment in segments:
        grouped[segment.facts.shard].append(segment)
    return grouped


def tokenize_shards(
    cluster: Cluster, writer: SegmentWriter, shards: list[Shard], earlier: Sequence[Segment]
) -> list[Written]:
    known = by_shard(earlier)
    old = [shard for shard in shards if writer.name_of(shard) in known]
    new = [shard for shard in shards if writer.name_of(shard) not in known]
    with cluster.stage("tokenize"):
        new = with_line_numbers(new, lambda count, some: cluster.gather(cluster.map(count, some)))
        # The smallest last, so that the workers end together.
        new.sort(key=lambda shard: -shard.size / shard.lanes)
        entries = [(shard, known[writer.name_of(shard)]) for shard in [*new, *old]]
        return _in_order(cluster.gather(cluster.map(writer.tokenize_shard, entries)))


def tokenize_collection(
    cluster: Cluster, writer: SegmentWriter, collection: Any, options: ReadingOptions
) -> list[Written]:
    """A Dask collection is computed where it is tokenized. Anything else is sent in blocks."""
    size = block_bytes(writer.tokenization.language) // 3
    if dask.is_dask_collection(collection):
        if not hasattr(collection, "npartitions") or hasattr(collection, "chunks"):
            raise WsdError("Of Dask's collections, a corpus can be a Bag, DataFrame or Series.")
        parts = collection.to_delayed()
        if hasattr(collection, "iloc") and needs_text_column(collection, options):
            (first,) = cluster.compute([dask.delayed(first_rows)(parts[0])])
            options = with_text_field(cluster.gather(first), options)
        tokenize = partial(writer.tokenize_partition, options=options, size=size)
        task = dask.delayed(tokenize, name="tokenize", pure=False)
        tasks = [task(part, number) for number, part in enumerate(parts)]
        with cluster.stage("tokenize"):
            return _in_order(cluster.gather(cluster.compute(tasks)))
    blocks = _blocks_of(
        documents_of(collection, with_text_field(first_rows(collection), options))[0], size
    )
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

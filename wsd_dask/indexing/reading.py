"""A corpus as a Dask Bag of documents."""

from collections.abc import Iterator, Sequence

import dask.bag

from wsd_dask.formats import corpus
from wsd_dask.formats.records import Documents
from wsd_dask.indexing.memory import Document, records_of
from wsd_dask.indexing.segments import block_bytes
from wsd_dask.options.reading import ReadingOptions
from wsd_dask.store import Segment, Store


def read_files(locations: Sequence[str], options: ReadingOptions, language: str) -> dask.bag.Bag:
    # With one reader for each file, the partitions follow one another in corpus order.
    size = block_bytes(language)
    plan = corpus.plan(locations, options, language=language, block_bytes=size, workers=1)
    return dask.bag.from_sequence(plan.shards, partition_size=1).map_partitions(_read_shards)


def read_store(store: Store) -> dask.bag.Bag:
    return dask.bag.from_sequence(store.segments, partition_size=1).map_partitions(_read_segments)


def _read_shards(shards: list[corpus.Shard]) -> Iterator[Document]:
    for shard in shards:
        for block in shard.blocks():
            yield from records_of(block.content().documents)


def _read_segments(segments: list[Segment]) -> Iterator[Document]:
    for segment in segments:
        tokens, table = segment.tokens(), segment.documents()
        texts = tokens.text(tokens.bounds[:-1], tokens.bounds[1:])
        fields = {name: table[name].combine_chunks() for name in table.column_names}
        ids, titles, dates = (fields.pop(name) for name in ("id", "title", "date"))
        yield from records_of(Documents(ids, texts, titles, dates, fields=fields))

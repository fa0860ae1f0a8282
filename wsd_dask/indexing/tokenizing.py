"""From sources of every kind to the segments of a store."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import groupby

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats import corpus
from wsd_dask.indexing.duplicates import count_repeats, drop_repeats
from wsd_dask.indexing.segments import (
    SegmentWriter,
    Written,
    block_bytes,
    tokenize_collection,
    tokenize_shards,
)
from wsd_dask.indexing.settings import StoreSettings
from wsd_dask.options.corpus import InMemory, Source
from wsd_dask.options.reading import ReadingOptions
from wsd_dask.store import ArrayGroup, Store
from wsd_dask.store.locations import root_of
from wsd_dask.store.manifest import numbered

IN_MEMORY = "<memory>"
"""Stands among a store's sources for all that came from no file."""


def tokenize_sources(
    cluster: Cluster,
    sources: Sequence[Source],
    settings: StoreSettings,
    root: ArrayGroup,
    held: Store | None = None,
) -> Store:
    """A store that is not yet committed, with the sources' documents after those of ``held``."""
    cluster.require_shared(root.url)
    written, ignored = _tokenize(cluster, sources, settings, root)
    for line in corpus.describe_choices(choice for each in written for choice in each.choices):
        announce(line)
    if reused := sum(each.is_reused for each in written):
        announce(f"{reused} of {len(written)} blocks were tokenized already.")
    segments = [each.segment for each in written]
    names = [IN_MEMORY if isinstance(each, InMemory) else root_of(each).url for each in sources]
    if held:
        segments = [*(held.originals or held.segments), *segments]
        names, ignored = [*held.sources, *names], [*held.ignored, *ignored]
    store = Store(
        root,
        settings.tokenization.language,
        settings.tokenization.user_dictionary,
        numbered(segments),
        sources=list(dict.fromkeys(names)),
        counting=asdict(settings.counting),
        ignored=ignored,
        reading=settings.reading,
    )
    _announce_list(store.skipped, "Left out")
    if not store.words:
        named = ", ".join(map(str, sources))
        raise WsdError(f"There are no words in {named}. Name files that hold text.")
    return _with_duplicates_found(cluster, store, drop=settings.drop_duplicates)


def _tokenize(
    cluster: Cluster, sources: Sequence[Source], settings: StoreSettings, root: ArrayGroup
) -> tuple[list[Written], list[str]]:
    """The segments in corpus order, and the files that are not text."""
    writer = SegmentWriter(root / "segments", settings.tokenization)
    reading, language = ReadingOptions(**settings.reading), settings.tokenization.language
    written: list[Written] = []
    ignored: list[str] = []
    for memory, run in groupby(sources, lambda each: each if isinstance(each, InMemory) else None):
        if isinstance(memory, InMemory):
            written += tokenize_collection(cluster, writer, memory.value, reading)
            continue
        plan = corpus.plan(
            [str(source) for source in run],
            reading,
            language=language,
            block_bytes=block_bytes(language),
            workers=cluster.workers,
        )
        _announce_list(plan.ignored, "Not text, so not indexed")
        ignored += plan.ignored
        cluster.require_visible([shard.paths[0] for shard in plan.shards])
        written += tokenize_shards(cluster, writer, plan.shards)
    return written, ignored


def _with_duplicates_found(cluster: Cluster, store: Store, *, drop: bool) -> Store:
    duplicates = count_repeats(cluster, store.segments)
    store = replace(store, duplicates=duplicates, duplicates_dropped=drop)
    if duplicates and drop:
        kept = drop_repeats(cluster, store.segments, store.root / "segments")
        store = replace(store, segments=numbered(kept), originals=store.segments)
    if drop:
        announce(f"Dropped {duplicates:,} repeated documents.")
    elif duplicates:
        announce(f"{duplicates:,} documents repeat another. --drop-duplicates leaves them out.")
    return store


def _announce_list(entries: list[str], heading: str, most: int = 5) -> None:
    if entries:
        more = f"; and {len(entries) - most:,} more (see `wsd info --json`)" * (len(entries) > most)
        announce(f"{heading} ({len(entries):,}): {'; '.join(entries[:most])}{more}")

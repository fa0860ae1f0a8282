"""From sources of every kind to the segments of a store."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import groupby

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats import corpus
from wsd_dask.formats.remote import without_password
from wsd_dask.indexing.duplicates import count_repeats, drop_repeats
from wsd_dask.indexing.segments import (
    SegmentWriter,
    Written,
    block_bytes,
    by_shard,
    tokenize_collection,
    tokenize_shards,
)
from wsd_dask.indexing.settings import StoreSettings, stop_words
from wsd_dask.language.mismatch import mismatch
from wsd_dask.options.corpus import InMemory, Source
from wsd_dask.store import ArrayGroup, Segment, Store
from wsd_dask.store.locations import root_of
from wsd_dask.store.manifest import mark_as_store, numbered

IN_MEMORY = "<memory>"
"""Stands among a store's sources for all that came from no file."""


def tokenize_sources(
    cluster: Cluster,
    sources: Sequence[Source],
    settings: StoreSettings,
    root: ArrayGroup,
    earlier: Store | None = None,
    *,
    keep_earlier: bool = False,
) -> Store:
    """A store that is not yet committed. With ``keep_earlier``, the new documents go last."""
    mark_as_store(root)
    cluster.require_shared(root.url)
    written, ignored = _tokenize(
        cluster, sources, settings, root, earlier.as_read if earlier else ()
    )
    for line in corpus.describe_choices(choice for each in written for choice in each.choices):
        announce(line)
    if reused := sum(each.is_reused for each in written):
        announce(f"{reused} of {len(written)} blocks were tokenized already.")
    segments = [each.segment for each in written]
    names = [source_name(each) for each in sources]
    if earlier and keep_earlier:
        segments = [*earlier.as_read, *segments]
        names, ignored = [*earlier.sources, *names], [*earlier.ignored, *ignored]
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
    _require_kept_fields(store, settings)
    if written and settings.counting.stop_words == stop_words("default", store.language):
        largest = max((each.segment for each in written), key=lambda each: each.facts.words)
        if doubt := cluster.gather(cluster.submit(_doubt_about_language, largest, store.language)):
            announce(doubt)
    return _with_duplicates_found(cluster, store, drop=settings.drop_duplicates)


def source_name(source: Source) -> str:
    """How a store records a source."""
    return IN_MEMORY if isinstance(source, InMemory) else without_password(root_of(source).url)


def unread_bytes(locations: list[str], settings: StoreSettings, earlier: Store) -> int:
    """About how much of the text in these files the earlier store does not have as it is now."""
    writer = SegmentWriter(earlier.root / "segments", settings.tokenization)
    known, shards = by_shard(earlier.as_read), _plan(locations, settings, workers=1).shards
    return sum(shard.size for shard in shards if writer.name_of(shard) not in known)


def _plan(locations: list[str], settings: StoreSettings, workers: int) -> corpus.ReadingPlan:
    language = settings.tokenization.language
    return corpus.plan(
        locations,
        settings.reading_options,
        language=language,
        block_bytes=block_bytes(language),
        workers=workers,
    )


def _tokenize(
    cluster: Cluster,
    sources: Sequence[Source],
    settings: StoreSettings,
    root: ArrayGroup,
    earlier: Sequence[Segment],
) -> tuple[list[Written], list[str]]:
    """The segments in corpus order, and the files that are not text."""
    writer = SegmentWriter(root / "segments", settings.tokenization)
    written: list[Written] = []
    ignored: list[str] = []
    for memory, run in groupby(sources, lambda each: each if isinstance(each, InMemory) else None):
        if isinstance(memory, InMemory):
            written += tokenize_collection(cluster, writer, memory.value, settings.reading_options)
            continue
        plan = _plan([str(source) for source in run], settings, cluster.workers)
        _announce_list(plan.ignored, "Not text, so not indexed")
        ignored += plan.ignored
        cluster.require_visible([shard.paths[0] for shard in plan.shards])
        written += tokenize_shards(cluster, writer, plan.shards, earlier)
    return written, ignored


def _require_kept_fields(store: Store, settings: StoreSettings) -> None:
    for name in corpus.ReadingSettings.of(settings.reading_options, store.language).kept_fields:
        if name not in store.fields:
            raise WsdError(
                f"No document has a value for --keep-field {name}. Check its spelling. For a "
                "nested field, write the whole path, such as meta.author."
            )


def _doubt_about_language(segment: Segment, language: str) -> str | None:
    return mismatch(segment.word_counts(), language)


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

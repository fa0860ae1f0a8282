"""Turning a command's CORPUS argument into a store."""

from dataclasses import asdict, replace
from pathlib import Path

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats import corpus
from wsd_dask.formats.decoding import read_text
from wsd_dask.indexing.cooccurrence import Counting
from wsd_dask.indexing.duplicates import count_repeats, drop_repeats
from wsd_dask.indexing.segments import BLOCK_BYTES, build_segments
from wsd_dask.language import get_language
from wsd_dask.options.declare import Location, Many, names_of
from wsd_dask.options.index import SourceOptions
from wsd_dask.store import ArrayGroup, Segment, Store, is_store
from wsd_dask.store.group import METADATA
from wsd_dask.store.manifest import numbered, root_of, writing

# Below these, starting processes would take longer than they save.
SMALL_WORDS = 10_000_000
SMALL_BYTES = {"en": 60_000_000, "zh": 20_000_000}


def source_list(sources: Many[Location]) -> list[str]:
    if not (names := names_of(sources)):
        raise WsdError("No corpus was named. Give files, folders or a store.")
    return names


def existing_store(sources: Many[Location]) -> Store | None:
    names = source_list(sources)
    if len(names) > 1 and (stores := [name for name in names if is_store(name)]):
        raise WsdError(f"{stores[0]} is a store, and cannot be combined with other sources.")
    return Store.open(names[0]) if is_store(names[0]) else None


def is_small(sources: Many[Location], language: str | None = None) -> bool:
    """Whether a job on this corpus is quicker without worker processes."""
    if store := existing_store(sources):
        return store.words < SMALL_WORDS
    return corpus.text_size(source_list(sources)) < SMALL_BYTES[language or "en"]


def open_corpus(
    cluster: Cluster,
    sources: Many[Location],
    options: SourceOptions,
    folder: Path,
    *,
    name: str = "store",
    like: tuple[str, tuple[str, ...]] | None = None,
) -> Store:
    """A store as it is, or sources tokenized into ``folder / name``.

    ``like`` is the language and user dictionary of a model or another store that must be matched.
    """
    language = like[0] if like else options.language
    store = existing_store(sources)
    if store is None:
        with writing(folder / name) as root:
            store, originals = tokenize_sources(cluster, sources, options, root, like=like)
            store.commit(keep=originals)
    elif language not in (None, store.language):
        raise WsdError(
            f"{store.root.url} was indexed with --language {store.language}, but this job is in "
            f"{language}. Name a corpus in that language."
        )
    elif options.user_dictionary or (options.drop_duplicates and not store.duplicates_dropped):
        raise WsdError(
            f"{store.root.url} is indexed already. Give --user-dictionary and --drop-duplicates "
            "to `wsd index`."
        )
    cluster.require_visible([f"{store.root.url}/{METADATA}"])
    return store.with_spare(_spare_for(cluster, store, folder))


def _spare_for(cluster: Cluster, store: Store, folder: Path) -> Path | str:
    """The output folder, unless it is on this machine alone while the store is for all to see."""
    try:
        cluster.require_shared(str(folder))
    except WsdError:
        return (store.root / "apart").url
    return folder


def tokenize_sources(
    cluster: Cluster,
    sources: Many[Location],
    options: SourceOptions,
    root: ArrayGroup,
    *,
    like: tuple[str, tuple[str, ...]] | None = None,
) -> tuple[Store, list[Segment]]:
    """A store that is not yet committed, and its segments as they were with duplicates in."""
    names = source_list(sources)
    language, dictionary = like or (options.language or "en", user_dictionary(options))
    plan = corpus.plan(
        names,
        options,
        language=language,
        block_bytes=BLOCK_BYTES[language],
        workers=cluster.workers,
    )
    _announce_list(plan.ignored, "Not text, so not indexed")
    cluster.require_visible([shard.paths[0] for shard in plan.shards])
    cluster.require_shared(root.url)
    segments, reused = build_segments(cluster, plan.shards, root / "segments", language, dictionary)
    if reused:
        announce(f"{reused} of {len(segments)} blocks were tokenized already.")
    store = Store(
        root,
        language,
        dictionary,
        numbered(segments),
        sources=[root_of(name).url for name in names],
        counting=asdict(Counting(tuple(get_language(language).stop_words))),
        ignored=plan.ignored,
    )
    _announce_list(store.skipped, "Left out")
    if not store.words:
        raise WsdError(f"There are no words in {', '.join(names)}. Name files that hold text.")
    store = replace(store, duplicates=count_repeats(cluster, segments))
    if options.drop_duplicates:
        kept = drop_repeats(cluster, segments, root / "segments") if store.duplicates else segments
        store = replace(store, segments=numbered(kept), duplicates_dropped=True)
        announce(f"Dropped {store.duplicates:,} repeated documents.")
    elif store.duplicates:
        announce(
            f"{store.duplicates:,} documents repeat another. --drop-duplicates leaves them out."
        )
    return store, segments


def user_dictionary(options: SourceOptions) -> tuple[str, ...]:
    if options.user_dictionary is None:
        return ()
    lines = read_text(options.user_dictionary, language="zh").splitlines()
    return tuple(" ".join(line.split()) for line in lines if line.strip())


def _announce_list(entries: list[str], heading: str, most: int = 5) -> None:
    if entries:
        more = f"; and {len(entries) - most:,} more (see `wsd info --json`)" * (len(entries) > most)
        announce(f"{heading} ({len(entries):,}): {'; '.join(entries[:most])}{more}")

"""Making a store, or bringing one up to date without losing what it holds."""

from dataclasses import dataclass, replace
from fnmatch import fnmatch

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.indexing.cooccurrence import build_matrix
from wsd_dask.indexing.corpus import corpus_bytes, corpus_sources, names_a_store, small_bytes
from wsd_dask.indexing.duplicates import count_shared
from wsd_dask.indexing.settings import StoreSettings
from wsd_dask.indexing.tokenizing import IN_MEMORY, tokenize_sources
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.options.corpus import InMemory, Source
from wsd_dask.options.index import IndexOptions
from wsd_dask.store import ArrayGroup, Segment, Store
from wsd_dask.store.locations import is_within, root_of
from wsd_dask.store.manifest import Basis

# A store keeps its cloze encoder until it has this many times the words that it had then.
OUTGROWN = 1.5


@dataclass(frozen=True)
class Update:
    """One run of `wsd index`, checked before any work is done."""

    root: ArrayGroup
    earlier: Store | None
    sources: list[Source]  # those to read
    keeps_all: bool  # whether the store itself was named, which stands for all that it holds
    settings: StoreSettings
    options: IndexOptions

    @classmethod
    def plan(cls, root: ArrayGroup, options: IndexOptions) -> "Update":
        earlier, named = Store.recover(root), corpus_sources(options.sources)
        stores = [source for source in named if names_a_store(source)]
        for store in stores:
            if earlier is None or root_of(str(store)) != root:
                raise WsdError(f"{store} is a store already. Name the text that it was made from.")
        sources = [source for source in named if source not in stores]
        settings = StoreSettings.for_index(options, earlier)
        if earlier and stores:
            settings = _as_held(earlier, settings, sources)
        elif earlier and not options.replace:
            _refuse_to_lose_sources(earlier, sources)
        return cls(root, earlier, sources, bool(stores), settings, options)

    @property
    def is_small(self) -> bool:
        held = self.earlier.words * 6 if self.earlier and self.keeps_all else 0
        return held + corpus_bytes(self.sources) < small_bytes(self.settings.tokenization.language)

    def run(self, cluster: Cluster) -> Store:
        earlier, held = self.earlier, self.earlier if self.keeps_all else None
        if held:
            _require_intact(cluster, held)
        elif earlier and earlier.tokenizer != self.settings.tokenization.version:
            announce("The store is from an earlier tokenizer, so all its text is tokenized again.")
        store = tokenize_sources(cluster, self.sources, self.settings, self.root, held)
        has_only_grown = earlier is not None and _holds_all_of(cluster, store, earlier)
        may_lose = held or has_only_grown or self.options.replace
        if earlier and IN_MEMORY in earlier.sources and not may_lose:
            raise WsdError(
                f"{self.root.url} holds documents from memory that are not among these. To add to "
                "them, name the store itself as a source too. To drop them, pass replace=True."
            )
        basis = Basis(store.content, store.words)
        if earlier and has_only_grown and not self.options.rebuild:
            first = earlier.basis or Basis(earlier.content, earlier.words)
            if store.words < OUTGROWN * first.words and store.tokenization == earlier.tokenization:
                basis = first
        store = replace(store, basis=basis)
        _clear_layers(cluster, store, everything=self.options.rebuild)
        vocabulary = build_vocabulary(cluster, store, Conflation())
        build_matrix(cluster, store, vocabulary, self.settings.counting)
        store.commit()
        return store


def _urls(sources: list[Source]) -> list[str]:
    return [root_of(source).url for source in sources if not isinstance(source, InMemory)]


def _covers(source: str, other: str) -> bool:
    return is_within(other, source) or fnmatch(other, source)


def _refuse_to_lose_sources(earlier: Store, sources: list[Source]) -> None:
    """Someone who names only the new month means to add it, not to lose the others."""
    named = _urls(sources)
    for source in earlier.sources:
        if source != IN_MEMORY and not any(_covers(url, source) for url in named):
            raise WsdError(
                f"{earlier.root.url} holds {source}, which is not among the sources. Name it too, "
                "or name the store itself for all that it holds, or pass --replace to drop it."
            )


def _as_held(earlier: Store, settings: StoreSettings, sources: list[Source]) -> StoreSettings:
    """Segments that are kept without their sources cannot be read or tokenized in another way."""
    tokenization = settings.tokenization._replace(version=earlier.tokenizer)
    if tokenization != earlier.tokenization or (
        not sources and settings.reading != earlier.reading
    ):
        raise WsdError(
            f"To change how the text of {earlier.root.url} is read or tokenized, name its sources "
            "in place of the store."
        )
    for url in _urls(sources):
        for source in earlier.sources:
            if _covers(source, url) or _covers(url, source):
                raise WsdError(
                    f"{earlier.root.url} holds {source}, so it may have {url} already. Name its "
                    "sources in place of the store: only what is new is tokenized."
                )
    return replace(settings, tokenization=tokenization)


def _intact(cluster: Cluster, groups: list[ArrayGroup]) -> list[bool]:
    if not groups:
        return []
    with cluster.stage("verify checksums"):
        return list(cluster.gather(cluster.map(ArrayGroup.is_intact, groups)))


def _require_intact(cluster: Cluster, store: Store) -> None:
    if not all(_intact(cluster, [each.group for each in store.originals or store.segments])):
        raise WsdError(
            f"The text in {store.root.url} is damaged. To repair it, name its sources in place of "
            f"the store: {', '.join(store.sources)}."
        )


def _holds_all_of(cluster: Cluster, store: Store, earlier: Store) -> bool:
    """Whether every document of the earlier store is still there, in whatever segment."""
    names = {segment.name for segment in store.segments}
    gone: list[Segment] = [each for each in earlier.segments if each.name not in names]
    if not gone:
        return True
    if not all(_intact(cluster, [segment.group for segment in gone])):
        return False
    return count_shared(cluster, gone, store.segments) == sum(s.facts.documents for s in gone)


def _clear_layers(cluster: Cluster, store: Store, *, everything: bool) -> None:
    """Delete the damaged layers, which are built again when they are needed."""
    layers = store.layers()
    intact = [False] * len(layers) if everything else _intact(cluster, layers)
    for layer, is_intact in zip(layers, intact, strict=True):
        if not is_intact:
            layer.delete()

"""Making a store, or bringing one up to date without losing what it holds."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatch

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.remote import without_password
from wsd_dask.indexing.changes import Change
from wsd_dask.indexing.cooccurrence import Counting, build_matrix
from wsd_dask.indexing.corpus import (
    SMALL_WORDS,
    corpus_bytes,
    corpus_sources,
    names_a_store,
    small_bytes,
)
from wsd_dask.indexing.duplicates import count_shared
from wsd_dask.indexing.neighbours import QUICKLY_SEARCHED_WORDS
from wsd_dask.indexing.settings import StoreSettings
from wsd_dask.indexing.tokenizing import IN_MEMORY, source_name, tokenize_sources, unread_bytes
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language import TOKENIZER_VERSION
from wsd_dask.language.conflation import Conflation
from wsd_dask.options.corpus import InMemory, Source
from wsd_dask.options.index import IndexOptions
from wsd_dask.store import ArrayGroup, DamageError, Store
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
        """Whether it is quicker without worker processes."""
        earlier, limit = self.earlier, small_bytes(self.settings.tokenization.language)
        if earlier is None:
            return corpus_bytes(self.sources) < limit
        if earlier.words > (SMALL_WORDS if self.options.rebuild else QUICKLY_SEARCHED_WORDS):
            return False
        in_memory: list[Source] = [each for each in self.sources if isinstance(each, InMemory)]
        locations = [str(each) for each in self.sources if not isinstance(each, InMemory)]
        unread = unread_bytes(locations, self.settings, earlier) if locations else 0
        return unread + corpus_bytes(in_memory) < limit

    def run(self, cluster: Cluster) -> Store:
        earlier = self.earlier
        if earlier and self.keeps_all:
            _require_intact(cluster, earlier)
        store = tokenize_sources(
            cluster, self.sources, self.settings, self.root, earlier, keep_earlier=self.keeps_all
        )
        if earlier and store.tokenizer != TOKENIZER_VERSION:
            announce("The store keeps its earlier tokenizer. --rebuild with its sources renews it.")
        change = Change.between(earlier, store) if earlier else None
        has_only_grown = change is not None and _loses_nothing(cluster, change)
        may_lose = has_only_grown or self.keeps_all or self.options.replace
        if earlier and IN_MEMORY in earlier.sources and not may_lose:
            raise WsdError(
                f"{self.root.url} holds documents from memory that are not among these. To add to "
                "them, name the store itself as a source too. To drop them, pass replace=True."
            )
        if self.options.rebuild:
            change = None
        # An encoder must not go on holding the words of documents that were taken out.
        store = replace(store, basis=_basis(store, earlier if change and has_only_grown else None))
        if layers := store.layers():  # what is deleted is built again when it is needed
            clear = ArrayGroup.delete if self.options.rebuild else ArrayGroup.delete_if_damaged
            with cluster.stage("check layers"):
                cluster.gather(cluster.map(clear, layers))
        if change and change.words < store.words:
            with suppress(DamageError):  # in what the earlier store had, so it is counted afresh
                _count(cluster, store, change)
        _count(cluster, store)
        store.commit()
        return store


def _count(cluster: Cluster, store: Store, change: Change | None = None) -> None:
    vocabulary = build_vocabulary(cluster, store, Conflation(), change=change)
    build_matrix(cluster, store, vocabulary, Counting(**store.counting), change=change)


def _basis(store: Store, earlier: Store | None) -> Basis:
    if earlier and store.tokenization == earlier.tokenization:
        basis = earlier.basis or Basis(earlier.content, earlier.words)
        if store.words < OUTGROWN * basis.words:
            return basis
    return Basis(store.content, store.words)


def _urls(sources: list[Source]) -> list[str]:
    return [source_name(source) for source in sources if not isinstance(source, InMemory)]


def _covers(source: str, other: str) -> bool:
    return is_within(other, source) or fnmatch(other, source)


def _refuse_to_lose_sources(earlier: Store, sources: list[Source]) -> None:
    """Someone who names only the new month means to add it, not to lose the others."""
    named = _urls(sources)
    for source in map(without_password, earlier.sources):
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


def _require_intact(cluster: Cluster, store: Store) -> None:
    with cluster.stage("verify segments"):
        groups = [segment.group for segment in store.as_read]
        intact = cluster.gather(cluster.map(ArrayGroup.is_intact, groups))
    if not all(intact):
        raise WsdError(
            f"The text in {store.root.url} is damaged. To repair it, name its sources in place of "
            f"the store: {', '.join(store.sources)}."
        )


def _loses_nothing(cluster: Cluster, change: Change) -> bool:
    """Whether every document of the earlier store is still there, in whatever segment."""
    documents = sum(segment.facts.documents for segment in change.removed)
    if not documents or not change.added:
        return not documents
    try:
        return count_shared(cluster, change.removed, change.added) == documents
    except DamageError:
        return False

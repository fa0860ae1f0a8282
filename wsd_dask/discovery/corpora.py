"""The corpora of a `discover` job, and how much of a cluster they call for."""

from pathlib import Path

from wsd_dask.cluster import Cluster
from wsd_dask.contexts.building import is_built
from wsd_dask.discovery.settings import Variant
from wsd_dask.indexing.corpus import existing_store, is_small, open_corpus
from wsd_dask.options.discover import DiscoverOptions
from wsd_dask.store import Store

# With the encoder built, a few words in a store of this size take less than starting processes.
FEW_WORDS, MIDDLING_STORE = 20, 200_000_000


def open_corpora(cluster: Cluster, options: DiscoverOptions, scratch: Path) -> tuple[Store, Store]:
    """The corpus and its background, which may be the corpus itself."""
    store = open_corpus(cluster, options.corpus, options, scratch)
    if not options.background:
        return store, store
    return store, open_corpus(
        cluster, options.background, options, scratch, name="background", like=store.tokenization
    )


def is_quick(options: DiscoverOptions, variant: Variant, words: int, scratch: Path) -> bool:
    """Whether the job is quicker without worker processes."""
    if options.background and not is_small(options.corpus, options.language):
        return False
    background = options.background or options.corpus
    if is_small(background, options.language):
        return True
    store = existing_store(background)
    return (
        store is not None
        and words <= FEW_WORDS
        and store.words <= MIDDLING_STORE
        and variant.encoder == "cloze"
        and is_built(store.with_spare(scratch), variant.encoder_settings(store))
    )

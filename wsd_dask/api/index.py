"""``wsd index``"""

from dataclasses import asdict, replace
from fnmatch import fnmatch

from wsd_dask.api.info import StoreInfo, describe_store
from wsd_dask.api.settings import counting_for, single_values
from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.errors import WsdError
from wsd_dask.indexing.cooccurrence import build_matrix
from wsd_dask.indexing.corpus import is_small, source_list, tokenize_sources
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.options.index import IndexOptions
from wsd_dask.store import ArrayGroup, Store, is_store
from wsd_dask.store.manifest import root_of, writing


@verb(IndexOptions)
def index(options: IndexOptions) -> StoreInfo:
    sources = source_list(options.sources)
    if is_store(sources[0]):
        raise WsdError(f"{sources[0]} is a store already. Name the text that it was made from.")
    values = single_values(options)
    small = is_small(sources, options.language)
    with writing(options.output) as root, connect(options, small=small) as cluster:
        if not options.replace:
            _refuse_to_lose_sources(root, sources)
        store, originals = tokenize_sources(cluster, sources, options, root)
        counting = counting_for(store, values)
        build_matrix(cluster, store, build_vocabulary(cluster, store, Conflation()), counting)
        store = replace(store, counting=asdict(counting))
        store.commit(keep=originals)
    return describe_store(store)


def _refuse_to_lose_sources(root: ArrayGroup, sources: list[str]) -> None:
    """Someone who names only the new month means to add it, not to lose the others."""
    if not root.exists():
        return
    named = [root_of(source).url for source in sources]
    for earlier in Store.open(root.url).sources:
        if not any(f"{earlier}/".startswith(f"{url}/") or fnmatch(earlier, url) for url in named):
            raise WsdError(
                f"{root.url} holds {earlier}, which is not among the sources. Name it too (it is "
                "not tokenized again), or pass --replace to drop it."
            )

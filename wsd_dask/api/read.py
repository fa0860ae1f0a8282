"""``wsd_dask.read``"""

import dask.bag

from wsd_dask.api.verb import verb
from wsd_dask.errors import WsdError
from wsd_dask.indexing.corpus import corpus_sources, existing_store, source_list
from wsd_dask.indexing.reading import read_files, read_store
from wsd_dask.options.read import ReadOptions


@verb(ReadOptions)
def read(options: ReadOptions) -> dask.bag.Bag:
    if store := existing_store(options.sources):
        return read_store(store)
    locations = source_list(options.sources)
    if len(locations) < len(corpus_sources(options.sources)):
        raise WsdError("`read` takes files or a store. Give what is in memory to `index` as it is.")
    return read_files(locations, options, options.language)

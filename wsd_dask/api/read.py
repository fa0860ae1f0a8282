"""``wsd_dask.read``"""

import dask.bag

from wsd_dask.api.verb import verb
from wsd_dask.indexing.corpus import existing_store, source_list
from wsd_dask.indexing.reading import read_files, read_store
from wsd_dask.options.read import ReadOptions


@verb(ReadOptions)
def read(options: ReadOptions) -> dask.bag.Bag:
    if store := existing_store(options.sources):
        return read_store(store)
    return read_files(source_list(options.sources), options, options.language)

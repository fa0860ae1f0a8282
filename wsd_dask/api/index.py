"""``wsd index``"""

from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.indexing.updating import Update
from wsd_dask.options.index import IndexOptions
from wsd_dask.report.store import StoreInfo
from wsd_dask.store.locations import temporary_root
from wsd_dask.store.manifest import writing


@verb(IndexOptions)
def index(options: IndexOptions) -> StoreInfo:
    with writing(temporary_root() if options.output is None else options.output) as root:
        update = Update.plan(root, options)
        with connect(options, small=update.is_small) as cluster:
            return StoreInfo.of(update.run(cluster))

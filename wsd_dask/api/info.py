"""``wsd info``"""

from wsd_dask.api.verb import verb
from wsd_dask.options.info import InfoOptions
from wsd_dask.report.store import StoreInfo, WordInfo
from wsd_dask.store import Store


@verb(InfoOptions)
def info(options: InfoOptions) -> StoreInfo:
    store = Store.open(options.store)
    if options.word is None:
        return StoreInfo.of(store)
    return WordInfo.of_word(store, options.word, options)

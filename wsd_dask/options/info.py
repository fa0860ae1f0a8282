from typing import Annotated

from pydantic import BeforeValidator

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Location, about, options


@options
class InfoOptions(ClusterOptions):
    """Describe a store, or one word in it."""

    store: Annotated[
        Location,
        BeforeValidator(lambda given: getattr(given, "store", given)),  # the result of `index`
        about("A store made by `wsd index`."),
    ]
    word: Annotated[str | None, about("A word, for its counts and neighbours.")] = None

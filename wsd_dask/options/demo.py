from dataclasses import KW_ONLY
from typing import Annotated

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Location, about, options
from wsd_dask.options.index import LanguageCode


@options
class DemoOptions(ClusterOptions):
    """Run a whole job on text that comes with the install."""

    _: KW_ONLY
    output: Annotated[Location, about("Folder for the results.")] = "wsd-demo"
    language: Annotated[
        LanguageCode, about("en finds senses in presidents' speeches; zh trains Mandarin readings.")
    ] = "en"

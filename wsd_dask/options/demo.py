from dataclasses import KW_ONLY
from typing import Annotated, Literal

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Location, about, options


@options
class DemoOptions(ClusterOptions):
    """Run a whole job on text that comes with the install."""

    _: KW_ONLY
    output: Annotated[Location, about("Folder for the results.")] = "wsd-demo"
    language: Annotated[
        Literal["en", "zh"],
        about("en finds senses in presidents' speeches; zh trains Mandarin readings."),
    ] = "en"
    encoder: Annotated[str, about("cloze, or bert, which is better and takes a download.")] = (
        "cloze"
    )

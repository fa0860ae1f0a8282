from dataclasses import KW_ONLY
from typing import Annotated

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Location, Many, about, options
from wsd_dask.options.reading import ReadingOptions


@options
class TagOptions(ReadingOptions, ClusterOptions):
    """Give each use of a model's words its sense."""

    model: Annotated[Location, about("The output folder of `wsd discover` or `wsd train`.")]
    input: Annotated[Many[Location], about("A corpus, a store, or instances.")]
    _: KW_ONLY
    output: Annotated[Location, about("A .jsonl, .parquet, .csv, .tsv or .key file.")]
    concordance: Annotated[
        bool, about("Add the text around each use, and its document's title and date.")
    ] = False
    evidence: Annotated[bool, about("Add what each decision rests on (trained models).")] = False

from dataclasses import KW_ONLY
from typing import Annotated

from wsd_dask.options.declare import Location, Many, about, options


@options
class PinyinOptions:
    """Give a reading for every character of Mandarin sentences. No cluster is started.

    Each line of output has the readings, a tab, and for each reading its source: m for the model,
    d for the dictionary, o for an override, and - for text that has no reading.
    """

    model: Annotated[Location, about("The output of `wsd train` on readings.")]
    text: Annotated[
        Many[str], about("Sentences. With none, or -, the lines of standard input.")
    ] = ()
    _: KW_ONLY
    overrides: Annotated[
        Location | None, about("A table of phrases with their readings, besides the model's own.")
    ] = None
    evidence: Annotated[bool, about("Show what each of the model's decisions rests on.")] = False
    jsonl: Annotated[bool, about("Print one JSON object for each sentence.")] = False
    encoding: Annotated[
        str | None, about("Encoding of standard input and the overrides. Default: UTF-8.")
    ] = None

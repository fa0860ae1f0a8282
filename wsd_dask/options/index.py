from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Location, Many, Sweep, about, options
from wsd_dask.options.reading import ReadingOptions

LanguageCode = Literal["en", "zh"]
MAX_WINDOW = 500


@options
class SourceOptions(ReadingOptions, ClusterOptions):
    """For every command that may index a corpus on the way."""

    _: KW_ONLY
    language: Annotated[
        LanguageCode | None,
        about(
            "en for languages written with spaces, zh for Mandarin. Default: the store's, or en."
        ),
    ] = None
    user_dictionary: Annotated[
        Location | None, about("Words for the Mandarin segmenter: word [frequency] [POS].")
    ] = None
    drop_duplicates: Annotated[bool, about("Keep only the first of identical documents.")] = False


@options
class CountingOptions:
    """Which words are counted. What is not set here is taken from the store, if there is one."""

    _: KW_ONLY
    window: Annotated[
        Sweep[Annotated[int, Field(ge=1, le=MAX_WINDOW)]],
        about("Words on each side that count as neighbours. Default: 25."),
    ] = ()
    stop_words: Annotated[
        Many[Location], about("File of stop words, which replaces the list named 'default'.")
    ] = ()
    rows: Annotated[
        Sweep[PositiveInt], about("Content words that get a co-occurrence vector. Default: 20000.")
    ] = ()
    columns: Annotated[
        Sweep[PositiveInt], about("Content words that are its dimensions. Default: 2000.")
    ] = ()


@options
class IndexOptions(CountingOptions, SourceOptions):
    """Tokenize and count a corpus into a store."""

    sources: Annotated[Many[Location], about("Files, folders, globs or fsspec URLs.")]
    _: KW_ONLY
    output: Annotated[Location, about("The store to write or bring up to date.")]
    replace: Annotated[bool, about("Drop what the store holds from sources not named now.")] = False

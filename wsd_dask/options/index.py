from dataclasses import KW_ONLY
from typing import Annotated, Literal

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Location, Many, about, options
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
    """Which words are counted. What is not set here is taken from the store."""

    _: KW_ONLY
    stop_words: Annotated[
        Location | None, about("File of stop words. It replaces the default list.")
    ] = None
    rows: Annotated[
        int | None, about("Content words that get a co-occurrence vector. Default: 20000.", ge=1)
    ] = None
    columns: Annotated[
        int | None, about("Content words that are its dimensions. Default: 2000.", ge=1)
    ] = None


@options
class IndexOptions(CountingOptions, SourceOptions):
    """Tokenize and count a corpus into a store."""

    sources: Annotated[Many[Location], about("Files, folders, globs or fsspec URLs.")]
    _: KW_ONLY
    output: Annotated[Location, about("The store to write or bring up to date.")]
    window: Annotated[
        int, about("Words on each side that count as neighbours.", ge=1, le=MAX_WINDOW)
    ] = 25
    replace: Annotated[bool, about("Drop what the store holds from sources not named now.")] = False

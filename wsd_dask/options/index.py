from dataclasses import KW_ONLY
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt

from wsd_dask.language.codes import language_code
from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.corpus import Corpus as Corpus
from wsd_dask.options.declare import Location, Many, Sweep, about, options
from wsd_dask.options.marks import Mark
from wsd_dask.options.reading import ReadingOptions

LanguageCode = Annotated[str, AfterValidator(language_code)]
MAX_WINDOW = 500


@options
class SourceOptions(ReadingOptions, ClusterOptions):
    """For every command that may index a corpus on the way."""

    _: KW_ONLY
    language: Annotated[
        LanguageCode | None,
        about("ISO code of the text's language, such as de or zh. Default: the store's, or en."),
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
    """Tokenize and count a corpus into a store.

    A store keeps its settings: what is not given again stays as it was.
    """

    sources: Annotated[
        Corpus,
        about("Files, folders, globs or fsspec URLs. The store itself stands for all it holds."),
    ]
    _: KW_ONLY
    output: Annotated[
        Location | None, about("The store to write or bring up to date."), Mark.OPTIONAL_IN_PYTHON
    ] = None
    replace: Annotated[bool, about("Drop what the store holds from sources not named now.")] = False
    rebuild: Annotated[
        bool, about("Count everything again, and have the next job fit a new cloze encoder.")
    ] = False
    reset: Annotated[
        Sweep[str], about("Put a setting of the store back to its default, such as text-field.")
    ] = ()
    # Declared again, so that "no" can be told from "as it was".
    drop_duplicates: Annotated[
        bool | None, about("Keep only the first of identical documents.")
    ] = None  # type: ignore[assignment]
    skip_bad: Annotated[
        bool | None, about("Go on past damaged files and records, and list them.")
    ] = None  # type: ignore[assignment]

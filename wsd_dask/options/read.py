from dataclasses import KW_ONLY
from typing import Annotated

from wsd_dask.options.declare import about, options
from wsd_dask.options.index import Corpus, LanguageCode
from wsd_dask.options.reading import ReadingOptions


@options
class ReadOptions(ReadingOptions):
    """Read a corpus as a lazy Dask Bag of documents, to filter or change before it is indexed.

    Each `Document` has an id, text, title, date, source and fields.
    """

    sources: Annotated[Corpus, about("Files, folders, globs or fsspec URLs, or a store.")]
    _: KW_ONLY
    language: Annotated[
        LanguageCode, about("ISO code of the text's language, which helps to detect its encoding.")
    ] = "en"

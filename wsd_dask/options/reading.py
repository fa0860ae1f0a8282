from dataclasses import KW_ONLY
from typing import Annotated

from wsd_dask.options.declare import about, options


@options
class EncodingOptions:
    """How bytes become text, in a corpus or any other file."""

    _: KW_ONLY
    encoding: Annotated[str | None, about("Encoding of the input. Detected by default.")] = None


@options
class ReadingOptions(EncodingOptions):
    """How source files become documents."""

    _: KW_ONLY
    format: Annotated[str | None, about("Format of the corpus. Recognized by default.")] = None
    text_field: Annotated[str | None, about("Field or column that holds the text.")] = None
    id_field: Annotated[str | None, about("Field or column that holds the document id.")] = None
    date_field: Annotated[str | None, about("Field or column that holds the date.")] = None
    skip_bad: Annotated[bool, about("Go on past damaged files and records, and list them.")] = False

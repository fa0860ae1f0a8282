from dataclasses import KW_ONLY
from typing import Annotated, Literal

from wsd_dask.options.declare import Many, about, options

CorpusFormat = Literal[
    "text", "jsonl", "csv", "parquet", "sgml", "reuters", "wikiextractor", "senseval", "html",
    "conllu", "vertical", "word-pos", "numbered", "markdown", "nexis",
]  # fmt: skip
DateOrder = Literal["dmy", "mdy"]


@options
class EncodingOptions:
    """How bytes become text, in a corpus or any other file."""

    _: KW_ONLY
    encoding: Annotated[str | None, about("Encoding of the input. Detected by default.")] = None


@options
class ReadingOptions(EncodingOptions):
    """How source files become documents."""

    _: KW_ONLY
    format: Annotated[
        CorpusFormat | None, about("Format of the corpus. Recognized by default.")
    ] = None
    split: Annotated[
        Literal["file", "paragraph", "line"] | None,
        about(
            "What makes one document in plain or word/POS text. Default: the file, unless it is "
            "large and plainly holds a document on each line or in each paragraph."
        ),
    ] = None
    text_field: Annotated[str | None, about("Field or column that holds the text.")] = None
    id_field: Annotated[str | None, about("Field or column that holds the document id.")] = None
    date_field: Annotated[str | None, about("Field or column that holds the date.")] = None
    date_order: Annotated[
        DateOrder | None, about("Whether 01/02/2024 has the day or the month first.")
    ] = None
    keep_field: Annotated[
        Many[str], about("Field or column to keep with each document; meta.author if nested.")
    ] = ()
    skip_bad: Annotated[bool, about("Go on past damaged files and records, and list them.")] = False

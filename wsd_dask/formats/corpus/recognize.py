"""Which reader a file gets."""

from wsd_dask.formats.corpus.conllu import Conllu
from wsd_dask.formats.corpus.delimited import Delimited
from wsd_dask.formats.corpus.jsonl import JsonLines
from wsd_dask.formats.corpus.listing import suffix_of
from wsd_dask.formats.corpus.nexis import Nexis
from wsd_dask.formats.corpus.pages import Page
from wsd_dask.formats.corpus.reader import FormatReader, ReadingSettings, UnreadableError
from wsd_dask.formats.corpus.reuters import Reuters
from wsd_dask.formats.corpus.senseval import Senseval
from wsd_dask.formats.corpus.sgml import Sgml
from wsd_dask.formats.corpus.slashed import Slashed
from wsd_dask.formats.corpus.text import Markdown, NumberedLines, PlainText
from wsd_dask.formats.corpus.vertical import Vertical
from wsd_dask.formats.corpus.wikiextractor import Wikiextractor

# The first that recognizes a file reads it.
READERS: dict[str, type[FormatReader]] = {
    "jsonl": JsonLines,
    "numbered": NumberedLines,
    "csv": Delimited,
    "conllu": Conllu,
    "vertical": Vertical,
    "wikiextractor": Wikiextractor,
    "reuters": Reuters,
    "senseval": Senseval,
    "sgml": Sgml,
    "html": Page,
    "markdown": Markdown,
    "nexis": Nexis,
    "word-pos": Slashed,
    "text": PlainText,
}

_TEXT_SUFFIXES = (
    ".txt",
    ".jsonl",
    ".ndjson",
    ".json",
    ".csv",
    ".tsv",
    ".conllu",
    ".vrt",
    ".sgml",
    ".sgm",
    ".xml",
)
_PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".tgz", ".parquet")
_OTHER_ARCHIVES = (b"7z\xbc\xaf", b"Rar!\x1a", b"\x1f\x9d", b"\x04\x22\x4d\x18", b"PK\x03\x04")
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])


def reader_class(name: str, head: bytes, settings: ReadingSettings) -> type[FormatReader] | None:
    """None for a file that is not text, and does not claim to be."""
    suffix = suffix_of(name)
    if head.startswith(_OTHER_ARCHIVES) or head[257:262] == b"ustar":
        raise UnreadableError("only zip and tar are read, and not inside one another. Unpack it.")
    if _is_binary(head):
        if settings.format or suffix in _TEXT_SUFFIXES or name.lower().endswith(_PACKED_SUFFIXES):
            raise UnreadableError(
                f"it is not {settings.format or 'text'}, or it is damaged. Check the file."
            )
        return None
    if suffix == ".parquet" and not settings.format:
        raise UnreadableError("it is not Parquet, or it is damaged. Check the file.")
    if settings.format:
        return READERS[settings.format]
    return next(r for r in READERS.values() if r.recognizes(suffix, head))


def _is_binary(head: bytes) -> bool:
    # Text that is padded with NULs is still text.
    start = head[:2000].rstrip(b"\0") or head[:2000]
    return len(start) - len(start.translate(None, _CONTROLS)) > 2 + len(start) // 25

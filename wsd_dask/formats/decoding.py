"""The one place where bytes become text."""

import codecs
from pathlib import Path

from wsd_dask.errors import WsdError
from wsd_dask.formats.streams import READ_ERRORS, decompressed, open_bytes

MAX_TEXT_BYTES = 256 << 20
"""The most that is ever decoded as one piece: a corpus record, or a whole file of another kind."""

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp950", "cp1252"]


def read_text(
    location: str | Path, *, encoding: str | None = None, language: str | None = None
) -> str:
    """A small file's text, decompressed, with no byte-order mark and every line ended by LF."""
    from charset_normalizer import from_bytes

    try:
        with open_bytes(location) as stream:
            data = decompressed(stream).read(MAX_TEXT_BYTES + 1)
    except READ_ERRORS as error:
        raise WsdError(f"Cannot read {location}: {error}") from None
    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    text = codecs.decode(data, encoding or (match.encoding if match else "utf-8"))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

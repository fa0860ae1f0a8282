"""The one place where bytes become text."""

import codecs
import io
import re
from itertools import islice
from pathlib import Path
from typing import Any

from wsd_dask.errors import WsdError
from wsd_dask.formats.streams import (
    HEAD_BYTES,
    READ_ERRORS,
    buffered,
    decompressed,
    explain,
    open_bytes,
)

MAX_TEXT_BYTES = 256 << 20
"""The most that is ever decoded as one piece: a corpus record, or a whole file of another kind."""

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CHINESE = ["gb18030", "cp950"]
_LONE_NUL = re.compile(rb"[^\0]\0[^\0]")
_BEYOND_ASCII = re.compile(rb"(?:[\x80-\xff].?){1,50}", re.DOTALL)
_WESTERN_UTF8 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
_LIKE_CHINESE = re.compile(rb"[\xa1-\xfe]{3,}|(?<![A-Za-z])[\xa1-\xfe]{2}(?![A-Za-z])")


class DecodingError(Exception):
    """Bytes that are not text. ``line`` counts from 0 within them."""

    def __init__(self, line: int, why: str) -> None:
        super().__init__(why)
        self.line = line


def read_text(
    location: str | Path, *, encoding: str | None = None, language: str | None = None
) -> str:
    """A small file's text, decompressed, with no byte-order mark and every line ended by LF."""
    try:
        with open_bytes(location) as file:
            stream, encoding = narrowed(decompressed(file), encoding)
            data = stream.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise WsdError(f"{location} is over the limit of {MAX_TEXT_BYTES >> 20} MB. Split it.")
        text = to_utf8(data, encoding or detect_encoding(data, language)).decode()
    except DecodingError as error:
        raise WsdError(f"{location}, line {error.line + 1}: {error}") from None
    except READ_ERRORS as error:
        raise WsdError(f"{location}: {explain(error)}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except LookupError:
        raise WsdError(
            f"There is no encoding '{encoding}'. Try utf-8, utf-16, gbk, big5 or windows-1252."
        ) from None
    # Files that go by these names use the characters that were added to them later.
    return {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "utf-8-sig": "utf-8"}.get(
        name, name
    )


def narrowed(
    stream: io.BufferedReader, encoding: str | None
) -> tuple[io.BufferedReader, str | None]:
    """A stream that can be cut at ASCII bytes, with no byte-order mark, and its encoding if known.

    UTF-16 is recoded as UTF-8. A mark overrules ``encoding``.
    """
    head = stream.peek()
    encoding = encoding and codec_name(encoding)
    if head.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
        return stream, "utf-8"
    if head.startswith(tuple(_MARKS)):
        encoding = next(name for mark, name in _MARKS.items() if head.startswith(mark))
    elif encoding in (None, "utf-16") and b"\0" in head and _LONE_NUL.search(head):
        sample = head[: min(len(head) & ~1, 4096)]
        # NULs may be litter in any encoding, but not in every other byte.
        alternate = 3 * abs(sample[::2].count(0) - sample[1::2].count(0)) > len(sample)
        others = [] if alternate else ["utf-8", *_CHINESE]
        found = _best_match(sample, ["utf-16-le", "utf-16-be", *others], strict=bool(others))
        encoding = found if found and found.startswith("utf-16") else encoding
    if encoding and encoding.startswith(("utf-16", "utf-32")):
        return buffered(_Recoded(stream, encoding)), "utf-8"
    return stream, encoding


def detect_encoding(data: bytes, language: str | None = None) -> str:
    """The encoding of bytes from a `narrowed` stream. They may yet hold damage."""
    if is_utf8(data):
        return "utf-8"
    sample = b" ".join(run[0] for run in islice(_BEYOND_ASCII.finditer(data), 100))
    candidates = _plausible(data, language)
    found = _best_match(sample, candidates) if len(candidates) > 1 else candidates[0]
    if found is None:
        intact = max(_intact_bytes(data, encoding) for encoding in candidates)
        raise DecodingError(
            data.count(b"\n", 0, intact) if intact < len(data) else 0,
            "the bytes are not valid UTF-8, GBK or Big5. Repair them, or give --encoding.",
        )
    return found


def to_utf8(data: bytes, encoding: str) -> bytes:
    if encoding == "utf-8" and is_utf8(data):
        return data
    try:
        return data.decode(encoding).encode()
    except UnicodeDecodeError as error:
        raise DecodingError(
            data.count(b"\n", 0, error.start),
            f"byte 0x{data[error.start]:02X} is not valid {encoding}. "
            "Repair it, or give the right --encoding.",
        ) from None


def is_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    if len(data) < HEAD_BYTES:
        return _intact_bytes(data, "utf-8") == len(data)
    import pyarrow as pa

    # Arrow checks in place, where Python would build a string of up to four times the size.
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _plausible(data: bytes, language: str | None) -> list[str]:
    """The encodings to choose from.

    Nearly any bytes are valid Windows-1252, and English with curly quotes is valid GBK. Offered
    both, the detector would pass damaged UTF-8 as the first, and some English as the second.
    """
    start = _intact_bytes(data, "ascii")
    window = data[max(start - 1, 0) : start + (1 << 16)]
    as_utf8 = window.decode(errors="replace")
    broken = as_utf8.count("\ufffd")
    whole = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - broken
    high = len(window) - len(window.decode("ascii", "ignore"))
    if whole >= broken:
        return ["utf-8"]
    if language == "zh" or 3 * sum(map(len, _LIKE_CHINESE.findall(window))) > high:
        # Big5 is seldom valid GB2312 for more than a word or two.
        return ["gb18030"] if _intact_bytes(window, "gb2312") == len(window) else _CHINESE
    return ["utf-8"] if 10 * len(_WESTERN_UTF8.findall(window)) >= broken else ["cp1252"]


def _best_match(sample: bytes, candidates: list[str], strict: bool = True) -> str | None:
    from charset_normalizer import from_bytes

    match = from_bytes(
        sample, threshold=0.2 if strict else 10, cp_isolation=candidates, preemptive_behaviour=False
    ).best()
    return codec_name(match.encoding) if match else None


def _intact_bytes(data: bytes, encoding: str) -> int:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        return error.start
    return len(data)


class _Recoded(io.RawIOBase):
    def __init__(self, stream: io.BufferedReader, encoding: str) -> None:
        self.stream = stream
        self.decoder = codecs.getincrementaldecoder(encoding)()
        self.pending = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self.pending:
            data = self.stream.read(1 << 16)
            self.pending = self.decoder.decode(data, final=not data).encode()
            if not data:
                break
        piece, self.pending = self.pending[: len(buffer)], self.pending[len(buffer) :]
        buffer[: len(piece)] = piece
        return len(piece)

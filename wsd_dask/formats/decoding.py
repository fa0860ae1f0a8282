"""The one place where bytes become text."""

import codecs
import io
import re
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path

from wsd_dask.errors import WsdError
from wsd_dask.formats.streams import (
    HEAD_BYTES,
    READ_ERRORS,
    decompressed,
    explain,
    joined,
    open_bytes,
)

MAX_TEXT_BYTES = 256 << 20
"""The most that is ever decoded as one piece: a corpus record, or a whole file of another kind."""

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Files that go by these names use the characters that were added to them later.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "utf-8-sig": "utf-8"}
_CHINESE = ("gb18030", "big5hkscs")
_NOT_ASCII_BASED = ("utf-16", "utf-32", "iso2022")
_DECLARATION = re.compile(
    rb"""\s*(?:<\?xml[^>]*\sencoding|<.{0,4000}?<meta\s[^>]*charset)\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_SAMPLE_WORDS = 2000
_MERE_GUESS = 0.015  # chardet's confidence in wrong answers for a few stray bytes stays below this


class DecodingError(Exception):
    """Bytes that are not text. ``line`` counts from 0 within them."""

    def __init__(self, line: int, why: str) -> None:
        super().__init__(why)
        self.line = line


def read_text(
    location: str | Path,
    *,
    encoding: str | None = None,
    language: str | None = None,
    keep_line_ends: bool = False,
) -> str:
    """A small file's text, decompressed, with no byte-order mark and every line ended by LF."""
    try:
        data, encoding = _read_start(location, encoding, MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise WsdError(f"{location} is over the limit of {MAX_TEXT_BYTES >> 20} MB. Split it.")
        encoding = encoding or detect_encoding(data, language, declared_encoding(data))
        text = to_utf8(data, encoding).decode()
    except DecodingError as error:
        raise WsdError(f"{location}, line {error.line + 1}: {error}") from None
    except READ_ERRORS as error:
        raise WsdError(f"{location}: {explain(error)}") from None
    return text if keep_line_ends else text.replace("\r\n", "\n").replace("\r", "\n")


def read_head(
    location: str | Path, encoding: str | None = None, language: str | None = None
) -> str:
    """Enough of a file's text to tell its format. Any fault is left for its reader to report."""
    try:
        head, encoding = _read_start(location, encoding, HEAD_BYTES)
    except READ_ERRORS:
        return ""
    return re.sub("\r\n?", "\n", decode_head(head, encoding, language))


def decode_head(head: bytes, encoding: str | None, language: str | None) -> str:
    """The first bytes of a `narrowed` stream, which may end within a character."""
    encoding = encoding or detect_encoding(head, language, declared_encoding(head))
    return head.decode(encoding, "replace")


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except LookupError:
        raise WsdError(
            f"There is no encoding '{encoding}'. Try utf-8, utf-16, gbk, big5 or windows-1252."
        ) from None
    return _SUPERSETS.get(name, name)


def narrowed(
    stream: io.BufferedReader, encoding: str | None
) -> tuple[io.BufferedReader, str | None]:
    """A stream that can be cut at ASCII bytes, with no byte-order mark, and its encoding if known.

    A mark overrules ``encoding``. UTF-16 and its like are recoded as UTF-8: see `after_narrowing`.
    """
    head = stream.peek()
    encoding = encoding and codec_name(encoding)
    if head.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
        return stream, "utf-8"
    if head.startswith(tuple(_MARKS)):
        encoding = next(name for mark, name in _MARKS.items() if head.startswith(mark))
    elif encoding in (None, "utf-16") and (b"\0" in head or b"\x1b" in head):
        import chardet

        found = chardet.detect(head, compat_names=False)["encoding"] or ""
        encoding = found if found.startswith(_NOT_ASCII_BASED) else encoding
    if encoding and encoding.startswith(_NOT_ASCII_BASED):
        pieces = codecs.iterdecode(iter(partial(stream.read, HEAD_BYTES), b""), encoding)
        stream = joined(map(str.encode, pieces))
    return stream, encoding


def after_narrowing(encoding: str | None) -> str | None:
    """The encoding of the bytes that come from `narrowed`, given that of the file."""
    return "utf-8" if encoding and encoding.startswith(_NOT_ASCII_BASED) else encoding


def declared_encoding(head: bytes) -> str | None:
    """What an XML declaration or an HTML ``<meta>`` says, if it can be true of these bytes."""
    if declaration := _DECLARATION.match(head):
        with suppress(WsdError):
            name = codec_name(declaration[1].decode())
            if not name.startswith(_NOT_ASCII_BASED):
                # Browsers read both as Windows-1252, and pages rely on it.
                return "cp1252" if name in ("ascii", "iso8859-1") else name
    return None


def detect_encoding(data: bytes, language: str | None = None, declared: str | None = None) -> str:
    """The encoding of bytes from a `narrowed` stream. They may yet hold damage.

    Valid UTF-8 overrules a declaration, which is left as it was when a file is converted.
    """
    if is_utf8(data):
        return "gb18030" if language == "zh" and _is_utf8_by_chance(data) else "utf-8"
    if declared:
        return declared
    import chardet

    candidates = _encodings_of(language)
    sample = _telling_words(data)
    match = chardet.detect(
        _mended(sample), include_encodings=candidates, no_match_encoding=None, compat_names=False
    )
    found = match["encoding"] if match["confidence"] >= _MERE_GUESS else None
    if found is None or (language != "zh" and found in _CHINESE and _swallows_ascii(sample, found)):
        found = candidates[0]
    if found in _CHINESE and _is_valid(sample, "gb2312"):
        return "gb18030"  # Little else is valid GB2312, but a word or two may look like Big5.
    if found == "big5hkscs" and _is_valid(data, "cp950"):
        found = "cp950"
    return "utf-8" if _is_damaged_utf8(sample, found) else found


def to_utf8(data: bytes, encoding: str) -> bytes:
    if encoding == "utf-8" and is_utf8(data):
        return data
    try:
        return data.decode(encoding).encode()
    except UnicodeDecodeError as error:
        raise DecodingError(
            data.count(b"\n", 0, error.start),
            f"byte 0x{data[error.start]:02X} is not valid {encoding}. "
            "Repair it, or give the right --language or --encoding.",
        ) from None


def is_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    if len(data) < HEAD_BYTES:
        return _is_valid(data, "utf-8")
    import pyarrow as pa

    # Arrow checks in place, where Python would build a string of up to four times the size.
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _read_start(location: str | Path, encoding: str | None, size: int) -> tuple[bytes, str | None]:
    with open_bytes(location) as file:
        stream, encoding = narrowed(decompressed(file), encoding)
        return stream.read(size), after_narrowing(encoding)


@cache
def _encodings_of(language: str | None) -> tuple[str, ...]:
    """The encodings besides Unicode's that a language is saved in, the commonest first."""
    from chardet import EncodingEra
    from chardet.registry import REGISTRY

    if language == "zh":
        return _CHINESE
    if language in (None, "en"):
        # English is the default, and so is also the language of those who forgot to name theirs.
        return ("cp1252", *_CHINESE)
    eras = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO
    own = [name for name, it in REGISTRY.items() if it.era & eras and language in it.languages]
    windows = [name for name in REGISTRY if name.startswith("cp125")]
    # Latin-1 would add nothing to Windows-1252 but control characters.
    return tuple(name for name in own or ["cp1252", *windows] if name != "iso8859-1")


def _telling_words(data: bytes) -> bytes:
    """The first distinct words beyond ASCII: chardet is misled where they are sparse or repeat."""
    lines = (line for line in io.BytesIO(data) if not line.isascii())
    words = (word for line in lines for word in line.split() if not word.isascii())
    return b" ".join(dict.fromkeys(islice(words, _SAMPLE_WORDS)))[:HEAD_BYTES] + b" "


def _mended(sample: bytes) -> bytes:
    """Chinese less its few bad bytes, for which chardet would call it Windows-1252."""
    whole, broken = _count_characters(sample, "gb18030")
    return sample.decode("gb18030", "ignore").encode("gb18030") if whole > 20 * broken else sample


def _swallows_ascii(sample: bytes, encoding: str) -> bool:
    """Whether nearly all "Chinese characters" are an accent or a dash and the letter after it."""
    beyond_ascii = len(_beyond_ascii(sample.decode("latin-1")))
    return beyond_ascii < 1.25 * _count_characters(sample, encoding)[0]


def _is_damaged_utf8(sample: bytes, rival: str) -> bool:
    """Nearly any bytes are valid in a code page, but they seldom spell its letters in UTF-8."""
    whole, broken = _count_characters(sample, "utf-8")
    if whole < broken and rival.startswith(("cp125", "iso8859")):
        letters = _beyond_ascii(sample.decode(errors="ignore")).encode(rival, "ignore")
        return 10 * len(letters) >= broken
    return whole >= broken


def _is_utf8_by_chance(data: bytes) -> bool:
    """A word or two of GBK may be valid UTF-8, for letters that Chinese has no use for: 钱 as Ǯ."""
    if len(data) > HEAD_BYTES or data.isascii() or not _is_valid(data, "gb2312"):
        return False
    text = data.decode()
    letters = _beyond_ascii(text)
    is_within_word = re.search(r"[a-zA-Z][^\0-\x7f]|[^\0-\x7f][a-zA-Z]", text)
    return max(letters) < "\u0800" and not letters.encode("gbk", "ignore") and not is_within_word


def _count_characters(sample: bytes, encoding: str) -> tuple[int, int]:
    """How many characters beyond ASCII are whole, and how many are broken."""
    whole = len(_beyond_ascii(sample.decode(encoding, "ignore")))
    return whole, len(_beyond_ascii(sample.decode(encoding, "replace"))) - whole


def _beyond_ascii(text: str) -> str:
    return re.sub(r"[\0-\x7f]+", "", text)


def _is_valid(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True

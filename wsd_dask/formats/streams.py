"""Paths and URLs as streams of bytes, decompressed where their first bytes call for it."""

import bz2
import errno
import gzip
import io
import lzma
import os
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from wsd_dask.formats.remote import RemoteFile, is_url

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

HEAD_BYTES = 1 << 16
"""How much of a stream `peek` shows, which is all that recognizing a format may rely on."""

COMPRESSED_SUFFIXES = frozenset({".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd"})
READ_ERRORS = (
    OSError,
    EOFError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    tarfile.TarError,
    zipfile.BadZipFile,
)
_PIECE_BYTES = 1 << 20
# As `zstd --long=31` writes.
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}


def explain(error: Exception) -> str:
    """One of `READ_ERRORS` in plain words."""
    if isinstance(error, FileNotFoundError):
        return "there is no such file. Check the path."
    if isinstance(error, OSError) and is_passing(error):
        return f"it cannot be read ({error.strerror})."
    if isinstance(error, UnicodeError):
        return f"it is not valid text ({error}). Repair it, or give the right --encoding."
    return f"it is damaged or cut short ({error}). Fetch it again."


def is_passing(error: Exception) -> bool:
    """Whether the system, not the file's content, is at fault, so that another try may succeed."""
    # A damaged archive may ask for a place before its own start, which is EINVAL.
    return isinstance(error, OSError) and error.errno not in (None, errno.EINVAL)


def buffered(raw: Any, head_bytes: int = HEAD_BYTES) -> io.BufferedReader:
    return io.BufferedReader(raw, head_bytes)


def open_bytes(location: str | Path) -> io.BufferedReader:
    if is_url(location):
        return buffered(RemoteFile(str(location)))
    return buffered(io.FileIO(os.path.expanduser(location)))


def joined(pieces: Iterator[bytes]) -> io.BufferedReader:
    return buffered(_Pieces(pieces))


def decompressed(stream: io.BufferedReader) -> io.BufferedReader:
    """The content of a gzip, bzip2, xz or zstd stream. Any other stream is returned as it is."""
    head = stream.peek()
    if head.startswith(b"\x1f\x8b"):
        return buffered(gzip.GzipFile(fileobj=stream))
    if head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        return joined(_decompress(stream, bz2.BZ2Decompressor))
    if head.startswith(b"\xfd7zXZ\0"):
        return joined(_decompress(stream, lzma.LZMADecompressor))
    if head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        return joined(_decompress(stream, lambda: zstd.ZstdDecompressor(options=_LONG_WINDOW)))
    return stream


def _decompress(stream: io.BufferedReader, new_decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """All of a file's compressed streams.

    `bz2.open` and `lzma.open` end quietly at a later stream that is damaged or follows padding.
    """
    data = b""
    while data or (data := stream.read(HEAD_BYTES)):
        if not (data := data.lstrip(b"\0")):
            continue
        decompressor = new_decompressor()
        yield decompressor.decompress(data, _PIECE_BYTES)
        while not decompressor.eof:
            data = b""
            if decompressor.needs_input and not (data := stream.read(HEAD_BYTES)):
                raise EOFError("it ends within a compressed stream")
            yield decompressor.decompress(data, _PIECE_BYTES)
        data = decompressor.unused_data


class _Pieces(io.RawIOBase):
    """Every read is filled, so that `peek` shows a whole head."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self.pieces = filter(None, pieces)
        self.pending = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        filled = 0
        while filled < len(buffer):
            self.pending = self.pending or memoryview(next(self.pieces, b""))
            if not (size := min(len(self.pending), len(buffer) - filled)):
                break
            buffer[filled : filled + size], self.pending = self.pending[:size], self.pending[size:]
            filled += size
        return filled

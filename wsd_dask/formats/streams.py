"""Paths and URLs as streams of bytes, decompressed where their first bytes call for it."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from pathlib import Path
from typing import Any

from wsd_dask.errors import WsdError

HEAD_BYTES = 1 << 16
"""How much of a stream `peek` shows, which is all that recognizing a format may rely on."""

COMPRESSED_SUFFIXES = frozenset({".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd"})
READ_ERRORS = (
    OSError,
    EOFError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)


def explain(error: Exception) -> str:
    """One of `READ_ERRORS` in plain words."""
    if isinstance(error, FileNotFoundError):
        return "there is no such file. Check the path."
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be read ({error.strerror})."
    if isinstance(error, UnicodeError):
        return f"it is not valid text ({error}). Repair it, or give the right --encoding."
    return f"it is damaged or cut short ({error}). Fetch it again."


def is_url(location: str | Path) -> bool:
    return "://" in str(location)


def filesystem_of(url: str) -> tuple[Any, str]:
    """The fsspec file system that serves a URL, and the path within it."""
    import fsspec

    try:
        return fsspec.url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise WsdError(f"Cannot open {url}: {error}") from None


def buffered(raw: Any) -> io.BufferedReader:
    return io.BufferedReader(raw, HEAD_BYTES)


def open_bytes(location: str | Path) -> io.BufferedReader:
    if not is_url(location):
        return buffered(io.FileIO(os.path.expanduser(location)))
    filesystem, path = filesystem_of(str(location))
    return buffered(filesystem.open(path, "rb"))


def decompressed(stream: io.BufferedReader) -> io.BufferedReader:
    """The content of a gzip, bzip2, xz or zstd stream. Any other stream is returned as it is."""
    head = stream.peek()
    if head.startswith(b"\x1f\x8b"):
        return buffered(gzip.GzipFile(fileobj=stream))
    if head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        return buffered(bz2.BZ2File(stream))
    if head.startswith(b"\xfd7zXZ\0"):
        return buffered(lzma.LZMAFile(stream))
    if head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        import pyarrow as pa

        return buffered(pa.CompressedInputStream(stream, "zstd"))
    return stream

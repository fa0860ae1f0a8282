"""The files inside zip and tar archives. Nothing is written to disk."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from wsd_dask.formats.corpus.dated_names import date_in_lone_name, dates_in_names
from wsd_dask.formats.corpus.reader import UnreadableError
from wsd_dask.formats.streams import HEAD_BYTES


class ArchiveMember(NamedTuple):
    name: str
    size: int
    date: str  # that its name gives
    open: Callable[[], Any]


def members_of(stream: io.BufferedReader, date_order: str | None) -> Iterator[ArchiveMember] | None:
    """None if the stream is no archive. Each member must be read before the next is taken."""
    head = stream.peek()
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_members(stream, date_order)
    return _tar_members(stream, date_order) if head[257:262] == b"ustar" else None


def _zip_members(stream: io.BufferedReader, date_order: str | None) -> Iterator[ArchiveMember]:
    with zipfile.ZipFile(stream) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        entries.sort(key=lambda entry: entry.filename)
        dates = dates_in_names([entry.filename for entry in entries], date_order)
        for entry, date in zip(entries, dates, strict=True):
            open_entry = partial(_open_zipped, archive, entry)
            yield ArchiveMember(entry.filename, entry.file_size, date, open_entry)


def _open_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Any:
    try:
        return archive.open(entry)
    except RuntimeError:
        raise UnreadableError("it has a password or a rare compression. Unpack it.") from None


def _tar_members(stream: io.BufferedReader, date_order: str | None) -> Iterator[ArchiveMember]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictEntry) as archive:
        while entry := archive.next():
            if entry.isfile():
                name = entry.name.removeprefix("./")
                date = date_in_lone_name(name, date_order)
                yield ArchiveMember(name, entry.size, date, partial(archive.extractfile, entry))
            archive.members.clear()  # type: ignore[attr-defined]
    # Only at its end does a compressed stream check its sum.
    while rest := stream.read(HEAD_BYTES):
        if rest.strip(b"\0"):
            raise tarfile.ReadError("data follows the end of the archive")


class _StrictEntry(tarfile.TarInfo):
    """`tarfile` takes a broken or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from None

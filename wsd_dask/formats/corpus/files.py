"""A corpus file as it was when it was listed, and whether it still is."""

import os
import uuid
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from wsd_dask.errors import WsdError
from wsd_dask.formats.remote import filesystem_of, is_url, reaching, without_password

# What fsspec's file systems call a version, the most exact first.
_STAMPS = (
    "ETag", "etag", "Content-MD5", "CRC", "mtime", "Last-Modified", "LastModified", "last_modified",
    "updated", "modify", "created",
)  # fmt: skip
_NO_VERSION = "unknown:"


class SourceFile(NamedTuple):
    path: str  # absolute, or a URL
    name: str  # the path below its source, from which documents without an id take theirs
    size: int
    stamp: str  # time of last change, or etag
    date: str = ""  # that its name gives
    is_readable: bool = True

    @property
    def has_version(self) -> bool:
        """Whether a change to the file would show."""
        return not self.stamp.startswith(_NO_VERSION)


def remote_stamp(details: Mapping[str, Any]) -> str:
    """A file whose server tells no version gets a new stamp, and so is read, every time."""
    for key in _STAMPS:
        if (value := details.get(key)) is not None:
            return str(value.timestamp() if isinstance(value, datetime) else value)
    return f"{_NO_VERSION}{uuid.uuid4().hex}"


def check_unchanged(file: SourceFile) -> None:
    """Call it after reading: workers read a file's parts at different times."""
    try:
        if is_url(file.path):
            is_same = _is_same_remotely(file)
        else:
            status = os.stat(file.path)
            is_same = (status.st_size, str(status.st_mtime_ns)) == (file.size, file.stamp)
    except FileNotFoundError:
        is_same = False
    if not is_same:
        raise WsdError(
            f"{without_password(file.path)} was changed or removed while it was being read. "
            "Run the command again once nothing writes to it."
        )


def _is_same_remotely(file: SourceFile) -> bool:
    if not file.has_version:
        return True  # Such a file is read in one go.
    with reaching(file.path):
        filesystem, path = filesystem_of(file.path)
        filesystem.invalidate_cache(path)
        details = filesystem.info(path)
    return (details["size"] or 0, remote_stamp(details)) == (file.size, file.stamp)

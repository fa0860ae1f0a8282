"""Where a store and its sources are."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path, PurePath, PurePosixPath

from wsd_dask.formats.remote import is_url
from wsd_dask.store.group import ArrayGroup


def root_of(location: str | Path | ArrayGroup) -> ArrayGroup:
    """Absolute, because workers have other working directories."""
    if isinstance(location, ArrayGroup):
        return location
    url = str(location).removeprefix("file://").rstrip("/")
    return ArrayGroup(url if is_url(url) else os.path.abspath(os.path.expanduser(url)))


def is_within(inner: str, outer: str) -> bool:
    """Whether an absolute path or URL is the other one, or lies below it."""
    kind = PurePosixPath if is_url(outer) else PurePath
    return kind(inner).is_relative_to(outer)


def temporary_root() -> ArrayGroup:
    """The place for a store that is deleted once nothing refers to any part of it."""
    folder = _TemporaryFolder()
    return ArrayGroup(os.path.join(folder.path, "store"), owner=folder)


class _TemporaryFolder:
    def __init__(self) -> None:
        self.path = tempfile.mkdtemp(prefix="wsd-")
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)

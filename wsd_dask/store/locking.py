"""One writer for a store in object storage, which has no locks.

The writer keeps changing a marker object. A marker that stops changing is that of a killed job.
No clocks are compared, so machines need not agree on the time.
"""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

import fsspec

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.output import MARKER

BEAT_SECONDS = 2.0
MISSED_BEATS = 8

_held: dict[str, "_Marker"] = {}


@contextmanager
def locked(url: str) -> Iterator[None]:
    marker, stop = _Marker(url), threading.Event()
    marker.take()
    heart = threading.Thread(target=marker.beat, args=[stop], daemon=True)
    heart.start()
    _held[url] = marker
    try:
        yield
    finally:
        del _held[url]
        stop.set()
        heart.join()
        if marker.is_mine():
            marker.files.rm_file(marker.path)


def confirm_lock(url: str) -> None:
    """Before anything is deleted: a job that stood still for long may have been taken for dead."""
    if url in _held and not _held[url].is_mine():
        raise WsdError(f"Another job has taken over {url}. Wait for it, and run this one again.")


class _Marker:
    def __init__(self, url: str) -> None:
        self.url, self.owner = url, uuid.uuid4().hex.encode()
        self.files, self.path = fsspec.url_to_fs(f"{url}/{MARKER}")

    def read(self) -> bytes:
        with suppress(FileNotFoundError):
            return bytes(self.files.cat_file(self.path))
        return b""

    def is_mine(self) -> bool:
        return self.read().startswith(self.owner)

    def take(self) -> None:
        with suppress(FileExistsError):
            self.files.pipe_file(self.path, self.owner, mode="create")
            return
        announce(f"{self.url} is locked. Checking whether that job is still running.")
        first = self.read()
        for _ in range(MISSED_BEATS):
            time.sleep(BEAT_SECONDS)
            if self.read() not in (first, b""):
                raise WsdError(
                    f"Another job is writing to {self.url}. Wait for it, or name another store."
                )
        self.files.pipe_file(self.path, self.owner)

    def beat(self, stop: threading.Event) -> None:
        for number in count():
            if stop.wait(BEAT_SECONDS):
                return
            with suppress(OSError):  # the next beat may get through
                if self.is_mine():
                    self.files.pipe_file(self.path, b"%b %d" % (self.owner, number))

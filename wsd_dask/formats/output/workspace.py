"""The hidden folder beside an output, in which one job at a time prepares it."""

import os
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

import locket

from wsd_dask.errors import WsdError
from wsd_dask.formats.output import renames
from wsd_dask.formats.remote import is_url

MARKER = ".wsd-output"
"""A folder that holds this file is never read as corpus. Jobs also lock it."""

SUFFIX = ".wsd-work"
RESUMABLE = "scratch"
"""The one entry of a workspace that a later job can use."""

# Interrupted work waits this long for its command to be run again, and for so many outputs.
KEPT_SECONDS, MOST_KEPT = 7 * 24 * 3600, 3
_SWEEP_SECONDS = 1.0  # a job that writes something else may hold a workspace while it sweeps
_LONGEST_NAME = 50  # characters, of up to four bytes each


def local_path(location: str | Path) -> Path:
    if is_url(location):
        raise WsdError(f"{location} is a URL, but this has to be a local path.")
    return Path(location).expanduser().absolute()


def backup_names(path: Path) -> Iterator[Path]:
    """Numbered as by ``cp --backup``."""
    return (path.with_name(f"{path.name}.~{number}~") for number in count(1))


def busy(location: str | Path) -> WsdError:
    return WsdError(f"Another job is writing to {location}. Wait for it, or name another output.")


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def workspace(parent: Path, name: str, location: str | Path) -> Iterator[Path]:
    """Hold the workspace for ``parent / name``. It starts and ends empty but for `RESUMABLE`."""
    if len(name) > _LONGEST_NAME:
        name = f"{name[:_LONGEST_NAME]}-{zlib.crc32(os.fsencode(name)):08x}"
    folder = parent / f".{name}{SUFFIX}"
    with ExitStack() as stack:
        try:
            stack.enter_context(_held(folder, wait=_SWEEP_SECONDS))
        except locket.LockError:
            raise busy(location) from None
        except PermissionError:
            raise WsdError(f"Cannot write {location}: no permission for {parent}.") from None
        _sweep(parent)
        yield folder


@contextmanager
def _held(folder: Path, *, wait: float) -> Iterator[None]:
    lock = _lock(folder, wait)
    try:
        _tidy(folder)
        try:
            yield
        finally:
            _tidy(folder)
    finally:
        # Unlinked while it is locked, so that nobody else holds it. Windows cannot do that.
        with suppress(OSError):
            (folder / MARKER).unlink()
        lock.release()
        with suppress(OSError):
            if os.name == "nt":
                (folder / MARKER).unlink()
            folder.rmdir()


def _lock(folder: Path, wait: float) -> locket._Locker:
    marker = folder / MARKER
    folder.mkdir(parents=True, exist_ok=True)
    # A job that is just ending may delete the file, and a lock on a deleted file keeps out nobody.
    with ExitStack() as stack, suppress(FileNotFoundError):
        opened = stack.enter_context(marker.open("a"))
        lock = locket.lock_file(str(marker), timeout=wait)
        lock.acquire()
        if marker.exists() and os.path.samestat(os.fstat(opened.fileno()), marker.stat()):
            return lock
        lock.release()
    return _lock(folder, wait)


def _tidy(folder: Path) -> None:
    renames.settle(folder)
    for entry in folder.iterdir():
        if entry.name == RESUMABLE:
            with suppress(OSError):
                entry.rmdir()  # only if there is nothing to go on from
        elif entry.name != MARKER:
            remove(entry)


def _sweep(parent: Path) -> None:
    """Clear away what jobs that are no longer running left in a folder."""
    left = []
    with suppress(OSError):
        left = sorted(parent.glob(f".*{SUFFIX}"), key=_last_used, reverse=True)
    kept = 0
    for folder in left:
        with suppress(OSError, locket.LockError):
            # In a folder such as /tmp, other users' work is not for this job to touch.
            if folder.is_symlink() or (os.name != "nt" and folder.stat().st_uid != os.getuid()):
                continue
            with _held(folder, wait=0):
                if kept < MOST_KEPT and time.time() - _last_used(folder) < KEPT_SECONDS:
                    kept += 1
                else:
                    remove(folder / RESUMABLE)


def _last_used(folder: Path) -> float:
    try:
        return (folder / RESUMABLE).stat().st_mtime
    except OSError:
        return 0.0

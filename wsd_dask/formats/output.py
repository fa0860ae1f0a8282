"""Output files and folders, written so that nothing of the user's is lost."""

import filecmp
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import locket

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.streams import is_url

MARKER = ".wsd-output"
_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def local_path(location: str | Path) -> Path:
    if is_url(location):
        raise WsdError(f"{location} is a URL, but this has to be a local path.")
    return Path(location).expanduser().absolute()


@contextmanager
def output_folder(location: str | Path, command: str) -> Iterator[Path]:
    """Hold a folder for one run of a command. It must be new, empty, or that command's own."""
    folder = local_path(location)
    marker = folder / MARKER
    if folder.is_file():
        raise WsdError(f"{location} is a file. Name a folder for the output.")
    is_new = not folder.exists()
    contents = set() if is_new else set(os.listdir(folder)) - _CLUTTER - {MARKER}
    if contents and not (folder / _owner_mark(command)).exists():
        raise WsdError(
            f"{location} holds files that `wsd {command}` did not write, such as "
            f"{max(contents)}. Name a new or empty folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    lock = locket.lock_file(str(marker), timeout=0)
    try:
        lock.acquire()
    except locket.LockError:
        raise WsdError(
            f"Another job is writing to {location}. Wait for it, or name another folder."
        ) from None
    try:
        if contents:
            announce(f"Updating the earlier output in {location}.")
        (folder / _owner_mark(command)).touch()
        yield folder
    finally:
        lock.release()
        if is_new and set(os.listdir(folder)) == {MARKER, _owner_mark(command)}:
            marker.unlink()
            (folder / _owner_mark(command)).unlink()
            folder.rmdir()


def _owner_mark(command: str) -> str:
    return f".wsd-{command}"


@contextmanager
def output_file(location: str | Path, *, keep_earlier: bool = True) -> Iterator[Path]:
    """A draft to write, which takes the file's place only once it is whole.

    A different file that was there is kept under a numbered name, as ``cp --backup`` would.
    """
    path = local_path(location)
    if path.is_dir():
        raise WsdError(f"{location} is a folder. Name a file for the output.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield draft
        if keep_earlier and path.exists() and not filecmp.cmp(path, draft, shallow=False):
            back_up(path)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, value: object, *, keep_earlier: bool = False) -> None:
    with output_file(path, keep_earlier=keep_earlier) as draft:
        draft.write_text(json.dumps(value, ensure_ascii=False, indent=1), "utf-8")


@contextmanager
def scratch_beside(location: str | Path, command: str) -> Iterator[Path]:
    """A temporary folder by an output, where other machines are likeliest to reach it."""
    folder = local_path(location).parent
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".wsd-{command}-", dir=folder) as scratch:
        yield Path(scratch)


def back_up(path: Path) -> None:
    names = (path.with_name(f"{path.name}.~{number}~") for number in count(1))
    backup = path.rename(next(name for name in names if not name.exists()))
    announce(f"Kept the earlier {path.name} as {backup.name}.")

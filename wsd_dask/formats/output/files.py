"""An output file, which appears whole and is never its own command's input."""

import filecmp
import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.output.workspace import backup_names, local_path, workspace
from wsd_dask.formats.remote import is_url

_BACKUP_SUFFIX = re.compile(r"\.~\d+~$")
_own_outputs: ContextVar[frozenset[Path]] = ContextVar("own_outputs", default=frozenset())


@contextmanager
def output_file(location: str | Path, *, keep_earlier: bool = True) -> Iterator[Path]:
    """A draft to write, which takes the file's place only once it is whole.

    A different file that was there is kept as ``NAME.~1~``. That backup gives way to the next,
    unless a person wrote or edited it: then the next takes a higher number.
    """
    path = local_path(location)
    if path.is_dir():
        raise WsdError(f"{location} is a folder. Name a file for the output.")
    with workspace(path.parent, path.name, location) as folder:
        draft = folder / f"draft{''.join(path.suffixes[-2:])}"
        yield draft
        _sign(draft)
        if keep_earlier and path.exists() and not filecmp.cmp(path, draft, shallow=False):
            _back_up(path, folder / "earlier")
        draft.replace(path)


def write_json(path: Path, value: object, *, keep_earlier: bool = False) -> None:
    with output_file(path, keep_earlier=keep_earlier) as draft:
        draft.write_text(json.dumps(value, ensure_ascii=False, indent=1), "utf-8")


@contextmanager
def scratch_beside(location: str | Path, command: str) -> Iterator[Path]:
    """A temporary folder by an output, where other machines are likeliest to reach it.

    A second job with the same command and output is refused, before it has done any work.
    """
    path = local_path(location)
    with workspace(path.parent, f"{path.name}.{command}", location) as folder:
        (scratch := folder / "temporary").mkdir()
        yield scratch


@contextmanager
def own_outputs(*locations: str | Path | None) -> Iterator[None]:
    """Name the files that a command writes, for `is_own_output`."""
    paths = (local_path(each) for each in locations if each and not is_url(each))
    token = _own_outputs.set(frozenset(path.parent.resolve() / path.name for path in paths))
    try:
        yield
    finally:
        _own_outputs.reset(token)


def is_own_output(path: str | Path) -> bool:
    """Whether the running command writes this file, or kept it as a backup of one that it does."""
    folder, name = os.path.split(_BACKUP_SUFFIX.sub("", str(path)))
    return any(
        output.name == name and output.parent == Path(folder).resolve()
        for output in _own_outputs.get()
    )


def _back_up(path: Path, spare: Path) -> None:
    for backup in backup_names(path):
        if not os.path.lexists(backup) or _is_signed(backup):
            break
        if backup.is_file() and filecmp.cmp(path, backup, shallow=False):
            break
    # Not a rename, so that there is no moment at which the output is missing.
    try:
        os.link(path, spare)
    except OSError:
        shutil.copy2(path, spare)
    spare.replace(backup)
    announce(f"Kept the earlier {path.name} as {backup.name}.")


# A file that is as we wrote it is known by its time of change, whose digits after the
# milliseconds are set to a checksum. That leaves no record lying among the user's files.
# Where a copy or a file system drops those digits, the file counts as the user's, and is kept.


def _sign(path: Path) -> None:
    status = path.stat()
    with suppress(OSError):
        os.utime(path, ns=(status.st_atime_ns, _signed_time(status)))


def _is_signed(path: Path) -> bool:
    status = path.lstat()
    return status.st_mtime_ns == _signed_time(status)


def _signed_time(status: os.stat_result) -> int:
    milliseconds = status.st_mtime_ns // 10**6
    checksum = 1 + zlib.crc32(b"%d %d" % (milliseconds, status.st_size)) % 9_999
    return milliseconds * 10**6 + checksum * 100  # Windows counts in steps of 100 ns

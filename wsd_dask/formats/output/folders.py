"""An output folder: updated in place like a store, or replaced whole like a model."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import locket

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.output.renames import rename_all
from wsd_dask.formats.output.workspace import (
    MARKER,
    RESUMABLE,
    SUFFIX,
    backup_names,
    busy,
    local_path,
    remove,
    workspace,
)

_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_SAME_OUTPUT_AS = {"refine": "discover"}
# Version 0.1 did not list what it wrote. Its other files are left to the user.
_UNLISTED_RESULTS = ("model.json", "arrays-*.npz", "tags.parquet", "report.html")
_WORTH_RESUMING = 20_000_000  # bytes of scratch work; less is redone in seconds


@dataclass(frozen=True)
class OutputFolder:
    path: Path  # where the result will be; until then it holds the earlier one, if any
    draft: Path  # an empty folder, to be filled with the result
    scratch: Path  # for other work; after an interruption it is still there for the next run


@contextmanager
def replacing_folder(location: str | Path, command: str) -> Iterator[OutputFolder]:
    """Hold a folder for one job, whose draft replaces the earlier result whole or not at all.

    A different earlier result is kept beside the folder as ``NAME.~1~``. Files that the user put
    into the folder stay there, and one that they edited stays as ``FILE.~1~``.
    """
    path = local_path(location)
    folder, mark = path.resolve(), _owner_mark(command)
    if folder.is_file():
        raise _is_a_file(location)
    with workspace(_workplace(folder), folder.name, location) as work:
        _require_own(folder, location, command)
        output = OutputFolder(path, work / "draft", work / RESUMABLE)
        output.draft.mkdir()
        output.scratch.mkdir(exist_ok=True)
        try:
            yield output
            _require_own(folder, location, command)
            _publish(output.draft, folder, mark)
        except BaseException as error:
            _keep_if_useful(output.scratch, error)
            raise
        remove(output.scratch)


@contextmanager
def output_folder(location: str | Path, command: str) -> Iterator[Path]:
    """Hold a folder for one job that writes in place. It must be new, empty, or that command's."""
    folder = local_path(location)
    marker, mark = folder / MARKER, folder / _owner_mark(command)
    if folder.is_file():
        raise _is_a_file(location)
    is_new = not folder.exists()
    _require_own(folder, location, command)
    folder.mkdir(parents=True, exist_ok=True)
    lock = locket.lock_file(str(marker), timeout=0)
    try:
        lock.acquire()
    except locket.LockError:
        raise busy(location) from None
    try:
        if _contents(folder):
            announce(f"Updating the earlier output in {location}.")
        mark.touch()
        yield folder
    finally:
        lock.release()
        if is_new and set(os.listdir(folder)) == {MARKER, mark.name}:
            marker.unlink()
            mark.unlink()
            folder.rmdir()


def _owner_mark(command: str) -> str:
    """The file that says whose a folder is. In a replaced folder it lists what was written."""
    return f".wsd-{_SAME_OUTPUT_AS.get(command, command)}"


def _is_a_file(location: str | Path) -> WsdError:
    return WsdError(f"{location} is a file. Name a folder for the output.")


def _contents(folder: Path) -> set[str]:
    names = set(os.listdir(folder) if folder.exists() else ()) - _CLUTTER - {MARKER}
    return {name for name in names if not name.endswith(SUFFIX)}


def _require_own(folder: Path, location: str | Path, command: str) -> None:
    if (contents := _contents(folder)) and _owner_mark(command) not in contents:
        raise WsdError(
            f"{location} holds files that `wsd {command}` did not write, such as "
            f"{max(contents)}. Name a new or empty folder."
        )


def _workplace(folder: Path) -> Path:
    """Where the draft and the backup go: beside the folder, if files can move there and back."""
    is_cut_off = os.path.ismount(folder) or not os.access(folder.parent, os.W_OK)
    return folder if folder.exists() and is_cut_off else folder.parent


def _keep_if_useful(scratch: Path, error: BaseException) -> None:
    sizes = [path.stat().st_size for path in scratch.rglob("*") if path.is_file()]
    is_refusal = isinstance(error, WsdError) and error.__cause__ is None
    if not sizes or (is_refusal and sum(sizes) < _WORTH_RESUMING):
        remove(scratch)
    else:
        os.utime(scratch)
        announce(f"The work so far is kept in {scratch.parent}, for the next run to go on from.")


def _publish(draft: Path, folder: Path, mark: str) -> None:
    work = draft.parent
    written = {name: _digest(draft / name) for name in sorted(_contents(draft))}
    (draft / mark).write_text(json.dumps(written, indent=1), "ascii")
    (draft / MARKER).touch()
    if not folder.exists():
        draft.rename(folder)
        return

    recorded = _recorded(folder, mark)
    leaving = sorted(_contents(folder) & {*recorded, *written})
    notes = _keep_edits(folder, leaving, draft, recorded, written)
    (earlier := work / "earlier").mkdir()
    (earlier / mark).write_text(json.dumps(recorded, indent=1), "ascii")
    (earlier / MARKER).touch()

    # The folder changes under another name, so that nobody finds it half done. It is not swapped
    # for the draft, which would take the user's files, its permissions and any shell in it along.
    can_move = work.parent != folder and not Path.cwd().is_relative_to(folder)
    aside = folder.with_name(f"{folder.name}.~updating~") if can_move else folder
    renames = [(aside / name, earlier / name) for name in leaving]
    renames += [(aside / name, work / f"old{name}") for name in (mark, MARKER)]
    renames = [pair for pair in renames if os.path.lexists(folder / pair[0].name)]
    if leaving and _without_pages(recorded) != _without_pages(written):
        backup = _backup_place(work.parent / folder.name, folder, mark)
        renames += [(backup, work / "discarded")] if backup.exists() else []
        renames += [(earlier, backup)]
        notes.append(f"Kept the earlier result as {backup}.")
    renames += [(entry, aside / entry.name) for entry in sorted(draft.iterdir())]
    if can_move:
        renames = [(folder, aside), *renames, (aside, folder)]
    rename_all(work, renames, emptied=draft)
    if (folder / "store" / "zarr.json").exists():
        notes.append(f"{folder / 'store'} holds a corpus. Leave it out if you share the folder.")
    for note in notes:
        announce(note)


def _recorded(folder: Path, mark: str) -> dict[str, str]:
    """The digest of each entry that the command wrote, as it wrote it."""
    try:
        return dict(json.loads((folder / mark).read_bytes()))
    except (FileNotFoundError, ValueError):
        names = [n for n in _contents(folder) if any(fnmatch(n, p) for p in _UNLISTED_RESULTS)]
        return {name: _digest(folder / name) for name in names}


def _without_pages(digests: dict[str, str]) -> dict[str, str]:
    """What tells one result from another. A page shows the other files, perhaps with a date."""
    return {name: value for name, value in digests.items() if not name.endswith(".html")} or digests


def _keep_edits(
    folder: Path, names: list[str], draft: Path, recorded: dict[str, str], written: dict[str, str]
) -> list[str]:
    """Copy what the user changed into the draft, under names that no later run will replace."""
    notes = []
    for name in names:
        digest = _digest(folder / name)
        if digest in (recorded.get(name), written.get(name)):
            continue
        copies = backup_names(folder / name)
        copy = next(each for each in copies if not each.exists() or _digest(each) == digest)
        if not copy.exists():
            copier = shutil.copytree if (folder / name).is_dir() else shutil.copy2
            copier(folder / name, draft / copy.name)
        notes.append(f"Kept your {name} as {copy.name}.")
    return notes


def _backup_place(base: Path, folder: Path, mark: str) -> Path:
    """The first numbered name that is free, or whose folder holds nothing that would be missed."""

    def is_expendable(backup: Path) -> bool:
        if backup.is_symlink() or not (backup / mark).is_file():
            return False
        recorded = _recorded(backup, mark)
        for name in _contents(backup) - {mark}:
            copies = (copy for copy in _contents(folder) if copy.startswith(f"{name}.~"))
            known = {recorded.get(name), *(_digest(folder / copy) for copy in copies)}
            if _digest(backup / name) not in known:
                return False
        return True

    return next(b for b in backup_names(base) if not os.path.lexists(b) or is_expendable(b))


def _digest(path: Path) -> str:
    if path.is_dir():
        entries = {name: _digest(path / name) for name in sorted(_contents(path))}
        return hashlib.sha256(json.dumps(entries).encode()).hexdigest()
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

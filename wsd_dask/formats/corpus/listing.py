"""From what the user named to the files of a corpus."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from wsd_dask.errors import WsdError
from wsd_dask.formats.output import MARKER
from wsd_dask.formats.streams import COMPRESSED_SUFFIXES, explain, filesystem_of, is_url

_OUTPUT_MARKS = {MARKER, "zarr.json"}
_STAMPS = ("ETag", "etag", "mtime", "LastModified", "last_modified", "updated", "created")
_STRAY = re.compile(
    r"""(?:^|/)(?: \.[^/.] | ~\$ | __MACOSX/ | _SUCCESS$ | _(?:common_)?metadata$ | desktop\.ini$
        | (?:readme|licen[cs]e|copying|md5sums|sha\d+sums)(?:\.\w+)?$ )""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_TEXT = re.compile(
    r"""\.(?: png|jpe?g|gif|bmp|tiff?|webp|svg|ico | mp[34]|wav|flac|ogg|avi|mov
        | pdf|docx?|od[ts]|rtf|xlsx?|pptx?|epub | db|sqlite|np[yz]|pkl | exe|dll|so
        | pyc?|sh|ipynb|js|css | dtd|xsd|toml|ya?ml | md5|sha256|crc | bak|swp )""",
    re.VERBOSE,
)


class File(NamedTuple):
    path: str  # absolute, or a URL
    name: str  # the path below its source, from which documents without an id take theirs
    size: int
    stamp: str  # time of last change, or etag


def list_files(sources: Iterable[str]) -> tuple[list[File], list[str]]:
    """The corpus files in order, each once, and the paths of the stray files among them."""
    files: dict[object, File] = {}
    strays: dict[str, None] = {}
    names = set()
    for source in map(str, sources):
        try:
            found = list(_remote(source) if is_url(source) else _local(source))
        except OSError as error:
            raise WsdError(f"{error.filename or source}: {explain(error)}") from None
        if not found:
            raise WsdError(f"There are no files to read in {source}. Check the path.")
        for identity, file in sorted(found, key=lambda entry: entry[1].name):
            # A file that the user named is read, whatever it is called.
            named = len(found) == 1 and os.path.basename(source) == file.name
            if identity is None or (
                is_stray(file.name) and not (named and _may_be_text(file.name))
            ):
                strays[file.path] = None
            elif identity not in files:
                files[identity] = file._replace(name=file.path) if file.name in names else file
                names.add(file.name)
    return list(files.values()), list(strays)


def is_stray(name: str) -> bool:
    """Whether a file in a folder or an archive is, by its name, no part of the corpus."""
    return not _may_be_text(name) or name.endswith("~") or bool(_STRAY.search(name))


def suffix_of(name: str) -> str:
    """The extension in lower case, not counting that of a compressor."""
    stem, dot, suffix = name.lower().rpartition(".")
    return suffix_of(stem) if dot + suffix in COMPRESSED_SUFFIXES else dot + suffix


def _may_be_text(name: str) -> bool:
    return not _NOT_TEXT.fullmatch(suffix_of(name))


# Both listers yield each file with what identifies it, or with None if it cannot be corpus.


def _local(source: str) -> Iterator[tuple[object, File]]:
    path = os.path.abspath(os.path.expanduser(source))
    seen: set[str] = set()
    if os.path.isdir(path):
        if _OUTPUT_MARKS.intersection(os.listdir(path)):
            raise WsdError(f"{source} holds the output of a job. Name the corpus files instead.")
        yield from _walk(path, "", seen)
    elif os.path.exists(path) or not glob.has_magic(source):
        if os.path.exists(path) and not os.path.isfile(path):
            raise WsdError(f"{source} is a pipe or a device. Save the text in a file first.")
        yield _local_file(path, os.path.basename(path))
    else:
        matches = [
            os.path.abspath(m) for m in glob.glob(os.path.expanduser(source), recursive=True)
        ]
        root = os.path.abspath(os.path.expanduser(_fixed_folder(source)))
        outputs: dict[str, bool] = {}
        for match in sorted(matches):
            name = match[len(root) :].lstrip(os.sep).replace(os.sep, "/")
            if _within_output(os.path.dirname(match), root, outputs):
                continue
            if os.path.isdir(match):
                yield from _walk(match, name and f"{name}/", seen)
            else:
                yield _local_file(match, name)


def _fixed_folder(pattern: str) -> str:
    return os.path.dirname(re.split(r"[*?\[]", pattern)[0])


def _within_output(folder: str, root: str, known: dict[str, bool]) -> bool:
    if folder not in known:
        known[folder] = any(os.path.exists(os.path.join(folder, m)) for m in _OUTPUT_MARKS) or (
            len(folder) > len(root) and _within_output(os.path.dirname(folder), root, known)
        )
    return known[folder]


def _walk(folder: str, prefix: str, seen: set[str]) -> Iterator[tuple[object, File]]:
    # Links are followed, and may lead in a circle.
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    if any(entry.name in _OUTPUT_MARKS for entry in entries):
        return
    for entry in entries:
        if entry.is_file():
            yield _local_file(entry.path, prefix + entry.name)
        elif entry.is_dir() and not entry.name.startswith("."):
            yield from _walk(entry.path, f"{prefix}{entry.name}/", seen)
        else:
            yield None, File(entry.path, prefix + entry.name, 0, "")


def _local_file(path: str, name: str) -> tuple[object, File]:
    status = os.stat(path)
    identity = (status.st_dev, status.st_ino) if status.st_ino else path
    return identity, File(path, name, status.st_size, str(status.st_mtime_ns))


def _remote(source: str) -> Iterator[tuple[object, File]]:
    filesystem, path = filesystem_of(source)
    filesystem.invalidate_cache()
    found: dict[str, Any] = {}
    if "*" in path or (glob.has_magic(path) and not filesystem.exists(path)):
        root = _fixed_folder(path)
        for match, details in filesystem.glob(path, detail=True).items():
            is_file = details["type"] == "file"
            found |= {match: details} if is_file else filesystem.find(match, detail=True)
        marks = [m for mark in _OUTPUT_MARKS for m in filesystem.glob(f"{root}/**/{mark}")]
    elif (details := filesystem.info(path))["type"] == "file":
        root, found, marks = os.path.dirname(path), {path: details}, []
    else:
        root, found = path.rstrip("/"), filesystem.find(path, detail=True)
        marks = [match for match in found if os.path.basename(match) in _OUTPUT_MARKS]
    outputs = tuple({os.path.dirname(mark) + "/" for mark in marks})
    for match, details in found.items():
        if not match.startswith(outputs) and not match.endswith("/"):
            url = filesystem.unstrip_protocol(match)
            stamp = next((str(details[key]) for key in _STAMPS if details.get(key)), "")
            yield url, File(url, match[len(root) :].lstrip("/"), details["size"] or 0, stamp)

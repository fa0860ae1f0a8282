"""From what the user named to the files of a corpus."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.files import SourceFile, remote_stamp
from wsd_dask.formats.output import MARKER, is_own_output
from wsd_dask.formats.remote import (
    filesystem_of,
    is_http,
    is_url,
    reaching,
    url_beside,
    without_password,
)
from wsd_dask.formats.streams import COMPRESSED_SUFFIXES, explain

_OUTPUT_MARKS = {MARKER, "zarr.json"}
_STRAY = re.compile(
    r"""(?:^|/)(?: \.[^/.] | ~\$ | __MACOSX/ | _SUCCESS$ | _(?:common_)?metadata$ | desktop\.ini$
        | (?:readme|licen[cs]e|copying|md5sums|sha\d+sums)(?:\.\w+)?$ )
        | _\d+[KM]-(?:words|sources|co_[ns]|inv_w|inv_so|meta|import)\.\w+$ # Leipzig's
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NOT_TEXT = re.compile(
    r"""\.(?: png|jpe?g|gif|bmp|tiff?|webp|svg|ico | mp[34]|wav|flac|ogg|avi|mov
        | odt|pptx?|epub | db|sqlite|np[yz]|pkl | exe|dll|so
        | pyc?|sh|ipynb|js|css | dtd|xsd|toml|ya?ml | md5|sha256|crc | bak|swp )""",
    re.VERBOSE,
)


def list_files(sources: Iterable[str]) -> tuple[list[SourceFile], list[str]]:
    """The corpus files in order, each once, and the paths of the stray files among them."""
    files: dict[object, SourceFile] = {}
    strays: dict[str, None] = {}
    names = set()
    for source in map(str, sources):
        found = _files_in(source)
        for identity, file in sorted(found, key=lambda entry: entry[1].name):
            # A file that the user named is read, whatever it is called.
            named = len(found) == 1 and os.path.basename(source) == os.path.basename(file.name)
            if identity is None or (
                is_stray(file.name) and not (named and _may_be_text(file.name))
            ):
                strays[without_password(file.path)] = None
            elif identity not in files:
                is_taken = file.name in names
                files[identity] = (
                    file._replace(name=without_password(file.path)) if is_taken else file
                )
                names.add(file.name)
    return list(files.values()), list(strays)


def is_stray(name: str) -> bool:
    """Whether a file in a folder or an archive is, by its name, no part of the corpus."""
    return not _may_be_text(name) or name.endswith("~") or bool(_STRAY.search(name))


def suffix_of(name: str) -> str:
    """The extension in lower case, not counting that of a compressor."""
    stem, dot, suffix = name.lower().rpartition(".")
    return suffix_of(stem) if dot + suffix in COMPRESSED_SUFFIXES else dot + suffix


def _files_in(source: str) -> list[tuple[object, SourceFile]]:
    shown = without_password(source)
    try:
        if is_url(source):
            with reaching(source):
                found = list(_remote(source))
        else:
            found = [entry for entry in _local(source) if not is_own_output(entry[1].path)]
    except OSError as error:
        raise WsdError(f"{error.filename or shown}: {explain(error)}") from None
    if not found:
        raise WsdError(f"There are no files to read in {shown}. Check the path.")
    return found


def _may_be_text(name: str) -> bool:
    return not _NOT_TEXT.fullmatch(suffix_of(name))


# Both listers yield each file with what identifies it, or with None if it cannot be corpus.


def _local(source: str) -> Iterator[tuple[object, SourceFile]]:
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
        root, patterns = _patterns(path, os.path.isdir)
        matches = next(filter(None, (glob.glob(each, recursive=True) for each in patterns)), [])
        outputs: dict[str, bool] = {}
        for match in sorted(map(os.path.abspath, matches)):
            name = match[len(root) :].lstrip(os.sep).replace(os.sep, "/")
            if _within_output(os.path.dirname(match), root, outputs):
                continue
            if os.path.isdir(match):
                yield from _walk(match, name and f"{name}/", seen)
            else:
                yield _local_file(match, name)


def _patterns(pattern: str, is_folder: Callable[[str], bool]) -> tuple[str, list[str]]:
    """The folder that a pattern starts from, and the globs to try in turn.

    Brackets are common in names. They stand for themselves in a folder that exists, and
    elsewhere if nothing matches them as a set of characters.
    """
    root = os.path.dirname(re.split(r"[*?]", pattern)[0])
    while "[" in root and not is_folder(root):
        root = os.path.dirname(root)
    start, rest = root.replace("[", "[[]"), pattern[len(root) :]
    return root, list(dict.fromkeys([start + rest, start + rest.replace("[", "[[]")]))


def _within_output(folder: str, root: str, known: dict[str, bool]) -> bool:
    if folder not in known:
        known[folder] = any(os.path.exists(os.path.join(folder, m)) for m in _OUTPUT_MARKS) or (
            len(folder) > len(root) and _within_output(os.path.dirname(folder), root, known)
        )
    return known[folder]


def _walk(folder: str, prefix: str, seen: set[str]) -> Iterator[tuple[object, SourceFile]]:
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
            yield None, SourceFile(entry.path, prefix + entry.name, 0, "")


def _local_file(path: str, name: str) -> tuple[object, SourceFile]:
    status = os.stat(path)
    identity = (status.st_dev, status.st_ino) if status.st_ino else path
    return identity, SourceFile(path, name, status.st_size, str(status.st_mtime_ns))


def _remote(source: str) -> Iterator[tuple[object, SourceFile]]:
    filesystem, path = filesystem_of(source)
    filesystem.invalidate_cache()
    found: dict[str, Any] = {}
    has_magic = glob.has_magic(path) and not is_http(filesystem)
    if "*" in path or (has_magic and not filesystem.exists(path)):
        root, patterns = _patterns(path, filesystem.isdir)
        matches: Any = next(filter(None, (filesystem.glob(p, detail=True) for p in patterns)), {})
        for match, details in matches.items():
            is_file = details["type"] == "file"
            found |= {match: details} if is_file else filesystem.find(match, detail=True)
        marks = [
            m for mark in _OUTPUT_MARKS for m in filesystem.glob(f"{glob.escape(root)}/**/{mark}")
        ]
    elif (details := filesystem.info(path))["type"] == "file":
        root, found, marks = os.path.dirname(path.partition("?")[0]), {path: details}, []
    else:
        root, found = path.rstrip("/"), filesystem.find(path, detail=True)
        marks = [match for match in found if os.path.basename(match) in _OUTPUT_MARKS]
    outputs = tuple({os.path.dirname(mark) + "/" for mark in marks})
    for match, details in found.items():
        if not match.startswith(outputs) and not match.endswith("/"):
            url, name = url_beside(source, match), match[len(root) :].lstrip("/")
            if is_http(filesystem):
                # A page of links tells nothing of the files, and a query is no part of a name.
                details = details if match == path else filesystem.info(match)
                name = unquote(name.partition("?")[0])
            yield url, SourceFile(url, name, details["size"] or 0, remote_stamp(details))

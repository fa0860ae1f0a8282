"""A store's files, on a disk or in object storage. A path is never read as a glob."""

import os
import shutil
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from wsd_dask.formats.remote import filesystem_of, is_url

Bytes = bytes | memoryview


def read_files(folder: str, names: Sequence[str]) -> list[bytes]:
    if not is_url(folder):
        return [Path(folder, name).read_bytes() for name in names]
    files, path = filesystem_of(folder)
    whole = [None] * len(names)
    contents = files.cat_ranges([f"{path}/{name}" for name in names], whole, whole)
    for content in contents:
        if isinstance(content, Exception):
            raise content
    return list(contents)


def write_files(folder: str, contents: Mapping[str, Bytes]) -> None:
    """Each file takes its place whole, so a task may safely run twice at once."""
    if is_url(folder):
        files, path = filesystem_of(folder)
        files.pipe({f"{path}/{name}": bytes(content) for name, content in contents.items()})
        return
    for name, content in contents.items():
        target = Path(folder, name)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f"{target.name}.{uuid.uuid4().hex}.partial")
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def names_in(folder: str) -> list[str]:
    with suppress(FileNotFoundError, NotADirectoryError):
        if not is_url(folder):
            return os.listdir(folder)
        files, path = filesystem_of(folder)
        files.invalidate_cache()
        children = {child.rstrip("/") for child in files.ls(path, detail=False)} - {path}
        return [child.rsplit("/", 1)[-1] for child in children]
    return []


def delete(url: str, first: str) -> None:
    """Delete a file or folder, starting with the files in it that are called ``first``."""
    files, path = filesystem_of(url)
    files.invalidate_cache()
    inside = [name for name in files.find(path) if not name.endswith("/")]
    for name in sorted(inside, key=lambda name: (not name.endswith(f"/{first}"), len(name))):
        with suppress(FileNotFoundError):
            files.rm_file(name)
    if not is_url(url):
        shutil.rmtree(url, ignore_errors=True)

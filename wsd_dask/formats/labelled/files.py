"""The files of a labelled set, local or remote, and their neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

import fsspec
from fsspec.implementations.local import LocalFileSystem

from wsd_dask.errors import WsdError
from wsd_dask.formats.decoding import read_text
from wsd_dask.formats.streams import decompressed, open_bytes

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


@dataclass(frozen=True)
class File:
    system: fsspec.AbstractFileSystem
    path: PurePosixPath
    encoding: str | None = None
    is_named: bool = field(default=True, compare=False)
    """Whether the user named this very file, rather than a folder or pattern that holds it."""

    def __str__(self) -> str:
        if isinstance(self.system, LocalFileSystem):
            return str(self.path)
        return self.system.unstrip_protocol(str(self.path))

    @property
    def name(self) -> str:
        """The name without any ending for compression."""
        return self.path.stem if self.path.suffix.lower() in _COMPRESSED else self.path.name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def text(self, language: str | None = None) -> str:
        return read_text(str(self), encoding=self.encoding, language=language)

    def lines(self, language: str | None = None) -> list[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        numbered = enumerate(self.text(language).split("\n"), 1)
        return [(number, line) for number, line in numbered if line.strip()]

    def head(self) -> str:
        with open_bytes(str(self)) as stream:
            return decompressed(stream).read(65536).decode("utf-8-sig", "ignore")

    def beside(self, name: str) -> "File | None":
        """The file of this name in the same folder, compressed or not."""
        paths = (self.path.with_name(name + ending) for ending in ("", *_COMPRESSED))
        return next((replace(self, path=p) for p in paths if self.system.isfile(str(p))), None)

    def nearby(self, pattern: str) -> list["File"]:
        """The matching files in the same folder, and then those in the folder above."""
        return [
            replace(self, path=PurePosixPath(path))
            for folder in self.path.parents[:2]
            for path in sorted(self.system.glob(f"{folder}/{pattern}"))
        ]


def find_files(sources: Sequence[str | Path], encoding: str | None = None) -> Iterator[File]:
    """The files that paths, folders, patterns and stems (``train`` for ``train.sent``) name."""
    for source in sources:
        system, path = fsspec.url_to_fs(str(source))
        if system.isfile(path):
            yield File(system, PurePosixPath(path), encoding)
            continue
        matches = [path] if system.isdir(path) else system.glob(path) or system.glob(f"{path}.*")
        if not matches:
            raise WsdError(f"{source} does not exist. Check the path.")
        for match in sorted(matches):
            for found in _walk(system, match):
                yield File(system, PurePosixPath(found), encoding, is_named=False)


def _walk(system: fsspec.AbstractFileSystem, path: str) -> Iterator[str]:
    if not system.isdir(path):
        yield path
        return
    for child in sorted(system.ls(path, detail=False)):
        name = PurePosixPath(child).name
        # Hidden files, a spreadsheet's locks and numbered backups are never data.
        if child != path and not name.startswith((".", "~$", "__MACOSX")) and name[-1] != "~":
            yield from _walk(system, child)

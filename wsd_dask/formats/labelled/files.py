"""The files of a labelled set, local or remote, and their neighbours."""

import glob
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath

from wsd_dask.errors import WsdError
from wsd_dask.formats import remote, streams
from wsd_dask.formats.corpus.listing import is_stray, list_files
from wsd_dask.formats.decoding import read_head, read_text
from wsd_dask.formats.labelled.records import OWN_COLUMNS, SYNONYMS
from wsd_dask.formats.tables import find_header, is_workbook, table_text

_LONGEST_NAME = 255


@dataclass(frozen=True)
class LabelledFile:
    location: str
    encoding: str | None = None
    is_named: bool = field(default=True, compare=False)
    """Whether the user named this very file, rather than a folder or pattern that holds it."""

    def __str__(self) -> str:
        return self.location

    @cached_property
    def path(self) -> PurePath:
        """For its names alone, and without any ending for compression."""
        path = PurePath(self.location)
        return path.with_suffix("") if path.suffix.lower() in streams.COMPRESSED_SUFFIXES else path

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def folder_name(self) -> str:
        is_url = remote.is_url(self.location)
        return (self.path if is_url else Path(self.location).absolute()).parent.name

    def text(self, language: str | None = None) -> str:
        return read_text(self.location, encoding=self.encoding, language=language)

    @cached_property
    def table_text(self) -> str:
        def has_header(sheet: str) -> bool:
            return find_header(sheet, _names_labels, SYNONYMS) is not None

        return table_text(self.location, encoding=self.encoding, is_wanted=has_header)

    def lines(self, language: str | None = None) -> list[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        numbered = enumerate(self.text(language).split("\n"), 1)
        return [(number, line) for number, line in numbered if line.strip()]

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format. Any fault is left for its reader to report."""
        if is_workbook(self.path):
            with suppress(WsdError):
                return self.table_text[: streams.HEAD_BYTES]
        return read_head(self.location, self.encoding)

    def beside(self, name: str) -> "LabelledFile | None":
        """The file of this name in the same folder, compressed or not."""
        found = self.matching(f"{glob.escape(name)}*")
        return next((file for file in found if file.path.name == name), None)

    def matching(self, pattern: str, *, up: int = 0) -> list["LabelledFile"]:
        """The files that fit a pattern, in the same folder or ``up`` folders above."""
        if not remote.is_url(self.location):
            folder = Path(self.location).absolute().parents[: up + 1][-1]
            locations = [str(path) for path in folder.glob(pattern) if path.is_file()]
        else:
            system, path = remote.filesystem_of(self.location)
            matches = system.glob(f"{path.rsplit('/', up + 1)[0]}/{pattern}")
            locations = [remote.url_beside(self.location, match) for match in matches]
        return [replace(self, location=location) for location in sorted(locations)]


def _names_labels(names: Collection[str]) -> bool:
    return not set(OWN_COLUMNS).isdisjoint(names)


def find_files(
    sources: Sequence[str | Path], encoding: str | None = None
) -> Iterator[LabelledFile]:
    """The files that paths, folders, patterns and stems (``train`` for ``train.sent``) name."""
    for source in map(str, sources):
        if " " in source and (
            "\n" in source or len(PurePath(source).name.encode()) > _LONGEST_NAME
        ):
            raise WsdError(
                f"'{source[:40]}…' is text, not a path. Give each text in a dict with its word."
            )
        try:
            files, _ = list_files([source])
        except WsdError as error:
            try:
                files, _ = list_files([f"{source}.*"])
            except WsdError:
                raise error from None
        for file in files:
            is_named = len(files) == 1 and file.name == PurePath(source).name
            yield LabelledFile(file.path, encoding, is_named and not is_stray(file.name))

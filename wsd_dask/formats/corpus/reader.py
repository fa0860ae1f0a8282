"""What a format's module provides: a `Reader`, which turns a `Chunk` into documents."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.records import Documents

LINE_END = re.compile(rb"\n")
BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")


class Settings(NamedTuple):
    """Everything but the bytes that decides what is read. See `ReadingOptions`."""

    language: str
    encoding: str | None
    format: str | None
    split: str
    text_field: str | None
    id_field: str | None
    date_field: str | None
    date_order: str | None
    skip_bad: bool


class Document(NamedTuple):
    """One row of `Documents`."""

    id: str
    text: str
    title: str = ""
    date: str = ""
    pieces: Sequence[str] | None = None
    tags: Sequence[str] | None = None


class Damage(NamedTuple):
    """Something left out, as "file, line N: why". Unless harmless, it needs ``skip_bad``."""

    message: str
    harmless: bool = False


Item: TypeAlias = Document | Documents | Damage


class UnreadableError(Exception):
    """The rest of a file cannot be read. The message says why, and what to do."""


@dataclass
class Chunk:
    """Whole records of one file, in UTF-8. Lines count from 0 within the chunk."""

    data: bytes
    path: str
    name: str
    count_earlier_lines: Callable[[], int]
    """Called only for a message or a missing id: in the middle of a file it takes some reading."""

    unit: str = "line"
    _counted: tuple[int, int] = (0, 0)

    @cached_property
    def first_line(self) -> int:
        return self.count_earlier_lines() + 1

    @cached_property
    def text(self) -> str:
        """The data with LF line ends, for formats whose offsets do not refer to the file."""
        text = self.data.decode()
        return text.replace("\r\n", "\n") if "\r" in text else text

    def line_at(self, offset: int) -> int:
        """The line of an offset in `text`. Cheap as long as offsets rise."""
        start, line = self._counted if offset >= self._counted[0] else (0, 0)
        self._counted = offset, line + self.text.count("\n", start, offset)
        return self._counted[1]

    def id_at(self, line: int) -> str:
        return f"{self.name}:{self.first_line + line}"

    def damage(self, line: int, why: str) -> Damage:
        return Damage(f"{self.path}, {self.unit} {self.first_line + line}: {why}")

    def date(self, line: int, written: str, order: str | None) -> str:
        try:
            return iso_date(written, order)
        except ValueError as error:
            raise WsdError(self.damage(line, str(error)).message) from None


class Reader:
    """Reads one file. ``head`` is how the file starts, in any encoding that extends ASCII."""

    boundary: re.Pattern[bytes] | None = None
    """The file may be cut at the end of any match. Without it, the file is one record."""

    def __init__(self, head: bytes, settings: Settings) -> None:
        self.settings = settings

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        raise NotImplementedError

    def cut(self, data: bytes, at: int, start: int = 0) -> int | None:
        """Where the first record past ``at`` starts. Some formats count from one at ``start``."""
        match = self.boundary and self.boundary.search(data, at)
        return match.end() if match else None

    def read(self, chunk: Chunk) -> Iterator[Item]:
        raise NotImplementedError

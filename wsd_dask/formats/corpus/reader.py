"""What a format's module provides: a `FormatReader`, which turns a `Chunk` into documents."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, TypeAlias

from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.decoding import codec_name
from wsd_dask.formats.records import Documents
from wsd_dask.formats.streams import HEAD_BYTES
from wsd_dask.options.declare import listed
from wsd_dask.options.reading import ReadingOptions

LINE_END = re.compile(rb"\n")
BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")

_ALWAYS_KEPT = ("text", "id", "title", "date", "source")


class ReadingSettings(NamedTuple):
    """Everything but the bytes that decides what is read. See `ReadingOptions`."""

    language: str
    encoding: str | None
    format: str | None
    split: str | None
    text_field: str | None
    id_field: str | None
    date_field: str | None
    date_order: str | None
    skip_bad: bool
    kept_fields: tuple[str, ...]
    """The names in `Documents.fields`: ``source``, and then those of ``--keep-field``."""

    @classmethod
    def of(cls, options: ReadingOptions, language: str) -> "ReadingSettings":
        asked = (name for name in listed(options.keep_field) if name.lower() not in _ALWAYS_KEPT)
        return cls(
            language,
            options.encoding and codec_name(options.encoding),
            options.format,
            options.split,
            options.text_field,
            options.id_field,
            options.date_field,
            options.date_order,
            bool(options.skip_bad),
            ("source", *dict.fromkeys(asked)),
        )


class Origin(NamedTuple):
    """A file or an archive's member."""

    path: str  # for messages
    name: str  # for documents with no id or source of their own
    date: str = ""  # from the name, for documents with no date of their own


class ParsedDocument(NamedTuple):
    """One row of `Documents`."""

    id: str
    text: str
    title: str = ""
    date: str = ""
    fields: Mapping[str, str] | None = None
    pieces: Sequence[str] | None = None
    tags: Sequence[str] | None = None


class Damage(NamedTuple):
    """Something left out, as "file, line N: why". Unless harmless, it needs ``skip_bad``."""

    message: str
    harmless: bool = False


class Choice(NamedTuple):
    """Something decided about a file without asking, of which the user should be told."""

    what: str
    path: str


Parsed: TypeAlias = ParsedDocument | Documents | Damage | Choice


class Unparsed(Protocol):
    """Whole documents of one file. Fetching them is cheap, and the work lies in `parse`."""

    @property
    def origin(self) -> Origin: ...

    @property
    def size(self) -> int: ...

    def parse(self) -> Iterator[Parsed]: ...


class UnreadableError(Exception):
    """The rest of a file cannot be read. The message says why, and what to do."""


@dataclass
class Chunk:
    """Whole records of one file, in UTF-8. Lines count from 0 within the chunk."""

    data: bytes
    origin: Origin
    count_earlier_lines: Callable[[], int] = int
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
        return f"{self.origin.name}:{self.first_line + line}"

    def damage(self, line: int, why: str) -> Damage:
        return Damage(f"{self.origin.path}, {self.unit} {self.first_line + line}: {why}")

    def date(self, line: int, written: str, order: str | None) -> str:
        try:
            return iso_date(written, order)
        except ValueError as error:
            raise WsdError(self.damage(line, str(error)).message) from None


class FormatReader:
    """Reads one file. ``head`` is how the file starts, in any encoding that extends ASCII."""

    head_bytes = HEAD_BYTES
    """How much of the file the constructor needs to see."""

    boundary: re.Pattern[bytes] | None = None
    """The file may be entered anywhere, and cut at the end of the next match."""

    choice: str | None = None
    """What the constructor decided about the file, as in `Choice`."""

    def __init__(self, head: bytes, settings: ReadingSettings) -> None:
        self.settings = settings

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        raise NotImplementedError

    @property
    def is_one_record(self) -> bool:
        return self.boundary is None

    def cut(self, data: bytes, at: int, start: int = 0) -> int | None:
        """Where the first record past ``at`` starts. Some formats count from one at ``start``."""
        match = self.boundary and self.boundary.search(data, at)
        return match.end() if match else None

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        raise NotImplementedError

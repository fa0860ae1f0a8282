"""CSV and TSV with a header row."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from wsd_dask.formats.corpus.fields import (
    SAMPLE_ROWS,
    document_of,
    find_fields,
    long_text_column,
    names_for,
    text_choice,
)
from wsd_dask.formats.corpus.reader import (
    Chunk,
    FormatReader,
    Parsed,
    ReadingSettings,
    UnreadableError,
)
from wsd_dask.formats.decoding import decode_head
from wsd_dask.formats.tables import Header, column_name, find_header, row_pattern, split_rows

_TITLE_LINES = 10
_LONGEST_NAME = 30


class Delimited(FormatReader):
    """It has no `boundary`: a line end may lie within a quoted cell."""

    head_bytes = 4 << 20

    def __init__(self, head: bytes, settings: ReadingSettings) -> None:
        super().__init__(head, settings)
        if len(head) == self.head_bytes and b"\n" not in head:
            raise UnreadableError(f"its first row is over {len(head) >> 20} MB. Drop some columns.")
        self.header = self._find_header(decode_head(head, settings.encoding, settings.language))
        names = self.header.names
        try:
            fields = find_fields(tuple(names), self.settings)
        except LookupError as error:
            raise UnreadableError(str(error)) from None
        if names.count(fields["text"].name) > 1:
            raise UnreadableError(f"two columns are named '{fields['text'].name}'. Rename one.")
        self.columns = {role: names.index(at.name) for role, at in fields.items() if not at.keys}

    @staticmethod
    def recognizes(suffix: str, head: bytes) -> bool:
        return suffix in (".csv", ".tsv")

    @property
    def is_one_record(self) -> bool:
        return False

    def cut(self, data: bytes, at: int, start: int = 0) -> int | None:
        end, pattern = start, row_pattern(self.header.separator)
        while row := pattern.match(data, end):
            if (end := row.end()) > at:
                return end
        return None

    def read(self, chunk: Chunk) -> Iterator[Parsed]:
        rows = split_rows(chunk.data.decode(), self.header.separator, len(self.header.names))
        return self.read_rows(rows, chunk)

    def read_rows(
        self, rows: Iterable[tuple[int, list[str], bool]], chunk: Chunk
    ) -> Iterator[Parsed]:
        """Rows as `split_rows` gives them."""
        width = len(self.header.names)
        for line, cells, is_unclosed in rows:
            if chunk.first_line + line <= self.header.line + 1 or not any(map(str.strip, cells)):
                continue
            if is_unclosed and self.header.separator != "\t":
                why = 'a double quote does not close its cell. Write each one inside a cell as "".'
                yield chunk.damage(line, why)
            elif len(cells) <= self.columns["text"] or any(map(str.strip, cells[width:])):
                why = (
                    f"the row has {len(cells)} cells, but the header has {width}. Check its quotes."
                )
                yield chunk.damage(line, why)
            elif not self._repeats_header(cells):
                values = {role: cells[at] for role, at in self.columns.items() if at < len(cells)}
                yield document_of(values, chunk, line, self.settings)

    def _find_header(self, text: str) -> Header:
        """The row that names the text's column, or else the one above the one long column."""
        usual = names_for(self.settings)["text"]
        wanted = set(map(column_name, usual))
        named = find_header(text, lambda names: not wanted.isdisjoint(names))
        if named and (named.line == 0 or self.settings.text_field):
            return named
        guess = None if self.settings.text_field else _header_above_long_column(text)
        if guess and not _is_header(named, *guess):
            header, name = guess
            self.settings, self.choice = self.settings._replace(text_field=name), text_choice(name)
            return header
        if named is None:
            raise UnreadableError(
                f"no header row has the column '{usual[0]}'; the file starts "
                f"with {text.lstrip()[:60].strip()!r}. Name the column with --text-field."
            )
        return named

    def _repeats_header(self, cells: list[str]) -> bool:
        text, names = cells[self.columns["text"]], self.header.names
        is_name = len(text) < 50 and column_name(text) == names[self.columns["text"]]
        return is_name and list(map(column_name, cells)) == names


def _header_above_long_column(text: str) -> tuple[Header, str] | None:
    for header in _headers_by_shape(text):
        if name := long_text_column(_rows_below(header, text)):
            # Without a header, the first row's text would be taken for its column's name.
            return (header, name) if len(name) <= _LONGEST_NAME else None
    return None


def _headers_by_shape(text: str) -> list[Header]:
    """The first rows that are mostly filled and as wide as those below them."""
    lines = enumerate(text.split("\n", _TITLE_LINES)[:_TITLE_LINES])
    rows = ((number, find_header(line, _is_mostly_filled)) for number, line in lines)
    headers = [replace(row, line=number) for number, row in rows if row]
    if fitting := [header for header in headers if _rows_below(header, text)]:
        return fitting[:2]  # The first may only group the columns.
    only_column = find_header(text, any)
    return [replace(only_column, separator=",")] if only_column else []


def _is_mostly_filled(names: Collection[str]) -> bool:
    return len(names) > 1 and 2 * sum(map(bool, names)) >= len(names)


def _rows_below(header: Header, text: str) -> list[dict[str, str]]:
    """The first rows by column name, or none unless most are as wide as the header."""
    width = len(header.names)
    rows = split_rows(text.split("\n", header.line)[-1], header.separator, width)
    filled = [row.cells for row in islice(rows, 1, SAMPLE_ROWS) if any(row.cells)]
    fitting = [dict(zip(header.names, row, strict=True)) for row in filled if len(row) == width]
    return fitting if 2 * len(fitting) >= len(filled) else []


def _is_header(named: Header | None, by_shape: Header, long_column: str) -> bool:
    """Whether a row with a cell such as "Article" is a header, rather than data below another."""
    if named is None or named.line <= by_shape.line or len(by_shape.names) == 1:
        return named is not None
    cells = dict(zip(by_shape.names, named.names, strict=False))
    return len(named.names) == len(by_shape.names) and len(cells[long_column]) <= _LONGEST_NAME

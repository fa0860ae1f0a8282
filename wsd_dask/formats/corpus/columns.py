"""Arrow columns as documents, with no Python object for each row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.fields import (
    SAMPLE_ROWS,
    FieldPath,
    document_of,
    lacks_text_name,
    long_text_column,
)
from wsd_dask.formats.corpus.reader import Choice, Chunk, Origin, Parsed, ReadingSettings
from wsd_dask.formats.records import Documents

_UNIX_SECONDS = range(2 * 10**8, 10**10)
_TIME_OF_DAY = r"T\d\d:.*| \d\d:[\d:.]*Z?$"


@dataclass(frozen=True)
class UnparsedRows:
    batch: pa.RecordBatch
    fields: Mapping[str, FieldPath]
    place: Chunk
    settings: ReadingSettings
    choice: str | None = None

    @property
    def origin(self) -> Origin:
        return self.place.origin

    @property
    def size(self) -> int:
        return self.batch.nbytes

    def parse(self) -> Iterator[Parsed]:
        if self.choice:
            yield Choice(self.choice, self.origin.path)
        try:
            columns = {role: _column_at(self.batch, path) for role, path in self.fields.items()}
            yield documents_of(columns, self.place, self.settings)
        except (ValueError, LookupError, pa.ArrowException):
            yield from map(self._parse_row, range(len(self.batch)))

    def _parse_row(self, row: int) -> Parsed:
        try:
            values = {
                role: path.within(self.batch[path.name][row].as_py())
                for role, path in self.fields.items()
            }
            return document_of(values, self.place, row, self.settings)
        except UnicodeDecodeError:
            return self.place.damage(row, "the bytes are not valid UTF-8. Repair them.")


def with_text_column(rows: pa.Table | pa.RecordBatch, settings: ReadingSettings) -> ReadingSettings:
    """The settings, naming the one long text column if no column has a usual name."""
    if not lacks_text_name(rows.schema.names, settings):
        return settings
    return settings._replace(text_field=long_text_column(rows[:SAMPLE_ROWS].to_pylist()))


def documents_of(
    columns: Mapping[str, pa.Array], chunk: Chunk, settings: ReadingSettings
) -> Documents:
    """`document_of` for whole columns, a row a line. ValueError if a row needs a closer look."""
    rows = len(columns["text"])

    def trimmed(role: str) -> pa.Array:
        return pc.utf8_trim_whitespace(_strings(columns.get(role, pa.nulls(rows))))

    ids = trimmed("id")
    if pc.any(missing := pc.equal(ids, "")).as_py():
        lines = _strings(pa.array(range(chunk.first_line, chunk.first_line + rows), pa.int64()))
        made_up = pc.utf8_replace_slice(lines, 0, 0, f"{chunk.origin.name}:")
        ids = pc.if_else(missing, made_up, ids)
    dates = _iso_dates(columns.get("date", pa.nulls(rows)), settings.date_order)
    fields = {name: trimmed(name) for name in settings.kept_fields}
    return Documents(ids, _strings(columns["text"]), trimmed("title"), dates, fields=fields)


def _iso_dates(column: pa.Array, order: str | None) -> pa.Array:
    """Times of day are dropped first, so that each day is parsed once."""
    if column.type == pa.int64() and column.null_count < len(column):
        first, last = pc.min(column).as_py(), pc.max(column).as_py()
        for unit in (1, 1000):
            if first // unit in _UNIX_SECONDS and last // unit in _UNIX_SECONDS:
                column = pc.multiply(pc.divide(column, 86_400 * unit), 86_400 * unit)
    spellings = pc.dictionary_encode(pc.replace_substring_regex(_strings(column), _TIME_OF_DAY, ""))
    days = [iso_date(date, order) for date in spellings.dictionary.to_pylist()]
    return pa.array(days, pa.large_string()).take(spellings.indices)


def _column_at(batch: pa.RecordBatch, path: FieldPath) -> pa.Array:
    column = batch[path.name]
    return pc.struct_field(column, list(path.keys)) if path.keys else column


def _strings(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        raise ValueError("Arrow would write a large number with an exponent")
    strings = column.cast(pa.large_string())
    strings.validate(full=True)
    return strings.fill_null("") if strings.null_count else strings

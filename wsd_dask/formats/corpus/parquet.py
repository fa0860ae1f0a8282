"""Parquet. Being no text, it has no `FormatReader`: its rows come in batches from Arrow."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from wsd_dask.formats.corpus.columns import UnparsedRows, with_text_column
from wsd_dask.formats.corpus.fields import SAMPLE_ROWS, find_fields, lacks_text_name, text_choice
from wsd_dask.formats.corpus.reader import Chunk, Origin, ReadingSettings, UnreadableError

MAGIC = b"PAR1"
_MOST_ROWS = 4096


def group_sizes(file: Any) -> list[int]:
    """The bytes in each row group, unpacked."""
    metadata = _open(file).metadata
    return [metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)]


def read_rows(
    file: Any, origin: Origin, settings: ReadingSettings, size: int, groups: range | None = None
) -> Iterator[UnparsedRows]:
    """The rows of these groups, or of all, in batches well below ``size`` bytes."""
    try:
        yield from _batches(_open(file), origin, settings, size, groups)
    except pa.ArrowException as error:
        raise OSError(error) from None


def _batches(
    table: Any, origin: Origin, settings: ReadingSettings, size: int, groups: range | None
) -> Iterator[UnparsedRows]:
    metadata, names, choice = table.metadata, tuple(table.schema_arrow.names), None
    if lacks_text_name(names, settings) and metadata.num_rows:
        settings = with_text_column(next(table.iter_batches(SAMPLE_ROWS)), settings)
        choice = settings.text_field and text_choice(settings.text_field)
    try:
        fields = find_fields(names, settings)
    except LookupError as error:
        raise UnreadableError(str(error)) from None
    columns = list({path.name for path in fields.values()})
    groups = groups or range(metadata.num_row_groups)
    done = sum(metadata.row_group(group).num_rows for group in range(groups.start))
    for group in groups:
        about = metadata.row_group(group)
        rows = about.num_rows * (size // 8) // max(about.total_byte_size, 1)
        for batch in table.iter_batches(min(max(rows, 1), _MOST_ROWS), [group], columns, False):
            place = Chunk(b"", origin, partial(int, done), unit="row")
            yield UnparsedRows(batch, fields, place, settings, choice)
            done += len(batch)


def _open(file: Any) -> Any:
    import pyarrow.parquet

    try:
        return pyarrow.parquet.ParquetFile(
            file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
        )
    except pa.ArrowException as error:
        raise OSError(error) from None

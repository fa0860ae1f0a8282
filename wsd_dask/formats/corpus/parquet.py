"""Parquet. Being no text, it has no `Reader`: its rows come in batches from Arrow."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from wsd_dask.formats.corpus.fields import document_of, documents_of, find_fields
from wsd_dask.formats.corpus.reader import Chunk, Item, Settings, UnreadableError

MAGIC = b"PAR1"


@dataclass(frozen=True)
class Rows:
    columns: dict[str, pa.Array]
    place: Chunk
    settings: Settings

    @property
    def size(self) -> int:
        return sum(column.nbytes for column in self.columns.values())

    def read(self) -> Iterator[Item]:
        try:
            yield documents_of(self.columns, self.place, self.settings)
        except (ValueError, pa.ArrowException):
            yield from map(self._read_row, range(len(self.columns["text"])))

    def _read_row(self, row: int) -> Item:
        try:
            values = {role: column[row].as_py() for role, column in self.columns.items()}
            values = {k: v.decode() if isinstance(v, bytes) else v for k, v in values.items()}
        except UnicodeDecodeError:
            return self.place.damage(row, "the bytes are not valid UTF-8. Repair them.")
        return document_of(values, self.place, row, self.settings)


def group_sizes(file: Any) -> list[int]:
    """The bytes in each row group, unpacked."""
    metadata = _open(file).metadata
    return [metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)]


def read_rows(
    file: Any, path: str, name: str, settings: Settings, size: int, groups: range | None = None
) -> Iterator[Rows]:
    """The rows of these groups, or of all, in batches well below ``size`` bytes."""
    table = _open(file)
    metadata = table.metadata
    try:
        fields = find_fields(tuple(table.schema_arrow.names), settings)
    except LookupError as error:
        raise UnreadableError(str(error)) from None
    groups = groups or range(metadata.num_row_groups)
    done = sum(metadata.row_group(group).num_rows for group in range(groups.start))
    for group in groups:
        about = metadata.row_group(group)
        rows = about.num_rows * (size // 8) // max(about.total_byte_size, 1)
        columns = list(set(fields.values()))
        try:
            for batch in table.iter_batches(min(max(rows, 1), 4096), [group], columns, False):
                place = Chunk(b"", path, name, partial(int, done), unit="row")
                yield Rows({role: batch[name] for role, name in fields.items()}, place, settings)
                done += len(batch)
        except pa.ArrowException as error:
            raise OSError(error) from None


def _open(file: Any) -> Any:
    import pyarrow.parquet

    try:
        return pyarrow.parquet.ParquetFile(
            file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
        )
    except pa.ArrowException as error:
        raise OSError(error) from None

"""Writing a table as CSV, TSV or Excel."""

import codecs
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wsd_dask.formats.output import output_file
from wsd_dask.formats.tables.escaping import LinePart, csv_cells, escaped, is_number, line_bytes
from wsd_dask.formats.tables.workbooks import write_workbook

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

_ROWS_AT_ONCE = 1 << 16


def write_table(
    path: str | Path,
    rows: Iterable[Mapping[str, Any]] | pa.Table,
    *,
    columns: Sequence[str] = (),
    keep_earlier: bool = True,
) -> None:
    """Write a table, ``columns`` first. The path's extension chooses tabs or Excel."""
    if isinstance(rows, pa.Table):
        table = rows
    else:
        records = list(rows)
        keys = dict.fromkeys(key for record in records for key in record)
        table = pa.table({key: _column([record.get(key) for record in records]) for key in keys})
    names = list(dict.fromkeys([*columns, *table.column_names]))
    absent = pa.nulls(len(table), pa.string())
    table = pa.table({n: table[n] if n in table.column_names else absent for n in names})
    with output_file(path, keep_earlier=keep_earlier) as draft:
        write_batches(draft, names, table.to_batches(_ROWS_AT_ONCE))


def _column(values: list[Any]) -> pa.Array:
    """Numbers stay numbers. Anything else, or a mixture, is text."""
    try:
        if is_number(column := pa.array(values)):
            return column
    except (pa.ArrowException, OverflowError):
        pass
    return pa.array([None if value is None else str(value) for value in values], pa.large_string())


def write_batches(
    path: Path, names: Sequence[str], batches: Iterable[pa.RecordBatch], *, marked: bool = False
) -> int:
    """Stream batches into one table, and return the number of rows.

    Text beyond ASCII gets a byte-order mark, without which Excel would misread it. A ``marked``
    file gets one in any case.
    """
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return write_workbook(path, names, batches)
    separator = "\t" if suffix == ".tsv" else ","
    titles = csv_cells(pa.array(names, pa.large_string())).to_pylist()
    header = f"{separator.join(titles)}\n".encode()
    marked = marked or not header.isascii()
    rows = 0
    with path.open("w+b") as output:
        output.write(codecs.BOM_UTF8 * marked + header)
        for batch in filter(len, batches):
            lines = line_bytes(_line_parts(batch, separator), len(batch))
            if not marked and np.max(lines) >= 0x80:
                _put_mark_first(output)
                marked = True
            output.write(lines)
            rows += len(batch)
    return rows


def _line_parts(batch: pa.RecordBatch, separator: str) -> list[LinePart]:
    parts: list[LinePart] = []
    for column in batch.columns:
        cells = column.cast(pa.large_string()) if is_number(column) else escaped(column, csv_cells)
        parts += [cells if isinstance(cells, str) else cells.fill_null(""), separator]
    return [*parts[:-1], "\n"]


def _put_mark_first(output: Any) -> None:
    with tempfile.TemporaryFile(dir=Path(output.name).parent) as so_far:
        output.seek(0)
        shutil.copyfileobj(output, so_far)
        so_far.seek(0)
        output.seek(0)
        output.write(codecs.BOM_UTF8)
        shutil.copyfileobj(so_far, output)

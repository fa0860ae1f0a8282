"""Writing tags. Lines are put together in Arrow, a column at a time."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.keys import DISCOVERED, ORIGIN_COLUMN, is_numbered_sense
from wsd_dask.formats.output import output_file
from wsd_dask.formats.tables import TABLE_SUFFIXES, write_batches
from wsd_dask.formats.tables.escaping import (
    CONTROLS,
    LinePart,
    escaped,
    is_number,
    join_parts,
    line_bytes,
    rewrite_some,
)

_SUFFIXES = (".jsonl", ".parquet", *TABLE_SUFFIXES, ".key")
_SCHEMA = pa.schema(
    {"id": pa.string(), "word": pa.string(), "sense": pa.string(), "probability": pa.float64()}
)
_ROWS_AT_ONCE = 1 << 16
_DECIMALS = 6
_DISTINCT_COLUMNS = {"id", "probability", "start", "end", "left", "right", "evidence"}


def check_tag_path(path: str | Path) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise WsdError(
            f"Tags cannot be written to {path}. End it in one of {', '.join(_SUFFIXES)}."
        )


def write_tags(path: str | Path, tables: Iterable[pa.Table], *, keep_earlier: bool = True) -> int:
    """Stream tables with the same columns into one file, and return the number of rows.

    A column may hold numbers, text, or a map from each sense to its probability. Parquet
    also takes vectors.
    """
    check_tag_path(path)
    suffix = Path(path).suffix.lower()
    with output_file(path, keep_earlier=keep_earlier) as draft:
        rest = _batches(tables)
        first = next(rest)
        batches, names = chain([first], rest), first.column_names
        if suffix == ".parquet":
            return _write_parquet(draft, _plain(first).schema, map(_plain, batches))
        if suffix in TABLE_SUFFIXES:
            cells = map(_with_weights_as_text, batches)
            return write_batches(draft, names, cells, marked="keyword" in names)
        lines_of = _json_lines if suffix == ".jsonl" else _key_lines
        rows = 0
        with draft.open("wb") as output:
            for batch in filter(len, batches):
                lines = lines_of(batch)
                if suffix == ".key" and not output.tell():
                    output.write(bytes(lines).replace(b"\n", _origin_comment(batch) + b"\n", 1))
                else:
                    output.write(lines)
                rows += len(batch)
        return rows


def _batches(tables: Iterable[pa.Table]) -> Iterator[pa.RecordBatch]:
    """The rows in small batches, with their floats rounded. If there are none, one empty batch."""
    schema, is_empty = _SCHEMA, True
    for table in tables:
        schema, is_empty = table.schema, is_empty and not len(table)
        for batch in filter(len, table.to_batches(_ROWS_AT_ONCE)):
            yield _each_column(batch, _rounded)
    if is_empty:
        yield _each_column(pa.RecordBatch.from_pylist([], schema), _rounded)


def _each_column(batch: pa.RecordBatch, change: Callable[[pa.Array], pa.Array]) -> pa.RecordBatch:
    return pa.record_batch([*map(change, batch.columns)], batch.column_names)


def _rounded(column: pa.Array) -> pa.Array:
    is_float = pa.types.is_floating(column.type)
    return pc.round(column.cast(pa.float64()), _DECIMALS) if is_float else column


def _plain(batch: pa.RecordBatch) -> pa.RecordBatch:
    """With one type for each kind of column, however the batch was encoded."""

    def plain(column: pa.Array) -> pa.Array:
        if pa.types.is_nested(column.type) or pa.types.is_floating(column.type):
            return column
        return column.cast(pa.int64() if is_number(column) else pa.large_string())

    return _each_column(batch, plain)


def _write_parquet(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> int:
    import pyarrow.parquet as pq

    rows = 0
    repeated = [name for name in schema.names if name not in _DISTINCT_COLUMNS]
    with pq.ParquetWriter(path, schema, compression="zstd", use_dictionary=repeated) as writer:
        for batch in batches:
            writer.write_batch(batch)
            rows += len(batch)
    return rows


def _json_lines(batch: pa.RecordBatch) -> memoryview:
    parts: list[LinePart] = []
    for name, column in zip(batch.column_names, batch.columns, strict=True):
        parts += [", " if parts else "{", json.dumps(name, ensure_ascii=False), ": "]
        value = _json_value(column)
        may_be_null = any(not isinstance(part, str) and part.null_count for part in value)
        parts += [join_parts(*value).fill_null("null")] if may_be_null else value
    return line_bytes([*parts, "}\n"], len(batch))


def _json_value(column: pa.Array) -> list[LinePart]:
    if pa.types.is_map(column.type):
        items = _joined_items(column, lambda s, w: ['"', _json_text(s), '": ', w], ", ")
        return ["{", items, "}"]
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_finite(column), column, None)
    if is_number(column):
        return [column.cast(pa.large_string())]
    return ['"', escaped(column, _json_text), '"']


def _json_text(strings: pa.Array) -> pa.Array:
    def escape(risky: pa.Array) -> pa.Array:
        texts = [json.dumps(text, ensure_ascii=False)[1:-1] for text in risky.to_pylist()]
        return pa.array(texts, risky.type)

    return rewrite_some(strings, escape, holding=b'"\\' + CONTROLS)


def _joined_items(
    graded: pa.Array, item: Callable[[pa.Array, pa.Array], list[LinePart]], separator: str
) -> pa.Array:
    """Each row's map as one string. ``item`` spells the senses with their weights."""
    offsets = graded.offsets
    within = slice(offsets[0].as_py(), offsets[-1].as_py())
    senses, weights = graded.keys[within], _rounded(graded.items[within])
    weights = pc.if_else(pc.is_finite(weights), weights, 0.0).fill_null(0.0)
    items = join_parts(*item(senses.cast(pa.large_string()), weights.cast(pa.large_string())))
    rows = pa.ListArray.from_arrays(pc.subtract(offsets, offsets[0]), items, mask=graded.is_null())
    return pc.binary_join(rows, pa.scalar(separator, pa.large_string()))


def _weighted_senses(graded: pa.Array) -> pa.Array:
    return _joined_items(graded, lambda senses, weights: [_key_text(senses), "/", weights], " ")


def _with_weights_as_text(batch: pa.RecordBatch) -> pa.RecordBatch:
    return _each_column(batch, lambda c: _weighted_senses(c) if pa.types.is_map(c.type) else c)


def _key_lines(batch: pa.RecordBatch) -> memoryview:
    if batch["sense"].null_count:
        batch = batch.filter(batch["sense"].is_valid())
    word, name = escaped(batch["word"], _key_text), escaped(batch["id"], _key_text)
    answers = escaped(batch["sense"], _key_sense)
    if "senses" in batch.column_names and pa.types.is_map(batch["senses"].type):
        weighted = _weighted_senses(batch["senses"])
        answers = pc.if_else(pc.not_equal(weighted.fill_null(""), ""), weighted, answers)
    return line_bytes([word, " ", name, " ", answers, "\n"], len(batch))


def _key_text(strings: pa.Array) -> pa.Array:
    def join_words(risky: pa.Array) -> pa.Array:
        return pc.replace_substring_regex(risky, r"[\s\pZ]", "_")

    # The last three bytes begin the blanks beyond ASCII.
    return rewrite_some(strings, join_words, holding=b" " + CONTROLS + b"\xc2\xe2\xe3")


def _key_sense(senses: pa.Array) -> pa.Array:
    """A sense that ends as a weight would is given a real weight."""

    def weigh(risky: pa.Array) -> pa.Array:
        return pc.replace_substring_regex(risky, r"(/[\d.]+)$", r"\1/1")

    return rewrite_some(_key_text(senses), weigh, holding=b"/")


def _origin_comment(batch: pa.RecordBatch) -> bytes:
    """A key has no column for the origin, so it says so in a comment where names would mislead."""
    for tag in batch.filter(batch["sense"].is_valid())[:1].to_pylist():
        origin = tag.get(ORIGIN_COLUMN)
        if origin and is_numbered_sense(tag["word"], tag["sense"]) != (origin == DISCOVERED):
            return f" !! {origin}".encode()
    return b""

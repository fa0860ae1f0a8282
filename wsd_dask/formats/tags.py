"""Tags as JSON Lines, Parquet, CSV, TSV or a SemEval key. Lines are put together in Arrow."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import strings_to_bytes
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import is_instance_file, read_instances, typed
from wsd_dask.formats.labelled.files import LabelledFile, find_files
from wsd_dask.formats.labelled.keys import Label, read_key
from wsd_dask.formats.labelled.records import SYNONYMS, field_text
from wsd_dask.formats.output import output_file
from wsd_dask.formats.streams import open_bytes
from wsd_dask.formats.tables import FORMULA, find_header, table_rows

_SUFFIXES = (".jsonl", ".parquet", ".csv", ".tsv", ".key")
_SCHEMA = pa.schema(
    {"id": pa.string(), "word": pa.string(), "sense": pa.string(), "probability": pa.float64()}
)
_ROWS_AT_ONCE = 1 << 16
_DECIMALS = 6
_CONTROLS = bytes(range(32))
_FORMULA_STARTS = b"' =+-@\xef"  # the last begins every full-width sign
_SYNONYMS = SYNONYMS | dict.fromkeys(["predicted", "prediction", "cluster"], "sense")

Part: TypeAlias = pa.Array | str


def check_tag_path(path: str | Path) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise WsdError(
            f"Tags cannot be written to {path}. End it in one of {', '.join(_SUFFIXES)}."
        )


def write_tags(path: str | Path, tables: Iterable[pa.Table], *, keep_earlier: bool = True) -> int:
    """Stream tables with the same columns into one file, and return the number of rows."""
    check_tag_path(path)
    suffix = Path(path).suffix.lower()
    batches = _plain_batches(tables)
    with output_file(path, keep_earlier=keep_earlier) as draft:
        first = next(batches)
        if suffix == ".parquet":
            return _write_parquet(draft, first.schema, chain([first], batches))
        separator = "\t" if suffix == ".tsv" else ","
        rows = 0
        with draft.open("wb") as output:
            if suffix in (".csv", ".tsv"):
                # Excel needs the mark to read anything but ASCII.
                is_plain = pc.all(pc.string_is_ascii(first["word"]), min_count=0).as_py()
                if "keyword" in first.column_names or not is_plain:
                    output.write(codecs.BOM_UTF8)
                output.write(f"{separator.join(first.column_names)}\n".encode())
            for batch in chain([first], batches):
                if suffix == ".jsonl":
                    parts = _json_parts(batch)
                elif suffix == ".key":
                    parts = _key_parts(batch)
                else:
                    parts = _csv_parts(batch, separator)
                output.write(strings_to_bytes(_join(*parts))[0].data)
                rows += len(batch)
        return rows


def _plain_batches(tables: Iterable[pa.Table]) -> Iterator[pa.RecordBatch]:
    """The rows in small batches, all with one schema. If there are none, one empty batch."""

    def plain(batch: pa.RecordBatch) -> pa.RecordBatch:
        return pa.record_batch([*map(_plain, batch.columns)], batch.column_names)

    schema, is_empty = _SCHEMA, True
    for table in tables:
        schema, is_empty = table.schema, is_empty and not len(table)
        yield from map(plain, filter(len, table.to_batches(_ROWS_AT_ONCE)))
    if is_empty:
        yield plain(pa.RecordBatch.from_pylist([], schema))


def _plain(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        return pc.round(column.cast(pa.float64()), _DECIMALS)
    return column.cast(pa.int64() if pa.types.is_integer(column.type) else pa.large_string())


def _write_parquet(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> int:
    import pyarrow.parquet as pq

    rows = 0
    repeated = [name for name in ("word", "sense", "document") if name in schema.names]
    with pq.ParquetWriter(path, schema, compression="zstd", use_dictionary=repeated) as writer:
        for batch in batches:
            writer.write_batch(batch)
            rows += len(batch)
    return rows


def _json_parts(batch: pa.RecordBatch) -> list[Part]:
    parts: list[Part] = []
    lead = "{"
    for name, column in zip(batch.column_names, batch.columns, strict=True):
        quote = ""
        if column.type == pa.large_string():
            column, quote = _rewrite(column, b'"\\' + _CONTROLS, _json_escape), '"'
        elif pa.types.is_floating(column.type):
            column = pc.if_else(pc.is_finite(column), column, None)
        column = column.cast(pa.large_string())
        if column.null_count:
            column, quote = _join(quote, column, quote).fill_null("null"), ""
        parts += [f'{lead}"{name}": {quote}', column]
        lead = f"{quote}, "
    return [*parts, lead.removesuffix(", ") + "}\n"]


def _json_escape(strings: pa.Array) -> pa.Array:
    escaped = [json.dumps(text, ensure_ascii=False)[1:-1] for text in strings.to_pylist()]
    return pa.array(escaped, strings.type)


def _csv_parts(batch: pa.RecordBatch, separator: str) -> list[Part]:
    parts: list[Part] = []
    for column in batch.columns:
        if column.type == pa.large_string():
            column = _rewrite(column, b'",;' + _CONTROLS, _csv_escape, _FORMULA_STARTS)
        parts += [column.cast(pa.large_string()).fill_null(""), separator]
    return [*parts[:-1], "\n"]


def _csv_escape(strings: pa.Array) -> pa.Array:
    guarded = pc.replace_substring_regex(strings, FORMULA, r"'\1")
    return _join('"', pc.replace_substring(guarded, '"', '""'), '"')


def _key_parts(batch: pa.RecordBatch) -> list[Part]:
    batch = batch.filter(batch["sense"].is_valid())
    word, name, sense = (
        _rewrite(batch[field].cast(pa.large_string()), b" " + _CONTROLS, _key_escape)
        for field in ("word", "id", "sense")
    )
    # A sense that ends as a weight would is given a real weight.
    sense = _rewrite(sense, b"/", lambda s: pc.replace_substring_regex(s, r"(/[\d.]+)$", r"\1/1"))
    return [word, " ", name, " ", sense, "\n"]


def _key_escape(strings: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(strings, r"\s", "_")


def _rewrite(
    strings: pa.Array, holding: bytes, rewrite: Callable[[pa.Array], pa.Array], leading: bytes = b""
) -> pa.Array:
    """Rewrite the strings that hold, or start with, one of these bytes. Mostly few do."""
    buffer, edges = strings_to_bytes(strings)
    if not buffer.size:
        return strings
    flags = bytes(byte in holding for byte in range(256))
    places = np.flatnonzero(np.frombuffer(buffer.tobytes().translate(flags), np.bool_))
    first_bytes = buffer.take(edges[:-1], mode="clip")
    found = np.array([byte in leading for byte in range(256)])[first_bytes] & (np.diff(edges) > 0)
    found[np.searchsorted(edges, places, side="right") - 1] = True
    if not found.any():
        return strings
    distinct = strings.filter(found).dictionary_encode()
    return pc.replace_with_mask(strings, found, rewrite(distinct.dictionary).take(distinct.indices))


def _join(*parts: Part) -> pa.Array:
    text = [pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in (*parts, "")]
    return pc.binary_join_element_wise(*text)


def read_tags(sources: Sequence[str | Path], *, encoding: str | None = None) -> list[Label]:
    """The id, word and sense of every record in tag files, keys or instance files."""
    labels: list[Label] = []
    for source in sources:
        if is_instance_file([source], encoding=encoding):
            instances = read_instances([source], encoding=encoding)
            labels += [Label(each.id, each.word, each.sense) for each in instances]
        else:
            for file in find_files([source], encoding):
                labels += _read_tag_file(file)
    return labels


def _read_tag_file(file: LabelledFile) -> Iterator[Label]:
    records: Iterable[tuple[int, dict[str, Any]]]
    if file.suffix == ".parquet":
        records = enumerate(_parquet_records(file), 1)
    elif file.head.lstrip().startswith("{"):
        records = typed.json_records(file)
    elif header := find_header(file.head, {"id", "sense"}.issubset, _SYNONYMS):
        records = table_rows(file.text(), header, str(file))
    elif file.suffix in (".csv", ".tsv"):
        raise WsdError(f"{file} has no header row with the columns id and sense. Add one.")
    else:
        yield from read_key(file)
        return
    for number, record in records:
        try:
            name, word, sense = (field_text(record, field) for field in Label._fields[:3])
            if name is None:
                raise WsdError("the id is missing. Give each record an id and a sense.")
        except WsdError as error:
            raise WsdError(f"{file}, row {number}: {error}") from None
        yield Label(name, word or "", sense)


def _parquet_records(file: LabelledFile) -> Iterator[dict[str, Any]]:
    import pyarrow.parquet as pq

    try:
        with open_bytes(file.location) as stream:
            for batch in pq.ParquetFile(stream).iter_batches(columns=Label._fields[:3]):
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise WsdError(f"Cannot read {file} as Parquet: {error}") from None

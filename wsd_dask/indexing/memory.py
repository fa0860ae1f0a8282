"""Documents that are in memory: texts, dicts, `Document` records and frames."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.columns import with_text_column
from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.fields import (
    SAMPLE_ROWS,
    FieldPath,
    as_text,
    find_fields,
    lacks_text_name,
    long_text_column,
    text_choice,
)
from wsd_dask.formats.corpus.reader import ReadingSettings
from wsd_dask.formats.records import Documents
from wsd_dask.options.reading import ReadingOptions

_STRING = pa.large_string()
_SURROGATE = re.compile("[\ud800-\udfff]")
_ROLES = ("id", "text", "title", "date")


@dataclass(frozen=True, slots=True)
class Document:
    """A document of `wsd_dask.read`. Change one with `dataclasses.replace`.

    ``date`` is ISO 8601, as far as it is known, and ``fields`` holds those that were kept. A source
    that is cut into words already gives ``pieces`` and perhaps ``tags``, their parts of speech,
    which count as long as the pieces still add up to the text.
    """

    id: str
    text: str
    title: str = ""
    date: str = ""
    source: str = ""
    fields: Mapping[str, Any] = field(default_factory=dict)
    pieces: Sequence[str] | None = field(default=None, repr=False)
    tags: Sequence[str] | None = field(default=None, repr=False)


def records_of(documents: Documents) -> Iterator[Document]:
    columns = documents.ids, documents.texts, documents.titles, documents.dates
    fields = {name: values.to_pylist() for name, values in documents.fields.items()}
    sources = fields.pop("source", [""] * len(documents))
    pieces, tags = (
        [None] * len(documents) if column is None else column.to_pylist()
        for column in (documents.pieces, documents.tags)
    )
    for row, values in enumerate(zip(*(column.to_pylist() for column in columns), strict=True)):
        kept = {name: column[row] for name, column in fields.items()}
        yield Document(*values, sources[row], kept, pieces[row], tags[row])  # type: ignore[call-arg]


def documents_of(
    given: Any, options: ReadingOptions | None = None, *, prefix: str = ""
) -> tuple[Documents, Sequence[Any]]:
    """The documents of a text, a list or a frame, and each one's position or label there.

    Strings are always texts here. An entry that has no id gets ``prefix`` and its position.
    """
    if hasattr(given, "__dask_graph__"):
        raise WsdError("This takes texts that are in memory. Map it over the Dask collection.")
    if hasattr(type(given), "iloc"):
        return _of_pandas(given, options or ReadingOptions()), given.index
    if hasattr(type(given), "__arrow_c_stream__"):
        stream = pa.chunked_array(given)
        if not pa.types.is_struct(stream.type):
            return documents_of(stream.to_pylist(), options, prefix=prefix)
        table, positions = pa.table(given), range(len(stream))
        columns = {name: table[name].combine_chunks() for name in table.column_names}
        return _of_columns(columns, _ids(positions, prefix), options or ReadingOptions()), positions
    if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
        raise _not_a_document(given)
    items = [given] if isinstance(given, str) else list(given)
    return _of_items(items, _ids(range(len(items)), prefix), options), range(len(items))


def first_rows(given: Any) -> list[Mapping[str, Any]]:
    """A sample of a frame or a list of dicts. Anything else has no columns to choose from."""
    if hasattr(type(given), "iloc") and given.ndim == 2 and not given.columns.has_duplicates:
        return list(given.head(SAMPLE_ROWS).rename(columns=str).to_dict("records"))
    sample = given[:SAMPLE_ROWS] if isinstance(given, list) else []
    return [{str(name): row[name] for name in row} for row in sample if isinstance(row, Mapping)]


def needs_text_column(frame: Any, options: ReadingOptions) -> bool:
    settings = ReadingSettings.of(options, "")
    return frame.ndim == 2 and lacks_text_name(map(str, frame.columns), settings)


def with_text_field(rows: Sequence[Mapping[str, Any]], options: ReadingOptions) -> ReadingOptions:
    """The options, naming the one long text column if none has a usual name."""
    names = {name for row in rows for name in row}
    if lacks_text_name(names, ReadingSettings.of(options, "")) and (name := long_text_column(rows)):
        announce(f"{text_choice(name)}.")
        return replace(options, text_field=name)
    return options


def _of_items(items: list[Any], ids: pa.Array, options: ReadingOptions | None) -> Documents:
    if all(isinstance(item, str) or _is_missing(item) for item in items):
        blank = pa.array([""] * len(items), _STRING)
        texts = _texts([item if isinstance(item, str) else "" for item in items])
        return Documents(ids, texts, blank, blank)
    options = options or ReadingOptions()
    if all(isinstance(item, Document) for item in items):
        return _of_records(items, ids, options)
    if wrong := [item for item in items if not isinstance(item, Mapping)]:
        raise _not_a_document(next((w for w in wrong if not isinstance(w, str)), wrong[0]))
    return _of_columns(_columns_of(items), ids, options)


def _of_records(records: list[Document], ids: pa.Array, options: ReadingOptions) -> Documents:
    columns = {name: _column([getattr(each, name) for each in records]) for name in _ROLES}
    documents = _of_columns(columns, ids, ReadingOptions(date_order=options.date_order))
    fields = {"source": _strings(_column([each.source for each in records]))}
    for name, column in _columns_of([each.fields for each in records]).items():
        fields[f"{name}_" if name in (*_ROLES, "source") else name] = _strings(column)
    cut = [each if each.pieces and "".join(each.pieces) == each.text else None for each in records]
    lists = [[each and getattr(each, name) for each in cut] for name in ("pieces", "tags")]
    pieces, tags = (pa.array(rows, pa.large_list(_STRING)) if any(rows) else None for rows in lists)
    return replace(documents, pieces=pieces, tags=tags, fields=fields)


def _of_pandas(frame: Any, options: ReadingOptions) -> Documents:
    labels = _strings(_column(frame.index.to_flat_index().map(_label).to_numpy(object)))
    if frame.ndim == 1:
        return _of_items(frame.astype(object).where(frame.notna(), None).tolist(), labels, options)
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise WsdError(f"The DataFrame has two columns called '{twice}'. Rename or drop one.")
    columns = {str(name): _column(values) for name, values in frame.items()}
    if options.id_field == frame.index.name and options.id_field not in columns:
        options = replace(options, id_field=None)
    documents = _of_columns(columns, labels, options, ids_win=not options.id_field)
    if frame.index.dtype.kind == "M":  # an index of times dates the rows that have no date
        days = _strings(_column(frame.index.strftime("%Y-%m-%d")))
        dates = pc.if_else(pc.equal(documents.dates, ""), days, documents.dates)
        return replace(documents, dates=dates)
    return documents


def _label(label: Any) -> str:
    return ":".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _of_columns(
    columns: dict[str, pa.Array], ids: pa.Array, options: ReadingOptions, *, ids_win: bool = False
) -> Documents:
    """Columns with no role are kept as fields, unless they hold bytes or nested values."""
    if len(columns) == 1 and not options.text_field and _is_text(*columns.values()):
        options = replace(options, text_field=next(iter(columns)))
    settings = with_text_column(pa.table(columns), ReadingSettings.of(options, ""))
    try:
        found = find_fields(tuple(columns), settings)
    except LookupError as error:
        raise WsdError(f"In the documents given, {error}") from None
    paths = {role: path for role, path in found.items() if not (ids_win and role == "id")}
    if pa.types.is_nested(columns[paths["text"].name].type) and not paths["text"].keys:
        raise WsdError(f"The column '{paths['text'].name}' does not hold strings. Give text_field.")
    if "source" in paths and pa.types.is_struct(columns[paths["source"].name].type):
        paths["source"] = FieldPath(paths["source"].name, ("name",))  # as news services give it
    taken = {paths[role].name for role in _ROLES if role in paths}
    fields = {role: _strings(columns[path.name], path) for role, path in paths.items()}
    own_ids, texts, titles, dates = (
        fields.pop(role) if role in fields else _texts([""] * len(ids)) for role in _ROLES
    )
    for name, column in columns.items():
        is_kept = FieldPath(name) in (paths.get(name), paths.get(name.lower()))
        is_label = not (pa.types.is_nested(column.type) or pa.types.is_binary(column.type))
        if is_label and not is_kept and name not in taken:
            fields[f"{name}_" if name in fields or name in _ROLES else name] = _strings(column)
    spellings = pc.dictionary_encode(pc.replace_substring_regex(dates, r"[T ]\d\d:\d\d:.*", ""))
    try:
        days = [iso_date(date, options.date_order) for date in spellings.dictionary.to_pylist()]
    except ValueError as error:
        raise WsdError(f"In the column '{paths['date'].name}', {error}") from None
    ids = pc.if_else(pc.equal(own_ids, ""), ids, own_ids)
    return Documents(ids, texts, titles, _texts(days).take(spellings.indices), fields=fields)


def _columns_of(rows: Sequence[Mapping[Any, Any]]) -> dict[str, pa.Array]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {str(name): _column([row.get(name) for row in rows]) for name in names}


def _column(values: Any) -> pa.Array:
    """Values that Arrow has no one type for become strings."""
    try:
        column = pa.array(values, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError, UnicodeError):
        return _texts(["" if _is_missing(value) else str(value) for value in values])
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def _is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _strings(column: pa.Array, path: FieldPath | None = None) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return _strings(column.dictionary).take(column.indices).fill_null("")
    if isinstance(column.type, pa.BaseExtensionType) or pa.types.is_duration(column.type):
        column = pa.array(column.to_pandas().astype("string"))
    # Arrow cannot write a nested value, and gives a large number an exponent.
    if pa.types.is_nested(column.type) or pa.types.is_floating(column.type):
        values = column.to_pylist()
        return _texts([as_text(path.within(value) if path else value) for value in values])
    try:
        return column.cast(_STRING).fill_null("")
    except pa.ArrowException as error:
        raise WsdError(f"A column of {column.type} cannot be read as text ({error}).") from None


def _texts(strings: list[str]) -> pa.Array:
    try:
        return pa.array(strings, _STRING)
    except UnicodeEncodeError:
        # Half a surrogate pair is not text. One character for another keeps the offsets.
        return pa.array([_SURROGATE.sub("\ufffd", string) for string in strings], _STRING)


def _ids(positions: range, prefix: str) -> pa.Array:
    return pa.array([f"{prefix}{position}" for position in positions], _STRING)


def _is_missing(value: Any) -> bool:
    """None, NaN, or the NA of pandas, which is not imported for this."""
    return (
        value is None
        or (isinstance(value, float) and value != value)
        or type(value).__name__ == "NAType"
    )


def _not_a_document(value: Any) -> WsdError:
    return WsdError(
        f"{repr(value)[:60]} is of the type {type(value).__name__}. Documents must be all strings, "
        "all dicts with a text, or all records of `wsd_dask.read`."
    )

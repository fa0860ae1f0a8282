"""Which field or column of a record holds what, for JSON Lines, CSV and Parquet."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.corpus.reader import Chunk, Damage, Document, Settings
from wsd_dask.formats.records import Documents
from wsd_dask.formats.tables import column_name

_USUAL_NAMES = {
    "text": ("text", "body", "content", "contents", "article", "sentence", "正文", "内容", "文本"),
    "id": ("id", "doc_id", "docid", "docno", "document_id", "_id", "编号"),
    "title": ("title", "headline", "标题"),
    "date": ("date", "published", "publish_date", "timestamp", "created_at", "日期"),
}


def names_for(settings: Settings) -> dict[str, tuple[str, ...]]:
    """For text, id, title and date, the names that it may have, the likeliest first."""
    return _USUAL_NAMES | {role: (name,) for role, name in _chosen(settings).items()}


@lru_cache(maxsize=256)
def find_fields(names: tuple[str, ...], settings: Settings) -> dict[str, str]:
    """The name that fills each role, in any letter case. LookupError if a needed one is absent."""
    spelled = {column_name(name): name for name in reversed(names)}
    fields = {}
    for role, wanted in names_for(settings).items():
        found = [name if name in names else spelled.get(column_name(name)) for name in wanted]
        if any(found):
            fields[role] = next(filter(None, found))
        elif role == "text" or role in _chosen(settings):
            raise LookupError(
                f"there is no field '{wanted[0]}' among {', '.join(names)[:200] or 'none'}. "
                f"Name the right one with --{role}-field."
            )
    return fields


def document_of(
    values: Mapping[str, Any], chunk: Chunk, line: int, settings: Settings
) -> Document | Damage:
    """A document from the value of each role."""
    if isinstance(values["text"], list | dict):
        return chunk.damage(line, "the text is not a string. Name another field with --text-field.")
    text, id, title, date = (
        "" if (value := values.get(role)) is None else str(value) for role in _USUAL_NAMES
    )
    date = date and chunk.date(line, date, settings.date_order)
    return Document(id.strip() or chunk.id_at(line), text, title.strip(), date)


def documents_of(columns: Mapping[str, pa.Array], chunk: Chunk, settings: Settings) -> Documents:
    """`document_of` for whole columns, a row a line. ValueError if a row needs a closer look."""
    rows = len(columns["text"])
    texts, ids, titles, dates = (
        _strings(columns.get(role, pa.nulls(rows))) for role in _USUAL_NAMES
    )
    texts.validate(full=True)
    ids = pc.utf8_trim_whitespace(ids)
    if pc.any(missing := pc.equal(ids, "")).as_py():
        lines = _strings(pa.array(range(chunk.first_line, chunk.first_line + rows), pa.int64()))
        ids = pc.if_else(missing, pc.utf8_replace_slice(lines, 0, 0, f"{chunk.name}:"), ids)
    spellings = pc.dictionary_encode(
        pc.replace_substring_regex(dates, r"T\d\d:.*| \d\d:[\d:.]*Z?$", "")
    )
    days = _mapped(spellings.dictionary.to_pylist(), settings.date_order).take(spellings.indices)
    for column in (ids, titles):
        column.validate(full=True)
    return Documents(ids, texts, pc.utf8_trim_whitespace(titles), days)


def _mapped(dates: Iterable[str], order: str | None) -> pa.Array:
    return pa.array([iso_date(date, order) for date in dates], pa.large_string())


def _strings(column: pa.Array) -> pa.Array:
    strings = column.cast(pa.large_string())
    return strings.fill_null("") if strings.null_count else strings


def _chosen(settings: Settings) -> dict[str, str]:
    names = {"text": settings.text_field, "id": settings.id_field, "date": settings.date_field}
    return {role: name for role, name in names.items() if name}

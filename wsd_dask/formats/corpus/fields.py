"""Which field or column of a record holds what, for JSON, CSV, Excel, Parquet and frames."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

from wsd_dask.formats.corpus.reader import Chunk, Damage, ParsedDocument, ReadingSettings
from wsd_dask.formats.tables import column_name

SAMPLE_ROWS = 100
"""How many rows `long_text_column` should be shown."""

_USUAL_NAMES = {
    "text": ("text", "body", "content", "contents", "article", "sentence", "正文", "内容", "文本"),
    "id": ("id", "doc_id", "docid", "docno", "document_id", "_id", "编号"),
    "title": ("title", "headline", "标题"),
    "date": (
        "date", "published", "publish_date", "timestamp", "created_at", "日期", "publication_date",
        "published_date", "pub_date", "pubdate", "published_at", "publishedat", "created_utc",
        "datecreated", "发布时间", "year",
    ),
    "source": ("publication", "newspaper", "source", "来源"),
}  # fmt: skip
_LEAST_PROSE_BYTES = 20
_LEAD_OF_TEXT = 3  # how many times as long as any other column the text must be


class FieldPath(NamedTuple):
    """A field of the record, and the keys that lead on from it if it is nested."""

    name: str
    keys: tuple[str, ...] = ()

    def within(self, value: Any) -> Any:
        """What the keys lead to in the field's value."""
        for key in self.keys:
            value = _child(value, key)
        return value


def names_for(settings: ReadingSettings) -> dict[str, tuple[str, ...]]:
    """For each role (text, id, title, date and the kept fields), its names, the likeliest first."""
    kept = {name: (name,) for name in settings.kept_fields}
    return kept | _USUAL_NAMES | {role: (name,) for role, name in _chosen(settings).items()}


@lru_cache(maxsize=256)
def match_fields(names: tuple[str, ...], settings: ReadingSettings) -> dict[str, FieldPath]:
    """The field that fills each role, in any letter case."""
    spelled = {column_name(name): name for name in reversed(names)} | {n: n for n in names}

    def path_to(wanted: str) -> FieldPath | None:
        if name := spelled.get(wanted) or spelled.get(column_name(wanted)):
            return FieldPath(name)
        outer, *keys = wanted.split(".")
        name = spelled.get(outer) or spelled.get(column_name(outer))
        return FieldPath(name, tuple(keys)) if name else None

    paths = {
        role: next(filter(None, map(path_to, wanted)), None)
        for role, wanted in names_for(settings).items()
    }
    return {role: path for role, path in paths.items() if path}


@lru_cache(maxsize=256)
def find_fields(names: tuple[str, ...], settings: ReadingSettings) -> dict[str, FieldPath]:
    """`match_fields`, or LookupError if the text or a field that an option names is absent."""
    fields = match_fields(names, settings)
    for role in ("text", *_chosen(settings)):
        if role not in fields:
            raise LookupError(
                f"there is no field '{names_for(settings)[role][0]}' among "
                f"{', '.join(names)[:200] or 'none'}. Name the right one with --{role}-field."
            )
    return fields


def lacks_text_name(names: Iterable[str], settings: ReadingSettings) -> bool:
    return not settings.text_field and "text" not in match_fields(tuple(names), settings)


def long_text_column(rows: Sequence[Mapping[str, Any]]) -> str | None:
    """The one column of prose that is far longer than any other."""
    names = dict.fromkeys(name for row in rows for name in row)
    lengths = {name: fmean(_prose_bytes(row.get(name)) for row in rows) for name in names}
    best = max(lengths, key=lengths.__getitem__, default=None)
    if best is None:
        return None
    length, runner_up = lengths.pop(best), max(lengths.values(), default=0)
    return best if length >= max(_LEAST_PROSE_BYTES, _LEAD_OF_TEXT * runner_up) else None


def text_choice(name: str) -> str:
    return f"Took the text from '{name}' (--text-field names another)"


def kept_from(about: Mapping[str, str], settings: ReadingSettings) -> dict[str, str]:
    """The source and the kept fields, among what a format says of a document."""
    fields = match_fields(tuple(about), settings)
    return {name: about[fields[name].name] for name in settings.kept_fields if name in fields}


def document_of(
    values: Mapping[str, Any], chunk: Chunk, line: int, settings: ReadingSettings
) -> ParsedDocument | Damage:
    """A document from the value of each role."""
    if isinstance(values["text"], list | dict):
        return chunk.damage(line, "the text is not a string. Name another field with --text-field.")
    date = as_text(values.get("date"))
    return ParsedDocument(
        as_text(values.get("id")).strip() or chunk.id_at(line),
        as_text(values["text"]),
        as_text(values.get("title")).strip(),
        date and chunk.date(line, date, settings.date_order),
        {name: _label(values[name]) for name in settings.kept_fields if name in values},
    )


def as_text(value: Any) -> str:
    """A value as Arrow would write it. A list's items are parted by semicolons."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bytes():
            return value.decode()
        case bool():
            return str(value).lower()
        case float() if value != value:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case list():
            return "; ".join(map(as_text, value))
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _label(value: Any) -> str:
    """News APIs give a source as an object with a name."""
    return as_text(value.get("name", value) if isinstance(value, dict) else value).strip()


def _child(value: Any, key: str) -> Any:
    if isinstance(value, list):
        return [child for item in value if (child := _child(item, key)) is not None]
    if not isinstance(value, dict):
        return None
    if key in value:
        return value[key]
    return next((value[name] for name in value if column_name(name) == column_name(key)), None)


def _prose_bytes(value: Any) -> int:
    """Nothing for addresses, codes and numbers, which are ASCII with no blanks."""
    if not isinstance(value, str) or (value.isascii() and " " not in value.strip()):
        return 0
    return len(value.encode(errors="replace"))


def _chosen(settings: ReadingSettings) -> dict[str, str]:
    names = {"text": settings.text_field, "id": settings.id_field, "date": settings.date_field}
    return {role: name for role, name in names.items() if name}

"""A record as an instance: a row of a table or a frame, a JSON object or a dict."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.dates import iso_date
from wsd_dask.formats.labelled.spans import checked_span, find_target, uses_of
from wsd_dask.formats.records import Instance
from wsd_dask.formats.tables import column_name, with_synonyms
from wsd_dask.language import get_language
from wsd_dask.language.readings import is_chinese

NumberedRecords = Iterable[tuple[int, Mapping[str, Any]]]

SYNONYMS = {
    synonym: name
    for name, synonyms in {
        "id": "instance_id instance 编号",
        "word": "homograph target target_word lemma character char 字 词 多音字",
        "text": "sentence context example 句子 例句 文本",
        "sense": "wordid reading pinyin label pronunciation meaning 拼音 读音 词义 义项",
    }.items()
    for synonym in synonyms.split()
}
OWN_COLUMNS = (
    "id",
    "word",
    "text",
    "start",
    "end",
    "sense",
    "pieces",
    "tags",
    "document",
    "pattern",
)
CONCORDANCE_COLUMNS = ("left", "keyword", "right")
TAGGED_PROBABILITY = "tagged_probability"  # the field that shows a line to come from a model's tags

_NOT_FIELDS = {*OWN_COLUMNS, "preview"}
_TAG_COLUMNS = {*CONCORDANCE_COLUMNS, "probability", "senses", "sense_origin", "evidence", "vector"}


def headword(written: str) -> str:
    """In lower case, unless that would lose more than its capitals, as in *Maßnahme*."""
    return get_language("en").headword(written)


def has_text(names: Collection[str]) -> bool:
    return "text" in names or is_concordance(names)


def is_concordance(names: Collection[str]) -> bool:
    return all(name in names for name in CONCORDANCE_COLUMNS)


def with_usual_names(record: Mapping[Any, Any]) -> dict[str, Any]:
    return dict(zip(_usual_names(tuple(record)), record.values(), strict=True))


@lru_cache(maxsize=64)
def _usual_names(names: tuple[Any, ...]) -> list[str]:
    return with_synonyms([column_name(str(name)) for name in names], SYNONYMS)


def instances_of(records: NumberedRecords, source: object, unit: str) -> list[Instance]:
    """The instances of one source. A fault names its ``unit``, such as a row, and its number."""
    instances = []
    for number, record in records:
        try:
            instances.append(instance_of(record))
        except WsdError as error:
            raise WsdError(f"{source}, {unit} {number}: {error}") from None
    return with_iso_dates(instances, source)


def instance_of(record: Mapping[str, Any]) -> Instance:
    """The instance's id is empty if the record has none."""
    if is_concordance(record):
        return _concordance_line(record)
    word, text = field_text(record, "word") or "", record.get("text")
    if not isinstance(text, str) or not text.strip():
        raise WsdError("the text is missing. Fill it in, or delete the record.")
    if field_text(record, "start") is None and field_text(record, "end") is None:
        text, start, end = find_target(word, text.strip())
    else:
        start, end = offset_in(record, "start"), offset_in(record, "end")
    start, end = checked_span(word, text, start, end)
    # Editing the text outdates its segmentation, which is then left to the segmenter.
    pieces, tags = _strings(record.get("pieces")), _strings(record.get("tags"))
    pieces = pieces if pieces and "".join(pieces) == text else None
    return Instance(
        id=field_text(record, "id") or "",
        word=word or headword(text[start:end]),
        text=text,
        start=start,
        end=end,
        sense=field_text(record, "sense"),
        pieces=pieces,
        tags=tags if pieces and tags and len(tags) == len(pieces) else None,
        document=field_text(record, "document"),
        pattern=field_text(record, "pattern"),
        fields=tuple(_fields({k: v for k, v in record.items() if k not in _NOT_FIELDS})),
    )


def _concordance_line(record: Mapping[str, Any]) -> Instance:
    """A concordance's own offsets count within the document, and are kept as fields."""
    keyword = field_text(record, "keyword")
    if keyword is None:
        raise WsdError("the keyword is missing. Fill it in, or delete the record.")
    left, right = (str(record[side] or "").replace("\r\n", "\n") for side in ("left", "right"))
    if not is_chinese(keyword):
        # The blanks beside the keyword are lost if the cells are trimmed.
        left += " " * left[-1:].isalnum()
        right = " " * right[:1].isalnum() + right
    extra = {f"document_{end}": record.get(end) for end in ("start", "end")}
    extra[TAGGED_PROBABILITY] = record.get("probability")
    extra |= {k: v for k, v in record.items() if k not in _NOT_FIELDS and k not in _TAG_COLUMNS}
    return Instance(
        id=field_text(record, "id") or "",
        word=field_text(record, "word") or headword(keyword),
        text=left + keyword + right,
        start=len(left),
        end=len(left) + len(keyword),
        sense=field_text(record, "sense"),
        document=field_text(record, "document"),
        fields=tuple(_fields(extra)),
    )


def _fields(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Whatever is not empty, as text. A nested field is named as in ``meta.year``."""
    for name, value in record.items():
        if isinstance(value, Mapping):
            yield from _fields(value, f"{prefix}{name}.")
        elif isinstance(value, list | tuple):
            yield f"{prefix}{name}", json.dumps(value, ensure_ascii=False, default=str)
        elif text := field_text(record, name):
            yield f"{prefix}{name}", text


def with_iso_dates(instances: list[Instance], source: object) -> list[Instance]:
    """The field ``date`` in ISO form. One date such as 31/1/2020 settles the order for all."""
    written = {value for each in instances for name, value in each.fields if name == "date"}
    firsts = (re.match(r"(\d\d?)[-/] ?(\d\d?)[-/]", date) for date in written)
    orders = {
        "dmy" if int(match[1]) > 12 else "mdy"
        for match in firsts
        if match and max(map(int, match.groups())) > 12
    }
    order = orders.pop() if len(orders) == 1 else None
    dates = {}
    for date in written:
        with suppress(ValueError):
            dates[date] = iso_date(date, order) or date
    if unclear := written - dates.keys():
        announce(
            f"Dates in {source} such as {min(unclear)} read two ways, and are left as they are. "
            "Write them as YYYY-MM-DD."
        )
    if all(date == iso for date, iso in dates.items()):
        return instances
    return [
        replace(
            each, fields=tuple((n, dates.get(v, v) if n == "date" else v) for n, v in each.fields)
        )
        for each in instances
    ]


def with_plain_line_ends(record: dict[str, Any]) -> dict[str, Any]:
    """A table's record with LF for CRLF in its text, and offsets to match.

    Offsets count the text as it stands. But editors change a file's line ends and not its offsets,
    so the other way of counting holds if only that one finds the word.
    """
    text = record.get("text", "")
    if "\n" not in text:
        return record
    plain = text.replace("\r\n", "\n")
    try:
        as_given = offset_in(record, "start"), offset_in(record, "end")
    except WsdError:  # there are none, or `instance_of` will say what is wrong with them
        return record | {"text": plain}
    doubled = plain.replace("\n", "\r\n")
    less_returns = tuple(offset - doubled.count("\r\n", 0, offset) for offset in as_given)
    spans = [less_returns, as_given] if "\r\n" in text else [as_given, less_returns]
    uses = uses_of(record["word"], plain) if record.get("word") else []
    start, end = next((span for span in spans if span in uses), spans[0])
    return record | {"text": plain, "start": start, "end": end}


def field_text(record: Mapping[str, Any], name: str) -> str | None:
    value = record.get(name)
    if isinstance(value, list | tuple | dict):
        raise WsdError(f"'{name}' holds several values. Give one.")
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # a frame's whole numbers become floats as soon as one is missing
    return None if value is None else str(value).strip() or None


def offset_in(record: Mapping[str, Any], name: str) -> int:
    value = field_text(record, name)
    with suppress(ValueError):
        if (number := float(re.sub(",(?=00?$)", ".", value or ""))).is_integer():
            return int(number)
    found = "empty" if value is None else f"'{value}'"
    raise WsdError(f"'{name}' is {found}. Give start and end as whole numbers, or neither.")


def _strings(value: Any) -> tuple[str, ...] | None:
    is_strings = isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    return tuple(value) if is_strings else None

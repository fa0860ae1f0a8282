"""Instances as records: JSON Lines, and CSV or TSV that a person typed or edited."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import File
from wsd_dask.formats.labelled.spans import checked_span, find_target
from wsd_dask.formats.output import output_file
from wsd_dask.formats.records import Instance
from wsd_dask.formats.tables import Header, find_header, table_rows, write_csv
from wsd_dask.language.spelling import normalize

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
_AMBIGUOUS = ("label", "target", "character")
_SNIFFED_ROWS = 10
_FIELDS = [field.name for field in fields(Instance)]
_PREVIEW = 20
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def json_records(file: File) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in file.lines():
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise WsdError(f"{file}, line {number} is not a JSON object. Put one on each line.")
        if "\\ud" in line.lower() and _SURROGATE.search(json.dumps(record, ensure_ascii=False)):
            raise WsdError(f"{file}, line {number} has half of a character, as \\udXXX. Remove it.")
        yield number, {name.strip().lower(): value for name, value in record.items()}


def read_json_lines(file: File) -> Iterator[Instance]:
    return _instances(file, "line", json_records(file))


def starts_with_json_instance(head: str) -> bool:
    line = head.lstrip().partition("\n")[0]
    try:
        names = set(map(str.lower, json.loads(line)))
    except (ValueError, RecursionError):  # cut short, or damaged
        names = set(re.findall(r'[{,]\s*"(\w+)"\s*:', line))
    return "text" in names and ("word" in names or {"start", "sense"} <= names)


def starts_with_instance_table(head: str, file: File) -> bool:
    """A corpus may have a ``label`` or ``start`` too. With only those, the rows must show it."""
    header = _header(head)
    if header is None:
        return False
    telling = {SYNONYMS.get(name, name) for name in header.given if name not in _AMBIGUOUS}
    if file.suffix in (".csv", ".tsv") and telling & {"word", "sense"}:
        return True
    verdicts = []
    with suppress(WsdError):
        for _, cells in islice(table_rows(head, header, ""), _SNIFFED_ROWS):
            verdicts.append(False)
            with suppress(WsdError):
                verdicts[-1] = bool(_instance(_from_cells(cells, header), file, 0))
    return 2 * sum(verdicts) > len(verdicts)


def _header(text: str) -> Header | None:
    def fits(names: Collection[str]) -> bool:
        return "text" in names and not {"word", "sense", "start"}.isdisjoint(names)

    return find_header(text, fits, SYNONYMS)


def read_rows(file: File) -> Iterator[Instance]:
    text = file.text()
    header = _header(text)
    if header is None:
        raise WsdError(
            f"{file} is not a labelled file. A table needs a header row with the columns word, "
            "text and sense; start and end are optional."
        )
    rows = table_rows(text, header, str(file))
    return _instances(file, "row", ((number, _from_cells(cells, header)) for number, cells in rows))


def _from_cells(cells: dict[str, str], header: Header) -> dict[str, Any]:
    record: dict[str, Any] = {**cells, "word": normalize(" ".join(cells.get("word", "").split()))}
    for name in ("pieces", "tags"):
        try:
            record[name] = json.loads(cells[name]) if name in cells else None
        except ValueError:
            record[name] = None
    for name in ("start", "end"):
        # The Wikipedia homographs, known by this column, count their offsets in bytes.
        if "wordid" in header.given and cells.get(name, "").strip().isdecimal():
            record[name] = len(cells["text"].encode()[: int(cells[name])].decode(errors="ignore"))
    return record


def _instances(
    file: File, unit: str, records: Iterable[tuple[int, dict[str, Any]]]
) -> Iterator[Instance]:
    for ordinal, (number, record) in enumerate(records, 1):
        try:
            yield _instance(record, file, ordinal)
        except WsdError as error:
            raise WsdError(f"{file}, {unit} {number}: {error}") from None


def _instance(record: Mapping[str, Any], file: File, ordinal: int) -> Instance:
    word, text = field_text(record, "word") or "", record.get("text")
    if not isinstance(text, str) or not text.strip():
        raise WsdError("the text is missing. Fill it in, or delete the record.")
    if field_text(record, "start") is None and field_text(record, "end") is None:
        text, start, end = find_target(word, text.strip())
    else:
        start, end = _offset(record, "start"), _offset(record, "end")
    start, end = checked_span(word, text, start, end)
    word = word or normalize(text[start:end])
    # Editing the text outdates its segmentation, which is then left to the segmenter.
    pieces, tags = _strings(record.get("pieces")), _strings(record.get("tags"))
    pieces = pieces if pieces and "".join(pieces) == text else None
    # Where each word has its own file, the folder names the split.
    plain, stem = normalize(word), file.path.stem
    split = file.path.parent.name if normalize(stem) == plain else stem
    return Instance(
        id=field_text(record, "id") or f"{plain}.{split}.{ordinal}",
        word=word,
        text=text,
        start=start,
        end=end,
        sense=field_text(record, "sense"),
        pieces=pieces,
        tags=tags if pieces and tags and len(tags) == len(pieces) else None,
        document=field_text(record, "document"),
        pattern=field_text(record, "pattern"),
    )


def field_text(record: Mapping[str, Any], name: str) -> str | None:
    value = record.get(name)
    if isinstance(value, list | dict):
        raise WsdError(f"'{name}' holds several values. Give one.")
    return None if value is None else str(value).strip() or None


def _offset(record: Mapping[str, Any], name: str) -> int:
    value = field_text(record, name)
    if number := re.fullmatch(r"(-?\d{1,12})(?:[.,]00?)?", value or ""):
        return int(number[1])
    found = "empty" if value is None else f"'{value}'"
    raise WsdError(f"'{name}' is {found}. Give start and end as whole numbers, or neither.")


def _strings(value: Any) -> tuple[str, ...] | None:
    is_strings = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return tuple(value) if is_strings else None


def check_instance_path(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".jsonl", ".csv", ".tsv"):
        raise WsdError(f"Instances cannot be written to {path}. End it in .jsonl, .csv or .tsv.")


def write_instances(path: str | Path, instances: Iterable[Instance]) -> None:
    """Write JSON Lines, CSV or TSV, by the path's extension."""
    check_instance_path(path)
    records = (
        {name: value for name in _FIELDS if (value := getattr(instance, name)) is not None}
        for instance in instances
    )
    if Path(path).suffix.lower() != ".jsonl":
        write_csv(path, map(_to_cells, records), columns=_FIELDS[:6])
        return
    with output_file(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as output:
        output.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _to_cells(record: dict[str, Any]) -> dict[str, Any]:
    # A carriage return would not survive in a cell, and the offsets would move with it.
    text, start, end = record["text"].replace("\r", " "), record["start"], record["end"]
    before, after = text[max(start - _PREVIEW, 0) : start], text[end : end + _PREVIEW]
    cells = {"preview": f"{before}【{text[start:end]}】{after}", **record, "text": text}
    for name in ("pieces", "tags"):
        if name in cells:
            cells[name] = json.dumps(cells.pop(name), ensure_ascii=False)
    return cells

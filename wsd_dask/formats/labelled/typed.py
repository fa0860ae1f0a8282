"""Files of records: JSON Lines, Parquet, and tables that a person typed or edited."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import pyarrow as pa

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.files import LabelledFile
from wsd_dask.formats.labelled.ids import numbered
from wsd_dask.formats.labelled.records import (
    SYNONYMS,
    has_text,
    headword,
    instance_of,
    instances_of,
    is_concordance,
    with_plain_line_ends,
    with_usual_names,
)
from wsd_dask.formats.records import Instance
from wsd_dask.formats.streams import open_bytes
from wsd_dask.formats.tables import (
    TABLE_SUFFIXES,
    Header,
    column_name,
    find_header,
    table_rows,
    with_synonyms,
)

_AMBIGUOUS = ("label", "target", "character")
_BULKY_COLUMNS = ("senses", "vector")  # of tags, and no part of a label
_SNIFFED_ROWS = 10
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def are_instance_columns(names: Collection[str]) -> bool:
    """Of a frame, whose columns may go by a table's synonyms."""
    given = [name for name in map(column_name, names) if name not in _AMBIGUOUS]
    return are_instance_fields(with_synonyms(given, SYNONYMS))


def are_instance_fields(names: Collection[str]) -> bool:
    names = {str(name).strip().lower() for name in names}
    return is_concordance(names) or (
        "text" in names and ("word" in names or {"start", "sense"} <= names)
    )


def is_json(head: str) -> bool:
    return bool(re.match(r"\s*\{", head)) or is_json_array(head)


def is_json_array(head: str) -> bool:
    return bool(re.match(r"\s*\[\s*\{", head))


def starts_with_json_instance(head: str) -> bool:
    line = head.strip() if is_json_array(head) else head.lstrip().partition("\n")[0]
    try:
        value = json.loads(line)
        return are_instance_fields(value[0] if isinstance(value, list) else value)
    except (ValueError, RecursionError):  # cut short, or damaged
        return are_instance_fields(re.findall(r'[{,]\s*"(\w+)"\s*:', line))


def read_json_lines(file: LabelledFile) -> list[Instance]:
    return instances_of(json_records(file), file, "item" if is_json_array(file.head) else "line")


def json_records(file: LabelledFile) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in _array_items(file) if is_json_array(file.head) else file.lines():
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise WsdError(f"{file}, line {number} is not a JSON object. Put one on each line.")
        if "\\ud" in line.lower() and _SURROGATE.search(json.dumps(record, ensure_ascii=False)):
            raise WsdError(f"{file}, line {number} has half of a character, as \\udXXX. Remove it.")
        yield number, with_usual_names(record)


def _array_items(file: LabelledFile) -> list[tuple[int, str]]:
    try:
        return list(enumerate(map(json.dumps, json.loads(file.text())), 1))
    except (ValueError, RecursionError) as error:
        raise WsdError(f"{file} is not valid JSON: {error}. Repair it.") from None


def parquet_columns(file: LabelledFile) -> list[str]:
    """A damaged file has none, and is left for its reader to report."""
    import pyarrow.parquet as pq

    with suppress(pa.ArrowException, OSError), open_bytes(file.location) as stream:
        return pq.read_schema(stream).names
    return []


def read_parquet(file: LabelledFile) -> list[Instance]:
    return instances_of(parquet_records(file), file, "row")


def parquet_records(file: LabelledFile) -> Iterator[tuple[int, dict[str, Any]]]:
    import pyarrow.parquet as pq

    try:
        with open_bytes(file.location) as stream:
            parquet = pq.ParquetFile(stream)
            names = [name for name in parquet.schema_arrow.names if name not in _BULKY_COLUMNS]
            batches = parquet.iter_batches(columns=names)
            records = (record for batch in batches for record in batch.to_pylist())
            yield from enumerate(map(with_usual_names, records), 1)
    except (pa.ArrowException, OSError) as error:
        raise WsdError(f"Cannot read {file} as Parquet: {error}") from None


def starts_with_instance_table(file: LabelledFile) -> bool:
    """A corpus may have a ``label`` or ``start`` too. With only those, the rows must show it."""
    header = _header(file.head)
    if header is None:
        return False
    telling = {SYNONYMS.get(name, name) for name in header.given if name not in _AMBIGUOUS}
    if file.suffix in TABLE_SUFFIXES and telling & {"word", "sense"}:
        return True
    verdicts = []
    with suppress(WsdError):
        for _, cells in islice(table_rows(file.head, header, ""), _SNIFFED_ROWS):
            verdicts.append(False)
            with suppress(WsdError):
                verdicts[-1] = bool(instance_of(_from_cells(cells, header)))
    return 2 * sum(verdicts) > len(verdicts)


def read_rows(file: LabelledFile) -> list[Instance]:
    header = _header(file.table_text)
    if header is None:
        raise WsdError(
            f"{file} is not a labelled file. A table needs a header row with the columns word, "
            "text and sense; start and end are optional."
        )
    rows = table_rows(file.table_text, header, str(file))
    records = ((number, _from_cells(cells, header)) for number, cells in rows)
    instances = instances_of(records, file, "row")
    return numbered(instances, file.path) if _is_wikipedia_homographs(header) else instances


def _header(text: str) -> Header | None:
    def fits(names: Collection[str]) -> bool:
        return has_text(names) and not {"word", "sense", "start"}.isdisjoint(names)

    return find_header(text, fits, SYNONYMS)


def _is_wikipedia_homographs(header: Header) -> bool:
    return "wordid" in header.given


def _from_cells(cells: dict[str, str], header: Header) -> dict[str, Any]:
    record: dict[str, Any] = {**cells, "word": headword(cells.get("word", ""))}
    for name in ("pieces", "tags"):
        try:
            record[name] = json.loads(cells[name]) if name in cells else None
        except ValueError:
            record[name] = None
    for name in ("start", "end"):
        # That set counts its offsets in bytes.
        if _is_wikipedia_homographs(header) and cells.get(name, "").strip().isdecimal():
            record[name] = len(cells["text"].encode()[: int(cells[name])].decode(errors="ignore"))
    return with_plain_line_ends(record)

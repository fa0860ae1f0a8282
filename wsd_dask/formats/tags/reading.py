"""The labels of tags, keys or instances, for scoring."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import is_instance_file, read_instances, typed
from wsd_dask.formats.labelled.files import LabelledFile, find_files
from wsd_dask.formats.labelled.keys import (
    DISCOVERED,
    ORIGIN_COLUMN,
    OTHER_SENSES,
    TRAINED,
    Label,
    read_key,
)
from wsd_dask.formats.labelled.memory import column_names, frame_records, list_records
from wsd_dask.formats.labelled.records import SYNONYMS, NumberedRecords, field_text
from wsd_dask.formats.tables import TABLE_SUFFIXES, find_header, table_rows
from wsd_dask.options.instances import Instances, as_sources, is_frame, is_location

_ANSWER_COLUMNS = ("sense", "predicted", "prediction", "cluster")
_SYNONYMS = SYNONYMS | dict.fromkeys(_ANSWER_COLUMNS[1:], "sense")


def read_tags(
    sources: Instances, *, encoding: str | None = None, number_rows: bool = False
) -> list[Label]:
    """The label of every record. The arguments are those of `read_instances`."""
    labels: list[Label] = []
    for source in _with_records_together(sources):
        if is_instance_file(source, encoding=encoding) and not _is_model_output(source, encoding):
            labels += map(
                Label.of, read_instances(source, encoding=encoding, number_rows=number_rows)
            )
        elif is_location(source):
            for file in find_files([source], encoding):
                labels += _read_file(file)
        elif is_frame(source):
            labels += _labels(frame_records(source), "The frame, row")
        else:
            labels += _labels(list_records(source), "The list, item")
    return labels


def _with_records_together(sources: Instances) -> Iterator[Any]:
    for stands_alone, group in groupby(
        as_sources(sources), lambda s: is_location(s) or is_frame(s)
    ):
        items = list(group)
        yield from items if stands_alone else [items]


def _is_model_output(source: Any, encoding: str | None) -> bool:
    """A concordance is instances too, but read as those it would lose its origin."""
    if not is_location(source):
        return ORIGIN_COLUMN in column_names(source if is_frame(source) else source[0])
    file = next(find_files([source], encoding))
    return ORIGIN_COLUMN in (
        typed.parquet_columns(file) if file.suffix == ".parquet" else file.head
    )


def _read_file(file: LabelledFile) -> Iterator[Label]:
    if file.suffix == ".parquet":
        return _labels(typed.parquet_records(file), f"{file}, row")
    if typed.is_json(file.head):
        return _labels(typed.json_records(file), f"{file}, row")
    if header := find_header(file.head, {"id", "sense"}.issubset, _SYNONYMS):
        return _labels(table_rows(file.table_text, header, str(file)), f"{file}, row")
    if file.suffix in TABLE_SUFFIXES:
        raise WsdError(f"{file} has no header row with the columns id and sense. Add one.")
    return read_key(file)


def _labels(records: NumberedRecords, place: str) -> Iterator[Label]:
    for number, record in records:
        try:
            name = field_text(record, "id")
            if name is None:
                raise WsdError("the id is missing. Give each record an id and a sense.")
            answer = next((column for column in _ANSWER_COLUMNS if column in record), "sense")
            origin = (field_text(record, ORIGIN_COLUMN) or "").lower()
            yield Label(
                name,
                field_text(record, "word") or "",
                field_text(record, answer),
                tuple((field_text(record, OTHER_SENSES) or "").split()),
                origin if origin in (DISCOVERED, TRAINED) else None,
            )
        except WsdError as error:
            raise WsdError(f"{place} {number}: {error}") from None

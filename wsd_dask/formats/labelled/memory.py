"""Records that are given in Python: frames, dicts and `Instance`s."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.records import instances_of, with_usual_names
from wsd_dask.formats.labelled.writing import record_of
from wsd_dask.formats.records import Instance
from wsd_dask.options.instances import is_frame


def column_names(source: Any) -> list[str]:
    """Of a frame or of one record. Anything else has none."""
    if is_frame(source):
        return [*map(str, source.column_names if isinstance(source, pa.Table) else source.columns)]
    return [*map(str, _as_record(source) or ())]


def frame_records(frame: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each row's label and record. An index that is more than row numbers gives the ids."""
    if hasattr(frame, "compute"):
        frame = frame.compute()
    elif hasattr(frame, "to_pandas"):
        frame = frame.to_pandas()
    if not hasattr(frame, "to_dict"):
        raise WsdError(f"A {type(frame).__name__} cannot be read. Give a pandas DataFrame.")
    if not frame.columns.is_unique:
        name = frame.columns[frame.columns.duplicated()][0]
        raise WsdError(f"The frame has two columns named '{name}'. Rename or drop one.")
    index = frame.index
    has_ids = index.nlevels == 1 and (index.name is not None or index.dtype.kind not in "iu")
    for label, row in zip(index, frame.to_dict("records"), strict=True):
        record = _plain(row)
        yield label, {"id": label} | record if has_ids else record


def list_instances(items: Sequence[Any]) -> list[Instance]:
    """An `Instance` is taken as it is, so what a reader gave can always be passed on."""
    if not all(isinstance(item, Instance) for item in items):
        return instances_of(list_records(items), "The list", "item")
    for number, each in enumerate(items):
        if not 0 <= each.start < each.end <= len(each.text):
            raise WsdError(f"The list, item {number}: the offsets are outside the text, or empty.")
    return list(items)


def list_records(items: Sequence[Any]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, item in enumerate(items):
        record = _as_record(item)
        if record is None:
            raise WsdError(
                f"Item {number} is of type {type(item).__name__}. Give paths, a DataFrame, or "
                "dicts such as {'word': 'bank', 'text': 'The bank shut.', 'sense': 'firm'}."
            )
        yield number, _plain(record)


def _as_record(item: Any) -> Mapping[Any, Any] | None:
    if isinstance(item, Instance):
        return record_of(item)
    if hasattr(item, "_asdict"):  # a named tuple, as from a frame's `itertuples`
        return item._asdict()
    return item if isinstance(item, Mapping) else None


def _plain(record: Mapping[Any, Any]) -> dict[str, Any]:
    return with_usual_names({name: _plain_value(value) for name, value in record.items()})


def _plain_value(value: Any) -> Any:
    """Without NumPy's arrays, or pandas' ways to say that a value is missing."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    pandas = sys.modules.get("pandas")  # if it was never imported, the value is not its
    return None if pandas and pandas.isna(value) is True else value

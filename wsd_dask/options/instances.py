"""The type of an option that takes instances or tags, from files or from memory."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Protocol, TypeAlias

from pydantic import PlainValidator

from wsd_dask.options.declare import Location


class HasColumns(Protocol):
    """A pandas or Dask DataFrame, or an Arrow table."""

    @property
    def columns(self) -> Any: ...


def is_location(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def is_frame(source: Any) -> bool:
    return hasattr(type(source), "columns")


def as_sources(value: Any) -> list[Any]:
    """A list of paths, frames and records. A frame is neither copied nor looked into."""
    if value is None:
        return []
    is_one = is_location(value) or is_frame(value) or isinstance(value, Mapping | bytes)
    return [value] if is_one or not isinstance(value, Iterable) else list(value)


def describe_sources(value: Any) -> str:
    """What to call them in a message."""
    names = (
        str(source) if is_location(source) else "the frame" if is_frame(source) else "the list"
        for source in as_sources(value)
    )
    return ", ".join(dict.fromkeys(names)) or "the list"


Instances: TypeAlias = Annotated[
    Sequence[Location] | Location | HasColumns | Iterable[object], PlainValidator(as_sources)
]
"""Paths, a frame, or a list of dicts or `Instance`s. Once validated, it is always a list."""

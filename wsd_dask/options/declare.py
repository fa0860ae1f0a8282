"""How options are declared: a frozen, validated dataclass for each command.

Fields before ``KW_ONLY`` are the command's arguments; the rest are its options.
"""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar, cast, dataclass_transform, get_args

from pydantic import BeforeValidator, ConfigDict, Field
from pydantic.dataclasses import dataclass

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def options(cls: type[T]) -> type[T]:
    config = ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False)
    return cast(type[T], dataclass(cls, frozen=True, config=config))


def about(description: str, **limits: Any) -> Any:
    """An option's help text and bounds, for use in ``Annotated``."""
    return Field(description=description, **limits)


def listed(value: Any) -> list[Any]:
    """The values of a `Many` option, however many were given."""
    if value is None:
        return []
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [value]


def names_of(locations: Any) -> list[str]:
    return [str(location) for location in listed(locations)]


def _split_commas(value: Any) -> list[Any]:
    return [
        part
        for item in listed(value)
        for part in (map(str.strip, item.split(",")) if isinstance(item, str) else [item])
    ]


Location: TypeAlias = str | Path
"""A path or an fsspec URL."""

Many: TypeAlias = Annotated[Sequence[T] | T, BeforeValidator(listed)]
"""One value or several; on the command line, repeat the option."""

Sweep: TypeAlias = Annotated[Sequence[T] | T, BeforeValidator(_split_commas)]
"""Like `Many`, and also written ``1,2,4``."""


def types_within(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from types_within(argument)


def options_of(command: str) -> type[Any]:
    """The class that declares a command's options."""
    return getattr(import_module(f"wsd_dask.options.{command}"), f"{command.title()}Options")

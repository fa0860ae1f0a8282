"""How options are declared: a frozen, validated dataclass for each command.

Fields before ``KW_ONLY`` are the command's arguments; the rest are its options.
"""

import dataclasses
import inspect
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import (
    Annotated,
    Any,
    Literal,
    TypeAlias,
    TypeVar,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
)

from pydantic import BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator
from pydantic.dataclasses import dataclass

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def options(cls: type[T]) -> type[T]:
    config = ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False)
    cls._fold = field_validator("*", mode="before")(classmethod(_fold_choices))  # type: ignore[attr-defined]
    return cast(type[T], dataclass(cls, frozen=True, config=config))


def _fold_choices(cls: Any, value: Any, info: ValidationInfo) -> Any:
    """An option with a fixed set of values takes them in any letter case."""

    def fold(each: Any) -> Any:
        return each.lower() if isinstance(each, str) else each

    if not choices_within(cls.__pydantic_fields__[info.field_name].annotation):
        return value
    return [*map(fold, value)] if isinstance(value, list | tuple) else fold(value)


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


def choices_within(annotation: Any) -> list[str]:
    literals = (part for part in types_within(annotation) if get_origin(part) is Literal)
    return [str(value) for literal in literals for value in get_args(literal)]


def fields_in_order(declared: type[Any]) -> list[dataclasses.Field[Any]]:
    """A command's arguments, then its own options, then those that it inherits."""
    names = [name for cls in declared.__mro__ for name in inspect.get_annotations(cls)]
    fields = dataclasses.fields(declared)
    return sorted(fields, key=lambda field: (bool(field.kw_only), names.index(field.name)))


def options_of(command: str) -> type[Any]:
    """The class that declares a command's options."""
    return getattr(import_module(f"wsd_dask.options.{command}"), f"{command.title()}Options")

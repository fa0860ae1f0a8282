"""Marks on an option, for use in ``Annotated`` after its ``about``."""

from enum import Enum, auto
from typing import Any


class Mark(Enum):
    PYTHON_ONLY = auto()
    """Takes an object, so neither the command line nor a job file offers it."""

    OPTIONAL_IN_PYTHON = auto()
    """Has a default for Python alone. The command line and job files require it."""

    WRITTEN = auto()
    """Names a file that the command writes. An option called ``output`` needs no such mark."""


def marked(declared: type[Any], mark: Mark) -> list[str]:
    """The names of the options in a class that carry a mark."""
    return [name for name, field in declared.__pydantic_fields__.items() if mark in field.metadata]


def output_options(declared: type[Any]) -> list[str]:
    """The names of the options that say where a command writes, the main one first."""
    main = ["output"] if "output" in declared.__pydantic_fields__ else []
    return main + marked(declared, Mark.WRITTEN)

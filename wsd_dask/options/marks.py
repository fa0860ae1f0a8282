"""Where Python differs from the command line and job files, and which options are outputs."""

from enum import Enum, auto
from pathlib import Path
from typing import Any

from wsd_dask.options.corpus import PathName
from wsd_dask.options.declare import types_within


class Mark(Enum):
    """For use in ``Annotated``, after an option's ``about``."""

    PYTHON_ONLY = auto()
    """Takes an object, so neither the command line nor a job file offers it."""

    OPTIONAL_IN_PYTHON = auto()
    """Has a default for Python alone. The command line and job files require it."""

    WRITTEN = auto()
    """Names a file that the command writes. An option called ``output`` needs no such mark."""


def marked(declared: type[Any], mark: Mark) -> list[str]:
    """The names of the options in a class that carry a mark."""
    return [name for name, field in declared.__pydantic_fields__.items() if mark in field.metadata]


def with_path_names(declared: type[Any], name: str, value: Any) -> Any:
    """In Python a list of strings may be texts. On a command line or in a job they are paths."""
    takes_paths = Path in types_within(declared.__pydantic_fields__[name].annotation)
    if takes_paths and isinstance(value, list | tuple):
        return [PathName(each) if isinstance(each, str) else each for each in value]
    return value


def output_options(declared: type[Any]) -> list[str]:
    """The names of the options that say where a command writes, the main one first."""
    main = ["output"] if "output" in declared.__pydantic_fields__ else []
    return main + marked(declared, Mark.WRITTEN)

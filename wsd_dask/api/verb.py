"""What every verb shares: validated options going in, a printable result coming out."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Any, ParamSpec, TypeVar

from pydantic import ValidationError

from wsd_dask.errors import WsdError, no_such

P = ParamSpec("P")
Options = TypeVar("Options")
Returned = TypeVar("Returned")


def verb(
    declared: Callable[P, Options],
) -> Callable[[Callable[[Options], Returned]], Callable[P, Returned]]:
    """Give a function of one options object the signature of that object's class."""

    def decorate(body: Callable[[Options], Returned]) -> Callable[P, Returned]:
        def call(*arguments: P.args, **keywords: P.kwargs) -> Returned:
            return body(validated(declared, *arguments, **keywords))

        call.__name__ = call.__qualname__ = body.__name__
        call.__module__, call.__doc__ = body.__module__, declared.__doc__
        call.__signature__ = inspect.signature(declared)  # type: ignore[attr-defined]
        return call

    return decorate


def validated(declared: Callable[..., Options], /, *arguments: Any, **keywords: Any) -> Options:
    """Build an options object, or say in one line what is wrong with the values."""
    try:
        return declared(*arguments, **keywords)
    except ValidationError as error:
        known = fields(declared)  # type: ignore[arg-type]
        positional = [field.name for field in known if not field.kw_only]
        problems: dict[str, str] = {}
        for problem in error.errors():
            place = problem["loc"][0] if problem["loc"] else ""
            name = dict(enumerate(positional)).get(place, str(place))  # type: ignore[arg-type]
            problems.setdefault(name, _explain(name, problem, [field.name for field in known]))
        raise WsdError(" ".join(problems.values())) from None


def _explain(name: str, problem: Any, known: list[str]) -> str:
    if problem["type"] == "unexpected_keyword_argument":
        return no_such("option", name, known)
    if problem["type"].startswith("missing"):
        return f"'{name}' is required."
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    return f"'{name}' cannot be {problem['input']!r}. {problem['msg']}."

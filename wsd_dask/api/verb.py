"""What every verb shares: validated options going in, a printable result coming out."""

import inspect
import reprlib
from collections.abc import Callable
from dataclasses import MISSING, fields
from inspect import Parameter
from typing import Any, ParamSpec, TypeVar

from pydantic import ValidationError

from wsd_dask.errors import WsdError, no_such
from wsd_dask.formats.output import own_outputs
from wsd_dask.options.declare import fields_in_order
from wsd_dask.options.marks import output_options

P = ParamSpec("P")
Options = TypeVar("Options")
Returned = TypeVar("Returned")


def verb(
    declared: Callable[P, Options],
) -> Callable[[Callable[[Options], Returned]], Callable[P, Returned]]:
    """Give a function of one options object the signature of that object's class."""

    def decorate(body: Callable[[Options], Returned]) -> Callable[P, Returned]:
        def call(*arguments: P.args, **keywords: P.kwargs) -> Returned:
            options = validated(declared, *arguments, **keywords)
            with own_outputs(*(getattr(options, name) for name in output_options(type(options)))):
                return body(options)

        call.__name__ = call.__qualname__ = body.__name__
        call.__module__, call.__doc__ = body.__module__, _docstring(body, declared)
        call.__signature__ = _signature(body, declared)  # type: ignore[attr-defined]
        return call

    return decorate


def _signature(body: Callable[..., Any], declared: Any) -> inspect.Signature:
    """Without types, whose validators would drown it. Type checkers read those from the class."""
    parameters = [
        Parameter(
            field.name,
            Parameter.KEYWORD_ONLY if field.kw_only else Parameter.POSITIONAL_OR_KEYWORD,
            default=Parameter.empty if field.default is MISSING else field.default,
        )
        for field in fields_in_order(declared)
    ]
    return inspect.Signature(parameters, return_annotation=body.__annotations__["return"])


def _docstring(body: Callable[..., Any], declared: Any) -> str:
    details = declared.__pydantic_fields__
    lines = [inspect.getdoc(body) or inspect.getdoc(declared) or "", "", "Parameters", "----------"]
    for field in fields_in_order(declared):
        lines += [field.name, f"    {details[field.name].description}"]
    return "\n".join(
        [*lines, "", "Raises", "------", "WsdError", "    For any fault in the input."]
    )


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
    return f"'{name}' cannot be {reprlib.repr(problem['input'])}. {problem['msg']}."

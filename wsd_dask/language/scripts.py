"""Traditional and simplified characters, and text as an array of code points."""

from functools import cache
from operator import ne
from typing import Any

import numpy as np

from wsd_dask.arrays import Ints


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def text_of(points: Ints) -> str:
    return str(points.astype(np.uint32, copy=False).data, "utf-32-le")


def simplified(text: str) -> str:
    """The text in simplified characters, one for each of the original."""
    plain = _convert("t2s", text)
    if plain == text or _changes(text, plain) <= _changes(text, traditional(text)):
        return plain
    # Taiwan's table also knows that 看著 is 看着, but it would damage simplified text.
    return _convert("tw2s", text)


def traditional(text: str) -> str:
    return _convert("s2t", text)


def _changes(before: str, after: str) -> int:
    return sum(map(ne, before, after))


def _convert(table: str, text: str) -> str:
    converted = _converter(table).convert(text)
    return converted if len(converted) == len(text) else text


@cache
def _converter(table: str) -> Any:
    import opencc

    return opencc.OpenCC(table)

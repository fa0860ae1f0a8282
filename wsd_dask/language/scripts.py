"""Traditional and simplified characters, and text as an array of code points."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from operator import ne
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Ints, bounds_of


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


def simplified_texts(texts: Sequence[str], table: Ints | None = None) -> list[str]:
    """`simplified` for each, after replacing every code point by its entry in a table, if given."""
    points = code_points("".join(texts))
    bounds = bounds_of([len(text) for text in texts]).astype(np.int64)
    joined = text_of(points if table is None else table.take(points))
    plain = [joined[start:stop] for start, stop in pairwise(bounds.tolist())]
    before = np.searchsorted(np.flatnonzero(_is_traditional().take(points)), bounds)
    for i in np.flatnonzero(np.diff(before)):
        plain[i] = simplified(plain[i])
    return plain


@cache
def _is_traditional() -> Bools:
    """For each code point. Those beyond the common blocks are rare enough to be assumed so."""
    common = np.arange(0x3400, 0xA000)
    table = np.arange(0x110000) >= 0x20000
    table[common] = code_points(_convert("t2s", " ".join(text_of(common)))[::2]) != common
    return table


def simplified_words(words: pa.Array) -> pa.Array:
    """Each word by itself, so that its spelling does not depend on the others."""
    text = "\n".join(words.to_pylist())
    converted = _convert("t2s", text)
    starts = bounds_of(pc.utf8_length(words).to_numpy() + 1)
    changes = np.flatnonzero(code_points(text) != code_points(converted))
    is_changed = np.diff(np.searchsorted(changes, starts)) > 0
    changed = [converted[starts[i] : starts[i + 1] - 1] for i in np.flatnonzero(is_changed)]
    return pc.replace_with_mask(words, is_changed, pa.array(changed, words.type))


def traditional(text: str) -> str:
    return _convert("s2t", text)


def _changes(before: str, after: str) -> int:
    return sum(map(ne, before, after))


def _convert(table: str, text: str) -> str:
    converted = "\0".join(map(_converter(table).convert, text.split("\0")))
    return converted if len(converted) == len(text) else text


@cache
def _converter(table: str) -> Any:
    import opencc

    return opencc.OpenCC(table)

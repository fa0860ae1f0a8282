"""Escaping whole columns of text, and putting them together as lines, in Arrow."""

import re
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import strings_to_bytes

FORMULA = r"^('*(?:[\t\r]|\s*[=+\-@＝＋－＠]))"
"""Text that is written after an apostrophe. One that already has it gets another, to read back."""

CONTROLS = bytes(range(32))

LinePart: TypeAlias = pa.Array | str
"""A string for each line, or one for all of them."""

_FORMULA = re.compile(FORMULA)
_FORMULA_STARTS = b"' =+-@\xef"  # the last begins every full-width sign


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_cells(strings: pa.Array) -> pa.Array:
    """Each string as a cell: quoted if it has to be, and never a formula."""

    def quote(risky: pa.Array) -> pa.Array:
        guarded = pc.replace_substring_regex(risky, FORMULA, r"'\1")
        return join_parts('"', pc.replace_substring(guarded, '"', '""'), '"')

    return rewrite_some(strings, quote, holding=b'",;' + CONTROLS, leading=_FORMULA_STARTS)


def escaped(column: pa.Array, escape: Callable[[pa.Array], pa.Array]) -> LinePart:
    """A column of text, escaped. A label that repeats is escaped only once."""
    if not pa.types.is_dictionary(column.type) or len(column.dictionary) > len(column):
        return escape(column.cast(pa.large_string()))
    labels = escape(column.dictionary.cast(pa.large_string()))
    if len(labels) == 1 and not (column.null_count or labels.null_count):
        return labels[0].as_py()
    return labels.take(column.indices)


def rewrite_some(
    strings: pa.Array,
    rewrite: Callable[[pa.Array], pa.Array],
    *,
    holding: bytes,
    leading: bytes = b"",
) -> pa.Array:
    """Rewrite the strings that hold, or start with, one of these bytes. Mostly few do."""
    buffer, edges = strings_to_bytes(strings)
    if not buffer.size:
        return strings
    flags = bytes(byte in holding for byte in range(256))
    places = np.flatnonzero(np.frombuffer(buffer.tobytes().translate(flags), np.bool_))
    first_bytes = buffer.take(edges[:-1], mode="clip")
    found = np.array([byte in leading for byte in range(256)])[first_bytes] & (np.diff(edges) > 0)
    found[np.searchsorted(edges, places, side="right") - 1] = True
    if not found.any():
        return strings
    distinct = strings.filter(found).dictionary_encode()
    return pc.replace_with_mask(strings, found, rewrite(distinct.dictionary).take(distinct.indices))


def join_parts(*parts: LinePart, rows: int = 1) -> pa.Array:
    """The parts end to end. ``rows`` is needed only if none of them is a column."""
    merged: list[LinePart] = []
    for part in parts:
        if isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] += part
        else:
            merged.append(part)
    if len(merged) == 1 and isinstance(merged[0], str):
        return pa.array(merged * rows, pa.large_string())
    columns = [
        pa.scalar(part, pa.large_string()) if isinstance(part, str) else part
        for part in (*merged, "")
    ]
    return pc.binary_join_element_wise(*columns)


def line_bytes(parts: list[LinePart], rows: int) -> memoryview:
    return strings_to_bytes(join_parts(*parts, rows=rows))[0].data


def is_number(column: pa.Array) -> bool:
    return pa.types.is_integer(column.type) or pa.types.is_floating(column.type)

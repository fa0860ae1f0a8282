"""Array types, conversions and the compiler decorator that the numerical code shares."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])

_MIXING_STEPS = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)


@dataclass(frozen=True)
class Columns:
    """Base of records whose fields are arrays, or `Columns`, of one length. Indexing takes rows."""

    def _columns(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)]

    def __len__(self) -> int:
        return len(self._columns()[0])

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(*(column[rows] for column in self._columns()))

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self._columns())

    def __sizeof__(self) -> int:
        return self.nbytes

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        by_field = zip(*(part._columns() for part in parts), strict=True)
        return cls(*map(_concatenate, by_field))


def _concatenate(columns: Sequence[Any]) -> Any:
    first = columns[0]
    return first.concatenate(columns) if isinstance(first, Columns) else np.concatenate(columns)


@dataclass(frozen=True)
class State:
    """How anything in a model is saved: settings that fit JSON, and plain arrays."""

    settings: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def arrays_of(self, owner: str) -> dict[str, np.ndarray]:
        """The arrays that `prefixed` named after this owner."""
        prefix = f"{owner}/"
        own = (name for name in self.arrays if name.startswith(prefix))
        return {name.removeprefix(prefix): self.arrays[name] for name in own}


def prefixed(owner: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {f"{owner}/{name}": array for name, array in arrays.items()}


def kernel(function: Function) -> Function:
    """Compile with Numba on first call, free of the GIL, and cache the machine code on disk.

    Kernels may not call one another. Numba is imported late because most commands need few of them.
    """
    return cast(Function, _Kernel(function))


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.compiled: Any = None

    def __call__(self, *arguments: Any) -> Any:
        if self.compiled is None:
            import numba

            # Reordering sums lets them use vector instructions. Infinities keep their meaning.
            fastmath: Any = {"reassoc", "contract"}
            compiled: Any = numba.njit(
                self.function, nogil=True, error_model="numpy", fastmath=fastmath
            )
            # With no writable folder for the cache, each process compiles for itself.
            with suppress(RuntimeError):
                compiled.enable_caching()
            self.compiled = compiled
        return self.compiled(*arguments)


def bounds_of(lengths: Any) -> Ints:
    """Where consecutive runs of these lengths start, followed by where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def scramble(values: Ints, seed: int = 0) -> Ints:
    """SplitMix64: a seeded hash, for random choices that must not depend on order or sharding."""
    mixed = values.astype(np.uint64)
    mixed += np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in _MIXING_STEPS:
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def unit_rows(matrix: Floats) -> Floats:
    """Rows scaled to length one. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))[..., None]
    return matrix / np.where(lengths > 0, lengths, 1)


def strings_to_bytes(strings: pa.Array) -> tuple[Ints, Ints]:
    """The UTF-8 bytes of Arrow strings and the 64-bit offsets into them, without a copy."""
    if not len(strings):
        return np.zeros(0, np.uint8), np.zeros(1, np.int64)
    strings = strings.cast(pa.large_string())
    _, offsets, data = strings.buffers()
    edges = np.frombuffer(offsets, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    return np.frombuffer(data or b"", np.uint8)[edges[0] : edges[-1]], edges - edges[0]


def strings_from_bytes(data: Ints, offsets: Ints) -> pa.Array:
    kind = pa.LargeStringArray if offsets.dtype == np.int64 else pa.StringArray
    return kind.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))


def positions_in(words: pa.Array, vocabulary: pa.Array) -> Ints:
    """Each word's index in the vocabulary, or -1."""
    found = pc.index_in(words, value_set=vocabulary.cast(words.type))
    return found.fill_null(-1).to_numpy()


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every integer of each range, end to end, and the bounds of the ranges among them."""
    bounds = bounds_of(stops - starts)
    integers = np.repeat(starts - bounds[:-1], stops - starts)
    integers += np.arange(len(integers))
    return integers, bounds


def groups_of(keys: Ints) -> Iterator[tuple[int, Ints]]:
    """Each distinct key, ascending, with the places where it stands, also ascending."""
    small = keys.astype(np.uint16) if len(keys) and 0 <= keys.min() <= keys.max() < 2**16 else keys
    order = np.argsort(small, kind="stable")  # a radix sort, for 16 bits
    for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        if len(rows):
            yield int(keys[rows[0]]), rows

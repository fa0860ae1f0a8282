"""Array types and the compiler decorator that the numerical code shares."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with Numba on first call, free of the GIL, and cache the machine code on disk.

    Kernels may not call one another. Numba is imported late because most commands need few of them.
    """
    return cast(Function, _Kernel(function))


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self.compiled is None:
            import numba

            self.compiled = numba.njit(self.function, nogil=True, error_model="numpy")
            # With no writable folder for the cache, each process compiles for itself.
            with suppress(RuntimeError):
                self.compiled.enable_caching()
        return self.compiled(*arguments)


def bounds_of(lengths: Any) -> Ints:
    """Where consecutive runs of these lengths start, followed by where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def scramble(values: Ints, seed: int = 0) -> Ints:
    """SplitMix64: a seeded hash, for random choices that must not depend on order or sharding."""
    mixed = values.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


def unit_rows(matrix: Floats) -> Floats:
    """Rows scaled to length one. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))[..., None]
    return matrix / np.where(lengths > 0, lengths, 1)

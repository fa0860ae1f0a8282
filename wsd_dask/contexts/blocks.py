"""Encoded contexts, in the two forms that models take."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wsd_dask.arrays import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

CHUNK_CELLS = 1 << 20  # a chunk stays in the cache between the products that use it


@dataclass(frozen=True)
class Vectors:
    """Dense contexts as ``origin + matrix``. Centring keeps float32 exact enough for variances."""

    matrix: Floats  # (n, d) float32
    origin: Floats  # (d,) float64

    @classmethod
    def centre(cls, vectors: Floats) -> "Vectors":
        """Takes over a float32 array, and centres it in place."""
        matrix = np.asarray(vectors, np.float32)
        origin = (matrix.sum(axis=0, dtype=np.float64) / max(1, len(matrix))).astype(np.float32)
        matrix -= origin
        return cls(matrix, origin.astype(np.float64))

    def __len__(self) -> int:
        return len(self.matrix)

    @property
    def nbytes(self) -> int:
        return self.matrix.nbytes

    def rows(self, which: Ints | slice = slice(None)) -> Floats:
        return self.matrix[which] + self.origin.astype(np.float32)

    @cached_property
    def squared_lengths(self) -> Floats:
        return np.einsum("nd,nd->n", self.matrix, self.matrix)

    def chunks(self) -> Iterator[slice]:
        step = max(1, CHUNK_CELLS // max(256, self.matrix.shape[1]))
        return (slice(start, start + step) for start in range(0, len(self), step))


@dataclass(frozen=True)
class Bags:
    """Which words each context holds. Only words that occur in the block have a column."""

    matrix: "csr_array"  # (n, informants) of ones
    informants: Ints  # the vocabulary id of each column, ascending

    @classmethod
    def of(cls, words: Ints, known: int) -> "Bags":
        """From rows of word ids, of which those in ``range(known)`` count, once a row."""
        from scipy.sparse import csr_array

        ordered = np.sort(words, axis=1)
        keep = (ordered >= 0) & (ordered < known)
        keep[:, 1:] &= ordered[:, 1:] != ordered[:, :-1]
        ids = ordered[keep]
        present = np.bincount(ids) > 0
        columns = (np.cumsum(present, dtype=np.int32) - 1)[ids]
        offsets = np.concatenate([[0], np.cumsum(keep.sum(axis=1))]).astype(np.int32)
        cells = np.ones(len(ids)), columns, offsets
        return cls(csr_array(cells, shape=(len(words), present.sum())), np.flatnonzero(present))

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    @property
    def nbytes(self) -> int:
        return int(self.matrix.data.nbytes + self.matrix.indices.nbytes)


Block = Vectors | Bags

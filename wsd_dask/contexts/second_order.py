"""Schütze's context vectors: the idf-weighted sum of the neighbours' co-occurrence vectors."""

from dataclasses import dataclass, replace

import numpy as np

from wsd_dask.arrays import Floats, Ints, unit_rows
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.encoder import Encoder, sum_vectors
from wsd_dask.contexts.svd import leading_axes
from wsd_dask.contexts.windows import Windows


@dataclass(frozen=True)
class SecondOrderEncoder(Encoder):
    word_vectors: Floats  # (words, columns)
    local_columns: Ints | None = None  # (targets, d), where each target has dimensions of its own
    local_axes: Floats | None = None  # (targets, d, k), the SVD of each target's dimensions

    kind = "second-order"

    def reduced(self, dimensions: int) -> "SecondOrderEncoder":
        """Projected on the leading singular vectors of the word vectors."""
        if self.local_columns is None:
            axes = _axes(self.word_vectors, dimensions)
            return replace(self, word_vectors=self.word_vectors @ axes)
        local = [_axes(self.word_vectors[:, columns], dimensions) for columns in self.local_columns]
        return replace(self, local_axes=np.stack(local))

    def encode(self, windows: Windows, target: int) -> Vectors:
        words = windows.informants()
        slots = np.ones(words.shape[1], np.float32)
        vectors = sum_vectors(words, self.word_vectors, self.lens.idf, slots)
        if self.local_columns is not None:
            vectors = vectors.take(self.local_columns[target], axis=1)
        if self.local_axes is not None:
            vectors = vectors @ self.local_axes[target]
        return Vectors.centre(unit_rows(vectors))

    @property
    def row_bytes(self) -> int:
        return self.word_vectors[:1].nbytes


def _axes(vectors: Floats, dimensions: int) -> Floats:
    # Raw counts span orders of magnitude, so the products need double precision.
    blocks = (block.astype(float) for block in np.array_split(vectors, 10))
    return leading_axes(np.sum([block.T @ block for block in blocks], axis=0), dimensions)[1]


def select_locally(near: Ints, frequency: Ints, count: int, by_chi_square: bool) -> Ints:
    """The words that are commonest in a target's windows, or most drawn to them.

    ``near`` counts each word in those windows, and ``frequency`` in the whole corpus.
    """
    score = near.astype(float)
    if by_chi_square:  # Pearson's statistic, up to a factor that is the same for every word
        share = frequency / frequency.sum()
        excess = np.maximum(near - near.sum() * share, 0)
        score = excess**2 / np.maximum(share * (1 - share), 1e-12)
    return np.sort(np.argsort(-score, kind="stable")[:count])

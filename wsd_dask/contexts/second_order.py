"""Schütze's context vectors: the idf-weighted sum of the neighbours' co-occurrence vectors."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from wsd_dask.arrays import Floats, Ints, unit_rows
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.svd import leading_axes
from wsd_dask.contexts.window_encoder import WindowEncoder, sum_vectors
from wsd_dask.contexts.windows import Windows

if TYPE_CHECKING:
    import dask.array


@dataclass(frozen=True)
class SecondOrderEncoder(WindowEncoder):
    word_vectors: Floats  # (words, columns)
    local_columns: Ints | None = None  # (targets, d), where each target has dimensions of its own
    local_axes: Floats | None = None  # (targets, d, k), the SVD of each target's dimensions

    def encode(self, rows: Windows, target: int) -> Vectors:
        words = rows.informants()
        slots = np.ones(words.shape[1], np.float32)
        vectors = sum_vectors(words, self.word_vectors, self.vocabulary.idf, slots)
        if self.local_columns is not None:
            vectors = vectors.take(self.local_columns[target], axis=1)
        if self.local_axes is not None:
            vectors = vectors @ self.local_axes[target]
        return Vectors.centre(unit_rows(vectors))

    @property
    def encoded_bytes(self) -> int:
        return self.word_vectors[:1].nbytes


def lazy_tables(counts: "dask.array.Array", local_columns: Ints | None, svd: int) -> list[Any]:
    """The encoder's arrays, as Dask collections, from the co-occurrence matrix's sparse blocks."""
    import dask.array

    vectors = counts.map_blocks(_dense, meta=np.zeros((0, 0), np.float32))
    if not svd:
        return [vectors, local_columns, None]
    if local_columns is None:
        return [vectors @ _axes(vectors, svd), None, None]
    local_axes = dask.array.stack([_axes(vectors[:, own], svd) for own in local_columns])
    return [vectors, local_columns, local_axes]


def _dense(block: Any) -> Floats:
    dense = np.zeros(block.shape, np.float32)
    dense[tuple(block.coords)] = block.data
    return dense


def _axes(vectors: "dask.array.Array", count: int) -> "dask.array.Array":
    """The leading right singular vectors, (columns, count)."""
    import dask.array

    # Raw counts span orders of magnitude, so the products need double precision.
    precise, columns = vectors.astype(float).rechunk({1: -1}), vectors.shape[1]
    axes = dask.delayed(leading_axes)(precise.T @ precise, count)[1]
    return dask.array.from_delayed(axes, (columns, min(count, columns)), np.float32)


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

"""Hard clustering of context vectors (section 4.3 of the discrimination paper)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from wsd_dask.arrays import Floats
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.discrimination.em import Mixture, Moments
from wsd_dask.discrimination.products import weighted_sums


@dataclass(frozen=True)
class KMeans(Mixture):
    """Its objective is minus the squared distance to the nearest mean."""

    means: Floats  # (R, K, d)
    variance: Floats  # (R,) within clusters, in each dimension; it only scales probabilities

    hard = True
    tolerance = 0.0

    @classmethod
    def at(cls, means: Floats) -> Self:
        return cls(means.astype(np.float64), np.ones(len(means)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.means.shape[:2]

    @property
    def size(self) -> int:
        return self.means[0].size

    def log_joints(self, block: Vectors) -> Iterator[tuple[Floats, Floats]]:
        means = (self.means - block.origin).reshape(-1, len(block.origin)).astype(np.float32)
        doubled, lengths = 2 * means, np.einsum("kd,kd->k", means, means)[:, None]
        for rows in block.chunks():
            joint = doubled @ block.matrix[rows].T
            joint -= lengths
            joint -= block.squared_lengths[rows]
            yield block.matrix[rows], joint.reshape(*self.shape, -1)

    def moments(self, features: Floats, responsibilities: Floats) -> Moments:
        return weighted_sums(features, responsibilities)

    def align(self, block: Vectors, counts: Floats, moments: Moments) -> Moments:
        squares = block.squared_lengths.sum(dtype=float) + len(block) * block.origin @ block.origin
        return moments[0] + counts[..., None] * block.origin, squares

    def maximize(self, counts: Floats, moments: Moments) -> Self:
        sums, squares = moments
        sizes = counts[..., None]
        means = np.where(sizes > 0, sums / np.maximum(sizes, 1), self.means)
        scatter = squares - (means * sums).sum(axis=(1, 2))
        return type(self)(means, np.maximum(scatter / counts.sum(axis=1) / sums.shape[2], 1e-12))

    def sharpness(self) -> Floats:
        return 0.5 / self.variance

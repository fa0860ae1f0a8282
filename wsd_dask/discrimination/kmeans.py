"""Hard clustering of context vectors (section 4.3 of the discrimination paper)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from wsd_dask.arrays import Floats
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.discrimination.em import Mixture, Moments
from wsd_dask.discrimination.products import projections, weighted_sums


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
        """Each leaves out its product with the first mean, which halves the work for K = 2.

        That term is common to all of a context's clusters, and sums to zero over a centred block.
        """
        means = (self.means - block.origin).astype(np.float32)
        lengths = np.einsum("rkd,rkd->rk", means, means)[..., None]
        directions = 2 * (means[:, 1:] - means[:, :1])
        for rows in block.chunks():
            joint = -lengths - block.squared_lengths[rows]
            joint[:, 1:] += projections(block.matrix[rows], directions)
            yield block.matrix[rows], joint

    def moments(self, features: Floats, responsibilities: Floats) -> Moments:
        return weighted_sums(features, responsibilities[:, 1:])

    def align(self, block: Vectors, counts: Floats, moments: Moments) -> Moments:
        # For the same reason, the first cluster's sum is minus that of the others.
        sums = np.concatenate([-moments[0].sum(axis=1, keepdims=True), moments[0]], axis=1)
        squares = block.squared_lengths.sum(dtype=float) + len(block) * block.origin @ block.origin
        return sums + counts[..., None] * block.origin, squares

    def maximize(self, counts: Floats, moments: Moments) -> Self:
        sums, squares = moments
        sizes = counts[..., None]
        means = np.where(sizes > 0, sums / np.maximum(sizes, 1), self.means)
        scatter = squares - (means * sums).sum(axis=(1, 2))
        return type(self)(means, np.maximum(scatter / counts.sum(axis=1) / sums.shape[2], 1e-12))

    def sharpness(self) -> Floats:
        return 0.5 / self.variance

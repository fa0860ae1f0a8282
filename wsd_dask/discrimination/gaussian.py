"""A mixture of Gaussians with diagonal covariances (section 4.2 of the discrimination paper)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wsd_dask.arrays import Floats
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.discrimination.em import Mixture, Moments
from wsd_dask.discrimination.products import quadratic_forms, weighted_sums

# No component may be narrower in a dimension than this share of the data's own variance there.
# Repeated text would otherwise collapse a component onto one point.
VARIANCE_FLOOR = 1e-3
LOG_TAU = np.log(2 * np.pi)


@dataclass(frozen=True)
class Gaussian(Mixture):
    priors: Floats  # (R, K)
    means: Floats  # (R, K, d)
    covariances: Floats  # (R, K, d)
    floor: Floats  # (d,)

    shared = ("floor",)

    @classmethod
    def around(cls, means: Floats, variance: Floats) -> Self:
        """Equal spheres, whose hard E-step gives each context to its nearest mean, as K-means does.

        ``variance`` is that of all the data, (d,).
        """
        typical = max(variance.mean(), 1e-12)
        floor = VARIANCE_FLOOR * np.maximum(variance, VARIANCE_FLOOR * typical)
        sphere = typical * cls.unit_covariance(len(variance))
        priors = np.full(means.shape[:2], 1 / means.shape[1])
        return cls(priors, means, np.broadcast_to(sphere, priors.shape + sphere.shape), floor)

    @staticmethod
    def unit_covariance(dimensions: int) -> Floats:
        return np.ones(dimensions)

    @property
    def shape(self) -> tuple[int, int]:
        return self.means.shape[:2]

    @property
    def size(self) -> int:
        return self.shape[1] + 2 * self.means[0].size

    def log_joints(self, block: Vectors) -> Iterator[tuple[Floats, Floats]]:
        means, precisions = self.means - block.origin, 1 / self.covariances
        spread = (LOG_TAU + np.log(self.covariances) + means**2 * precisions).sum(axis=2)
        constant = (np.log(self.priors) - spread / 2)[..., None]
        linear, quadratic = (
            weights.reshape(-1, len(block.origin)).astype(np.float32)
            for weights in (means * precisions, -precisions / 2)
        )
        for rows in block.chunks():
            vectors = block.matrix[rows]
            joint = quadratic_forms(vectors, linear, quadratic)
            yield vectors, joint.reshape(*self.shape, -1) + constant

    def moments(self, features: Floats, responsibilities: Floats) -> Moments:
        return weighted_sums(features, responsibilities, squares=True)

    def align(self, block: Vectors, counts: Floats, moments: Moments) -> Moments:
        sums, squares = moments
        shift = counts[..., None] * block.origin
        return sums + shift, squares + (2 * sums + shift) * block.origin

    def maximize(self, counts: Floats, moments: Moments) -> Self:
        counts = np.maximum(counts, 1e-30)
        means = moments[0] / counts[..., None]
        return replace(
            self,
            priors=counts / counts.sum(axis=1, keepdims=True),
            means=means,
            covariances=self.estimate_covariances(counts, means, moments[1]),
        )

    def estimate_covariances(self, counts: Floats, means: Floats, squares: Floats) -> Floats:
        return np.maximum(squares / counts[..., None] - means**2, self.floor)

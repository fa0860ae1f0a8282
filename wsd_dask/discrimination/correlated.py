"""Gaussian mixtures whose dimensions may be correlated: full and tied covariances."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wsd_dask.arrays import Floats
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.discrimination.em import Moments
from wsd_dask.discrimination.gaussian import LOG_TAU, Gaussian
from wsd_dask.discrimination.products import weighted_sums


@dataclass(frozen=True)
class FullGaussian(Gaussian):
    """``covariances`` is (R, K, d, d)."""

    @staticmethod
    def unit_covariance(dimensions: int) -> Floats:
        return np.eye(dimensions)

    @property
    def size(self) -> int:
        _, components, dimensions = self.means.shape
        return components * (1 + dimensions + dimensions * (dimensions + 1) // 2)

    def log_joints(self, block: Vectors) -> Iterator[tuple[Floats, Floats]]:
        roots = np.linalg.cholesky(self.covariances)
        whiteners = np.linalg.inv(roots)
        volumes = np.log(np.einsum("rkii->rki", roots)).sum(axis=2) + len(self.floor) * LOG_TAU / 2
        constant = (np.log(self.priors) - volumes)[..., None]
        centres = (whiteners @ (self.means - block.origin)[..., None]).astype(np.float32)
        whiteners = whiteners.astype(np.float32)
        for rows in block.chunks():
            vectors = block.matrix[rows]
            distances = np.empty((*self.shape, len(vectors)))
            for component in np.ndindex(self.shape):
                white = whiteners[component] @ vectors.T - centres[component]
                distances[component] = np.einsum("dn,dn->n", white, white)
            yield vectors, constant - distances / 2

    def moments(self, features: Floats, responsibilities: Floats) -> Moments:
        scales = np.sqrt(responsibilities).astype(np.float32)
        products = np.empty(self.covariances.shape, np.float32)
        for component in np.ndindex(self.shape):
            scaled = features * scales[component][:, None]
            products[component] = scaled.T @ scaled
        return *weighted_sums(features, responsibilities), products

    def align(self, block: Vectors, counts: Floats, moments: Moments) -> Moments:
        sums, products = moments
        shift = counts[..., None] * block.origin
        cross = (sums + shift / 2)[..., None] * block.origin
        return sums + shift, products + cross + cross.swapaxes(2, 3)

    def estimate_covariances(self, counts: Floats, means: Floats, squares: Floats) -> Floats:
        return self._floored(_covariances(counts, means, squares))

    def _floored(self, covariances: Floats) -> Floats:
        """The likeliest covariances that are no narrower than the floor in any direction."""
        scale = np.sqrt(np.outer(self.floor, self.floor))
        values, axes = np.linalg.eigh(covariances / scale)
        return (axes * np.maximum(values, 1)[..., None, :]) @ axes.swapaxes(-1, -2) * scale


@dataclass(frozen=True)
class TiedGaussian(FullGaussian):
    """All the components of a restart have one covariance."""

    @property
    def size(self) -> int:
        _, components, dimensions = self.means.shape
        return components * (1 + dimensions) + dimensions * (dimensions + 1) // 2

    def estimate_covariances(self, counts: Floats, means: Floats, squares: Floats) -> Floats:
        shares = counts / counts.sum(axis=1, keepdims=True)
        pooled = np.einsum("rk,rkij->rij", shares, _covariances(counts, means, squares))
        return np.repeat(self._floored(pooled)[:, None], self.shape[1], axis=1)


def _covariances(counts: Floats, means: Floats, products: Floats) -> Floats:
    return products / counts[..., None, None] - means[..., :, None] * means[..., None, :]

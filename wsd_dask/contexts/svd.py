"""Singular vectors of tall matrices, from their Gram matrices, which add up over blocks of rows."""

import numpy as np

from wsd_dask.arrays import Floats

_OVERSAMPLING = 2
_POWER_STEPS = 3


def leading_axes(gram: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest singular values (k,) and right singular vectors (d, k) of X, given XᵀX.

    A large problem is first cut down by subspace iteration, which is several times quicker than a
    full eigendecomposition and spans nearly the same space.
    """
    gram = gram.astype(np.float64)
    basis = np.eye(len(gram))
    if len(gram) > 2 * _OVERSAMPLING * count:
        basis = np.random.default_rng(0).standard_normal((len(gram), _OVERSAMPLING * count))
        for _ in range(_POWER_STEPS):
            basis = np.linalg.qr(gram @ basis)[0]
    values, vectors = np.linalg.eigh(basis.T @ gram @ basis)
    axes = basis @ vectors[:, ::-1][:, :count]
    if axes.size:  # the sign is arbitrary, so fix it
        axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.sqrt(np.maximum(values[::-1][:count], 0)), axes.astype(np.float32)

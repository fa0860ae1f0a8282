"""Singular vectors of tall matrices, from their Gram matrices, which add up over blocks of rows."""

import numpy as np

from wsd_dask.arrays import Floats


def leading_axes(gram: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest singular values (k,) and right singular vectors (d, k) of X, given XᵀX."""
    from scipy.linalg import eigh

    size = len(gram)
    squares, axes = eigh(gram.astype(np.float64), subset_by_index=(max(0, size - count), size - 1))
    squares, axes = squares[::-1], axes[:, ::-1]
    # The sign is arbitrary, so fix it.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.sqrt(np.maximum(squares, 0)), axes.astype(np.float32)

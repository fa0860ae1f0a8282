"""Where a word's contexts lie on a map."""

import numpy as np

from wsd_dask.arrays import Floats, Ints


def lay_out(contexts: Floats, senses: Ints) -> Floats:
    """Each context's place on a plane (n, 2).

    The plane's axes are those along which the senses differ most. With fewer than three senses,
    the directions in which the contexts spread most fill up.
    """
    present, senses, sizes = np.unique(senses, return_inverse=True, return_counts=True)
    members = (senses == np.arange(len(present))[:, None]).astype(contexts.dtype)
    means = members @ contexts / sizes[:, None].astype(contexts.dtype)

    middle = contexts.mean(axis=0)
    axes = _principal_axes((means - middle) * sizes[:, None] ** 0.25, min(2, len(present) - 1))
    if len(axes) < 2:
        rest = contexts - middle
        axes = np.vstack([axes, _principal_axes(rest - rest @ axes.T @ axes, 2 - len(axes))])
    return contexts @ axes.T


def _principal_axes(points: Floats, count: int) -> Floats:
    if len(points) > points.shape[1]:
        points = points.T @ points  # a smaller matrix with the same singular vectors
    padded = np.vstack([points, np.zeros_like(points[:1])])  # one point has two axes too
    return np.linalg.svd(padded, full_matrices=False)[2][:count].astype(np.float32)

"""Where a word's contexts lie: on a map, and in relation to the middle of their sense."""

import numpy as np

from wsd_dask.arrays import Floats, Ints, scramble, unit_rows
from wsd_dask.contexts.blocks import Block, Vectors

SKETCH_DIMENSIONS = 128


def sketch(block: Block, rows: Ints) -> Floats:
    """These contexts in a few dimensions, at about the same angles, so that many can be kept.

    Each dimension is added to one of the sketch's, with a sign; both are given by its hash.
    """
    dimensions: Ints
    if isinstance(block, Vectors):
        contexts, dimensions = block.rows(rows), np.arange(len(block.origin))
    else:
        contexts, dimensions = block.matrix[rows], block.informants
    projection = np.zeros((len(dimensions), SKETCH_DIMENSIONS), np.float32)
    signs = np.where(scramble(dimensions) & np.uint64(1), 1, -1)
    projection[np.arange(len(dimensions)), dimensions % SKETCH_DIMENSIONS] = signs
    return np.asarray(contexts @ projection, np.float32)


def lay_out(contexts: Floats, senses: Ints) -> tuple[Floats, Floats]:
    """Each context's place on a plane (n, 2), and its cosine with the mean of its sense (n,).

    The plane's axes are those along which the senses differ most. With fewer than three senses,
    the directions in which the contexts spread most fill up.
    """
    present, senses, sizes = np.unique(senses, return_inverse=True, return_counts=True)
    members = (senses == np.arange(len(present))[:, None]).astype(contexts.dtype)
    means = members @ contexts / sizes[:, None].astype(contexts.dtype)
    closeness = np.einsum("nd,nd->n", unit_rows(contexts), unit_rows(means)[senses])

    middle = contexts.mean(axis=0)
    axes = _principal_axes((means - middle) * sizes[:, None] ** 0.25, min(2, len(present) - 1))
    if len(axes) < 2:
        rest = contexts - middle
        axes = np.vstack([axes, _principal_axes(rest - rest @ axes.T @ axes, 2 - len(axes))])
    return contexts @ axes.T, closeness


def _principal_axes(points: Floats, count: int) -> Floats:
    if len(points) > points.shape[1]:
        points = points.T @ points  # a smaller matrix with the same singular vectors
    padded = np.vstack([points, np.zeros_like(points[:1])])  # one point has two axes too
    return np.linalg.svd(padded, full_matrices=False)[2][:count].astype(np.float32)

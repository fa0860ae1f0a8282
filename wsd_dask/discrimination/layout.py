"""Where a word's contexts lie: on a map, and in relation to the middle of their sense."""

from typing import Any

import numpy as np

from wsd_dask.arrays import Floats, Ints, unit_rows
from wsd_dask.contexts.blocks import Block, Vectors

_POWER_STEPS = 4


def lay_out(block: Block, senses: Ints) -> tuple[Floats, Floats]:
    """Each context's place on a plane (n, 2), and its cosine with the mean of its sense (n,).

    The plane's axes are those along which the senses differ most. With fewer than three senses,
    the directions in which the contexts spread most fill up.
    """
    contexts: Any = block.rows() if isinstance(block, Vectors) else block.matrix
    present, senses, sizes = np.unique(senses, return_inverse=True, return_counts=True)
    members = (senses == np.arange(len(present))[:, None]).astype(contexts.dtype)
    means = (members @ contexts) / sizes[:, None].astype(contexts.dtype)
    lengths = np.sqrt(np.maximum((contexts * contexts).sum(axis=1), 1e-12))
    closeness = (contexts @ unit_rows(means).T)[np.arange(len(senses)), senses] / lengths

    middle = sizes @ means / len(senses)
    between = np.linalg.svd((means - middle) * sizes[:, None] ** 0.25, full_matrices=False)[2]
    between = between[: min(2, len(present) - 1)].astype(contexts.dtype)
    rest = np.random.default_rng(0).standard_normal((2 - len(between), contexts.shape[1]))
    for _ in range(_POWER_STEPS if len(rest) else 0):
        places = contexts @ rest.T.astype(contexts.dtype)
        rest = (places - places.mean(axis=0)).T @ contexts
        rest = np.linalg.qr((rest - rest @ between.T @ between).T)[0].T
    places = np.zeros((len(senses), 2))
    axes = np.vstack([between, rest])
    places[:, : len(axes)] = contexts @ axes.T.astype(contexts.dtype)
    return places, closeness

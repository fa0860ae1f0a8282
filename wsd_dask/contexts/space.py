"""The space in which a text encoder's vectors are compared, learnt from the uses of many words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wsd_dask.arrays import Floats, Ints, groups_of, unit_rows

MOST_DIRECTIONS = 160
USES_PER_DIRECTION = 12
DAMPING = 0.4  # 0.5 would leave every direction the same variance


@dataclass(frozen=True)
class Space:
    """Standardizes each dimension, and damps the directions in which the uses of any word differ.

    Those are tense, number, place in the sentence and topic, which would otherwise pass for senses.
    """

    mean: Floats  # (d,)
    deviation: Floats  # (d,)
    directions: Floats  # (q, d), orthonormal
    removed: Floats  # (q,) the share of each direction that is taken out

    @classmethod
    def learn(cls, vectors: Floats, words: Ints, emphasis: Floats | float = 1.0) -> Self:
        mean, variance = vectors.mean(axis=0), vectors.var(axis=0)
        # A dimension that hardly varies here must not swamp the others where it does.
        deviation = np.sqrt(variance + 0.1 * np.median(variance) + 0.01 * variance.mean() + 1e-12)
        deviation /= emphasis
        residuals = unit_rows((vectors - mean) / deviation)
        for _, rows in groups_of(words):
            residuals[rows] -= residuals[rows].mean(axis=0)
        count = min(MOST_DIRECTIONS, len(vectors) // USES_PER_DIRECTION, vectors.shape[1] // 8)
        variances, directions = principal_axes(residuals, count)
        removed = 1 - (variances[-1:] / variances) ** DAMPING
        return cls(mean, deviation, directions.astype(np.float16), removed)

    def place(self, vectors: Floats) -> Floats:
        standard = (vectors - self.mean) / self.deviation
        directions = self.directions.astype(np.float32)
        return unit_rows(standard - (standard @ directions.T * self.removed) @ directions)


def principal_axes(centred: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest sums of squares, and their axes (count, d). Axes with no spread are left out."""
    is_wide = len(centred) < centred.shape[1]
    squares, axes = np.linalg.eigh(centred @ centred.T if is_wide else centred.T @ centred)
    kept = np.flatnonzero(squares > max(1e-5 * squares[-1], 1e-9))[::-1][:count]
    return squares[kept], unit_rows(axes[:, kept].T @ centred) if is_wide else axes[:, kept].T

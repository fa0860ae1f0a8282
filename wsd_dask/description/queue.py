"""The lines that are most worth checking."""

import numpy as np

from wsd_dask.arrays import Bools, Floats, Ints, unit_rows
from wsd_dask.discrimination.lessons import LABEL_NOISE, Likeness

LENGTH = 20
STRAY_EVERY = 5
CANDIDATES = 600
LEAST_DOUBT = 0.5  # sure lines are asked for too, or the labels would show only the senses' edges
DOUBT_POWER = 0.5


def lines_to_check(
    sketches: Floats, probability: Floats, closeness: Floats, is_pinned: Bools, typical: list[int]
) -> list[int]:
    """The ``typical`` lines and then the most telling, with a stray line at every fifth place.

    A stray has the least ``closeness`` to its sense, so it may show one that nobody has found.
    """
    is_open = ~is_pinned & sketches.any(axis=1)
    is_open[typical] = False
    strays = np.flatnonzero(is_open)[np.argsort(closeness[is_open], kind="stable")]
    places = [at for at in range(STRAY_EVERY - 1, LENGTH, STRAY_EVERY) if at >= len(typical)]
    strays = strays[: len(places)].tolist()
    queue = [
        row for row in _telling(sketches, probability, is_pinned, typical) if row not in strays
    ]
    for place, row in zip(places, strays, strict=False):
        queue.insert(place, row)
    return queue[:LENGTH]


def _telling(
    sketches: Floats, probability: Floats, is_pinned: Bools, typical: list[int]
) -> list[int]:
    """After the ``typical`` lines, each time the one whose label would settle most doubt.

    That is a doubtful line, like many other doubtful ones, and unlike any that is labelled or
    queued: it most reduces the variance of the Gaussian process that `refine` fits.
    """
    queue, was_read = typical[:LENGTH], sketches.any(axis=1)
    known = np.r_[_thinned(np.flatnonzero(is_pinned & was_read)), queue].astype(np.int64)
    candidates = _thinned(np.setdiff1d(np.flatnonzero(~is_pinned & was_read), queue))
    if not len(candidates):
        return queue
    vectors = unit_rows(sketches[np.r_[candidates, known]])
    places = Likeness.among(vectors).places(vectors)
    covariance, count = Likeness.between(places, places), len(candidates)
    shared = covariance[count:, :count]
    noisy = covariance[count:, count:] + LABEL_NOISE * np.eye(len(known), dtype=np.float32)
    covariance = covariance[:count, :count] - shared.T @ np.linalg.solve(noisy, shared)

    doubt = np.clip(2 * (1 - probability[candidates]), 0, 1) ** DOUBT_POWER + LEAST_DOUBT
    doubt = doubt.astype(np.float32)
    for _ in range(min(LENGTH - len(queue), count)):
        variance = covariance.diagonal() + LABEL_NOISE
        best = int(np.argmax(doubt * (covariance**2 @ doubt + 1e-9) / variance))
        queue.append(int(candidates[best]))
        covariance = covariance - np.outer(covariance[best], covariance[best] / variance[best])
        doubt[best] = 0
    return queue


def _thinned(rows: Ints) -> Ints:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), CANDIDATES)).astype(np.int64)]

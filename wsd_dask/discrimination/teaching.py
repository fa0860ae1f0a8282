"""Teaching a fast `Student` from a word's sample, so that a slow encoder need not read the rest."""

from dataclasses import replace
from functools import partial
from math import sqrt

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.student import Student, doubt
from wsd_dask.discrimination.clustering import Clustering
from wsd_dask.discrimination.fitting import Contexts, evenly
from wsd_dask.discrimination.rounds import Procedure

READ_IN_FULL = 1_000  # a word with no more uses gets no student
LEAST_SAMPLE, MOST_SAMPLE = 500, 3_000
# The encoder's work grows with the square root of a word's uses: first the sample, then the doubts.
SAMPLED_PER_ROOT, ASKED_PER_ROOT = 5, 11
MOST_ASKED = 0.25


def sample_sizes(uses: Ints) -> Ints:
    return np.clip(SAMPLED_PER_ROOT * np.sqrt(uses), LEAST_SAMPLE, MOST_SAMPLE).astype(np.int64)


def teach(clustering: Clustering, uses: int) -> Procedure[Student]:
    (contexts,) = yield _count
    features, vectors = yield partial(_lessons, min(1, MOST_SAMPLE / contexts))
    student, left_out = Student.learn(np.concatenate(features), np.concatenate(vectors))
    doubts = doubt(clustering.probabilities(Vectors.centre(left_out))[0].T)
    asked = min(MOST_ASKED, ASKED_PER_ROOT / sqrt(uses))
    return replace(student, most_doubt=float(np.quantile(doubts, 1 - asked)))


def _count(contexts: Contexts) -> tuple[int]:
    return (len(contexts.block),)


def _lessons(share: float, contexts: Contexts) -> tuple[list[Floats], list[Floats]]:
    assert contexts.glance is not None
    assert isinstance(contexts.block, Vectors)
    rows = evenly(len(contexts.block), share)
    return [contexts.glance().features()[rows]], [contexts.block.rows(rows)]

"""Multinomial logistic regression for one word."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.sparse
from scipy.special import log_softmax

from wsd_dask.arrays import Bools, Floats, Ints
from wsd_dask.identification.features import ABSENT
from wsd_dask.identification.weights import Weights

PRIOR_VARIANCE = 10.0
"""Of each weight: scikit-learn's C."""

_MAX_STEPS = 500
_SQUARED_GRADIENT_FOR_EACH_EXAMPLE = 1e-6


@dataclass(frozen=True)
class Regression:
    """One word's weights."""

    keys: Ints
    weights: Floats  # (keys, senses), times the features' values
    dense: Floats  # (dimensions, senses)

    def scores(self, keys: Ints, vectors: Floats) -> Floats:
        """(examples, senses)."""
        senses = self.weights.shape[1]
        return Weights.of([(self.keys, self.weights)]).scores(keys, senses) + vectors @ self.dense


def vector_length(dimensions: int) -> float:
    """How long an encoder's vectors count, where an ordinary feature has the value 1."""
    return max(4.0, (dimensions / 8) ** 0.5)


def fit(
    keys: Ints, values: Floats, vectors: Floats, offsets: Floats, sense: Ints, weight: Floats
) -> Regression:
    """Minimize the weighted log loss.

    ``keys`` is (examples, features), and ``values`` has the value of each of its columns.
    ``vectors`` have about length one. ``offsets`` are (examples, senses) scores known beforehand.
    """
    rows, columns = np.nonzero(keys != ABSENT)
    distinct, numbers = np.unique(keys[rows, columns], return_inverse=True)
    value_of_key = np.zeros((len(distinct), 1))
    value_of_key[numbers, 0] = values[columns]
    cells = value_of_key[numbers, 0], (rows, numbers)
    matrix = scipy.sparse.csr_array(cells, shape=(len(keys), len(distinct)))
    length = vector_length(vectors.shape[1])
    transposed, dense = matrix.T, length * vectors.astype(np.float64)
    mixture = _descend(
        lambda mixture: matrix @ (transposed @ mixture) + dense @ (dense.T @ mixture),
        offsets,
        sense[:, None] == np.arange(offsets.shape[1]),
        weight[:, None],
    )
    return Regression(distinct, value_of_key * (transposed @ mixture), length * dense.T @ mixture)


def _descend(
    score: Callable[[Floats], Floats], offsets: Floats, truth: Bools, weight: Floats
) -> Floats:
    """Conjugate gradients (Polak-Ribière), with a Newton step along each direction.

    Weights, gradients and directions are all mixtures of the examples, which are far fewer than the
    features. Each is held as its (examples, senses) coefficients beside the scores that it gives;
    the inner product of two is that of one's coefficients with the other's scores. SciPy's
    optimizers cannot use that, and are several times slower: see ``benchmarks/logistic.py``.
    """

    def evaluate(mixture: Floats, scores: Floats) -> tuple[float, Floats]:
        logs = log_softmax(offsets + scores, axis=1)
        penalty = np.vdot(mixture, scores) / (2 * PRIOR_VARIANCE)
        return float(penalty - np.vdot(weight * truth, logs)), np.exp(logs)

    mixture = scores = direction = change = last_gradient = np.zeros(truth.shape)
    loss, probabilities = evaluate(mixture, scores)
    last_norm = np.inf
    for _ in range(_MAX_STEPS):
        gradient = weight * (probabilities - truth) + mixture / PRIOR_VARIANCE
        gradient_scores = score(gradient)
        norm = float(np.vdot(gradient, gradient_scores))
        if norm <= _SQUARED_GRADIENT_FOR_EACH_EXAMPLE * len(truth):
            break
        momentum = max(0, (norm - np.vdot(last_gradient, gradient_scores)) / last_norm)
        if momentum * np.vdot(gradient, change) >= norm:
            momentum = 0
        direction, change = momentum * direction - gradient, momentum * change - gradient_scores
        centred = change - (probabilities * change).sum(1, keepdims=True)
        curvature = np.vdot(weight * probabilities, centred**2)
        slope = np.vdot(gradient, change)
        step = -slope / (curvature + np.vdot(direction, change) / PRIOR_VARIANCE)
        while True:
            moved = mixture + step * direction, scores + step * change
            new_loss, probabilities = evaluate(*moved)
            if not new_loss > loss + step * slope / 10:
                break
            step /= 2
        (mixture, scores), loss, last_gradient, last_norm = moved, new_loss, gradient, norm
    return mixture

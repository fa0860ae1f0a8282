"""Multinomial logistic regression for one word."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.sparse

from wsd_dask.arrays import Bools, Columns, Floats, Ints
from wsd_dask.identification.features import ABSENT
from wsd_dask.identification.weights import log_softmax

PRIOR_VARIANCE = 10.0
"""Of each weight: scikit-learn's C."""

_MAX_STEPS = 500
_SQUARED_GRADIENT_FOR_EACH_EXAMPLE = 1e-6


@dataclass(frozen=True)
class Examples(Columns):
    keys: Ints  # (examples, features)
    dense: Floats  # (examples, dimensions)
    offsets: Floats  # (examples, senses) scores known before training
    target: Ints
    sense: Ints
    weight: Floats
    is_mined: Bools


@dataclass(frozen=True)
class Fitted:
    keys: Ints
    weights: Floats  # (keys, senses), times the features' values
    dense: Floats  # (dimensions, senses)


def fit(examples: Examples, values: Floats, senses: int) -> Fitted:
    """Minimize the weighted log loss. ``values`` has the value of each column of keys."""
    rows, columns = np.nonzero(examples.keys != ABSENT)
    keys, numbers = np.unique(examples.keys[rows, columns], return_inverse=True)
    value_of_key = np.zeros((len(keys), 1))
    value_of_key[numbers, 0] = values[columns]
    cells = value_of_key[numbers, 0], (rows, numbers)
    matrix = scipy.sparse.csr_array(cells, shape=(len(examples), len(keys)))
    transposed, dense = matrix.T, examples.dense.astype(np.float64)
    mixture = _descend(
        lambda mixture: matrix @ (transposed @ mixture) + dense @ (dense.T @ mixture),
        examples.offsets[:, :senses],
        examples.sense[:, None] == np.arange(senses),
        examples.weight[:, None],
    )
    return Fitted(keys, value_of_key * (transposed @ mixture), dense.T @ mixture)


def _descend(
    score: Callable[[Floats], Floats], offsets: Floats, truth: Bools, weight: Floats
) -> Floats:
    """Conjugate gradients (Polak-Ribière), with a Newton step along each direction.

    Weights, gradients and directions are all mixtures of the examples, which are far fewer than the
    features. Each is held as its (examples, senses) coefficients beside the scores that it gives;
    the inner product of two is that of one's coefficients with the other's scores.
    """

    def evaluate(mixture: Floats, scores: Floats) -> tuple[float, Floats]:
        logs = log_softmax(offsets + scores)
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

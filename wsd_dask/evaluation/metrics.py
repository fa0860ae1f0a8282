"""Agreement between gold senses and predictions, from their table of counts.

A table is (senses, clusters). Each measure also takes a stack of tables, (..., senses, clusters).
"""

from typing import Any

import numpy as np

from wsd_dask.arrays import Floats, Ints


def contingency(gold: Ints, predicted: Ints, shape: tuple[int, int] | None = None) -> Ints:
    """How many instances of each sense are in each cluster. Both are numbered from 0."""
    gold, predicted = np.asarray(gold, np.int64), np.asarray(predicted, np.int64)
    senses, clusters = shape or (gold.max(initial=-1) + 1, predicted.max(initial=-1) + 1)
    cells = np.bincount(gold * clusters + predicted, minlength=senses * clusters)
    return cells.reshape(senses, clusters)


def one_to_one(table: Ints) -> tuple[Ints, Ints]:
    """The senses and clusters to pair off so that the most instances are right."""
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(table, maximize=True)


def best_mapping(table: Ints) -> Ints:
    """Each cluster's sense: one to one, or its commonest if there are more clusters than senses."""
    mapping = table.argmax(axis=0)
    if table.shape[1] <= table.shape[0]:
        senses, clusters = one_to_one(table)
        mapping[clusters] = senses
    return mapping


def ari(table: Ints) -> Any:
    """The adjusted Rand index: 0 by chance, and 1 for the same partition."""
    both, in_sense, in_cluster, everything = _pairs(table)
    expected = _ratio(in_sense * in_cluster, everything, 0)
    return _ratio(both - expected, (in_sense + in_cluster) / 2 - expected, 1)


def paired_f(table: Ints) -> Any:
    """The F-score of the pairs that share a cluster, against those that share a sense."""
    both, in_sense, in_cluster, _ = _pairs(table)
    return _ratio(2 * both, in_sense + in_cluster, 1)


def v_measure(table: Ints) -> Any:
    """The harmonic mean of homogeneity and completeness."""
    apart = _entropy(table.sum(-1)) + _entropy(table.sum(-2))
    joint = _entropy(table.reshape(*table.shape[:-2], -1))
    return _ratio(2 * np.maximum(apart - joint, 0), apart, 1)


def _pairs(table: Ints) -> tuple[Floats, Floats, Floats, Floats]:
    """Pairs of instances that share a cell, a sense or a cluster, and all pairs."""

    def among(counts: Any) -> Floats:
        return counts * (counts - 1.0) / 2

    senses, clusters = table.sum(-1), table.sum(-2)
    cells = among(table).sum((-2, -1))
    return cells, among(senses).sum(-1), among(clusters).sum(-1), among(senses.sum(-1))


def _entropy(counts: Ints) -> Floats:
    shares = counts / np.maximum(counts.sum(-1, keepdims=True), 1)
    return -(shares * np.log(np.where(shares > 0, shares, 1))).sum(-1)


def _ratio(above: Any, below: Any, if_undefined: float) -> Any:
    return np.where(below != 0, above / np.where(below != 0, below, 1), if_undefined)[()]

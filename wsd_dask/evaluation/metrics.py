"""Agreement between gold senses and predictions, from their (senses, clusters) table of counts."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Overlap:
    """A table's cells and margins. Empty cells may be left out, and leading axes stack tables."""

    cells: Ints  # (..., cells)
    senses: Ints  # (..., senses)
    clusters: Ints  # (..., clusters)

    def ari(self) -> Floats:
        """The adjusted Rand index: 0 by chance, and 1 for the same partition."""
        in_sense, in_cluster = _pairs(self.senses), _pairs(self.clusters)
        expected = ratio(in_sense * in_cluster, _pairs(self.senses.sum(-1, keepdims=True)), 0)
        return ratio(_pairs(self.cells) - expected, (in_sense + in_cluster) / 2 - expected, 1)

    def paired_f(self) -> Floats:
        """The F-score of the pairs that share a cluster, against those that share a sense."""
        return ratio(2 * _pairs(self.cells), _pairs(self.senses) + _pairs(self.clusters), 1)

    def v_measure(self) -> Floats:
        """The harmonic mean of homogeneity and completeness."""
        apart = _entropy(self.senses) + _entropy(self.clusters)
        return ratio(2 * np.maximum(apart - _entropy(self.cells), 0), apart, 1)


def b_cubed(cells: Ints, sense_sizes: Ints, cluster_sizes: Ints) -> tuple[Floats, Floats, Floats]:
    """B-cubed precision, recall and F, from each cell's count and those of its sense and cluster.

    An instance's precision is the share of its cluster that has its sense, and its recall the share
    of its sense that is in its cluster. Both are averaged over instances.
    """
    total = cells.sum(-1)
    precision = (cells * ratio(cells, cluster_sizes, 0)).sum(-1) / total
    recall = (cells * ratio(cells, sense_sizes, 0)).sum(-1) / total
    return precision, recall, 2 * precision * recall / (precision + recall)


def ratio(above: Any, below: Any, if_undefined: float) -> Floats:
    return np.where(below != 0, above / np.where(below != 0, below, 1), if_undefined)


def _pairs(counts: Ints) -> Floats:
    return (counts * (counts - 1.0)).sum(-1) / 2


def _entropy(counts: Ints) -> Floats:
    shares = counts / np.maximum(counts.sum(-1, keepdims=True), 1)
    return -(shares * np.log(np.where(counts > 0, shares, 1))).sum(-1)

"""The default way to find senses: split the contexts finely, then merge clusters that are alike.

K-means with K senses would rather halve a common sense than set a rare one apart. Many small
clusters catch rare senses, and their means are free enough of noise to be compared.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from wsd_dask.arrays import Bools, Floats, Ints
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.encoder import Thresholds
from wsd_dask.discrimination.em import expect, run_em
from wsd_dask.discrimination.kmeans import KMeans
from wsd_dask.discrimination.rounds import Procedure
from wsd_dask.discrimination.seeding import draw_vectors

MOST_CLUSTERS = 20
ITERATIONS = 10
LEAST_CONTEXTS = 2


@dataclass(frozen=True)
class Clusters(KMeans):
    """Overlapping clusters, from several restarts, that share out each context by their sizes."""

    shares: Floats  # (R, K)

    def log_joints(self, block: Vectors) -> Iterator[tuple[Floats, Floats]]:
        with np.errstate(divide="ignore"):
            priors = (2 * self.variance[:, None] * np.log(self.shares)).astype(np.float32)
        for features, joint in super().log_joints(block):
            joint += priors[..., None]
            yield features, joint


def split_finely(
    contexts: int, least: int, seeds: list[int]
) -> Procedure[tuple[Floats, Floats, Ints]]:
    """Means (R, K, d), sizes (R, K) and iterations (R,) of K-means from random contexts."""
    count = min(contexts, max(least, int(np.clip(np.sqrt(contexts), 3, MOST_CLUSTERS))))
    samples = yield from draw_vectors(contexts, count, seeds)
    start = KMeans.at(np.array([sample[:count] for sample in samples]))
    fit = yield from run_em(start, max_iterations=ITERATIONS - 1)
    assert isinstance(fit.mixture, KMeans)
    _, _, sizes, *moments = yield partial(expect, fit.mixture, True)
    return fit.mixture.maximize(sizes, tuple(moments)).means, sizes, fit.iterations + 1


def merge(
    means: Floats, sizes: Floats, thresholds: Thresholds, senses: int | None, contexts: int
) -> tuple[Floats, Ints]:
    """Group clusters (K, d) into senses. Returns each cluster's share and sense.

    A group too small to be a sense gets a share of zero, which hands its contexts to the others.
    """
    shares = sizes / sizes.sum()
    least = max(thresholds.least_share, (LEAST_CONTEXTS - 0.5) / contexts)
    products = _products(means * thresholds.contrast, sizes > 0)
    if senses is None:
        steps = _merge_steps(products, shares, thresholds.size_penalty)
        groups = next(groups for next_merge, groups in steps if next_merge < thresholds.alike)
    else:
        steps = _merge_steps(products, shares, thresholds.size_penalty_if_given)
        groups = _last_with(steps, shares, senses, least)
    weights = np.bincount(groups, shares)
    count = senses or max(1, np.count_nonzero(weights >= least))
    kept = np.argsort(-weights, kind="stable")[:count]
    is_sense = groups[:, None] == kept
    return shares * is_sense.any(axis=1), is_sense.argmax(axis=1)


def _products(means: Floats, filled: Bools) -> Floats:
    """Dot products of the means, where the typical mean has length one."""
    products = means @ means.T
    return products / max(np.median(products.diagonal()[filled]), 1e-12)


def _merge_steps(products: Floats, shares: Floats, size_penalty: float) -> list[tuple[float, Ints]]:
    """Merge the most similar pair until one group is left.

    Returns each grouping on the way, with the score of the merge that ends it. Similarity is the
    projection of the longer mean on the shorter: a vague group is short, and so is soon absorbed.
    """
    products, shares = products.copy(), np.maximum(shares, 1e-9)
    groups, steps = np.arange(len(shares)), []
    is_open = np.ones(len(shares), bool)

    def scores_of(group: int) -> Floats:
        shorter = np.minimum(products.diagonal(), products[group, group])
        similarity = products[group] / np.sqrt(np.maximum(shorter, 1e-12))
        balance = 4 / (1 / shares + 1 / shares[group])
        row = np.where(is_open, similarity - size_penalty * np.log(balance), -np.inf)
        row[group] = -np.inf
        return row

    scores = np.array([scores_of(group) for group in range(len(shares))])
    for _ in range(len(shares) - 1):
        a, b = divmod(int(scores.argmax()), len(shares))
        steps.append((scores[a, b], groups))
        share_of_a = shares[a] / (shares[a] + shares[b])
        for side in (products, products.T):
            side[a] = share_of_a * side[a] + (1 - share_of_a) * side[b]
        shares[a], is_open[b] = shares[a] + shares[b], False
        scores[b] = scores[:, b] = -np.inf
        scores[a] = scores[:, a] = scores_of(a)
        groups = np.where(groups == b, a, groups)
    return [*steps, (-np.inf, groups)]


def _last_with(steps: list[tuple[float, Ints]], shares: Floats, senses: int, least: float) -> Ints:
    """The coarsest grouping with enough groups of the least size, or failing that of any size."""
    for size in (least, 0):
        for _, groups in reversed(steps):
            if np.count_nonzero(np.bincount(groups, shares) > size) >= senses:
                return groups
    return steps[0][1]
